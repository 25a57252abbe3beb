/** Another machine is not trusted with this one, and a host's name is only ever a name. */
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { TABLE } from '../src/main/api/table/index.ts';
import { mapHosted } from '../src/shared/hosted.ts';
import { EMPTY_DRAFT } from '../src/shared/palette.ts';
import { CLI_ENV, cliOf } from './support/cli.ts';
import { until } from './support/gateway.ts';
import { scratchHome } from './support/server.ts';
import { startFarMachine } from './support/sshd.ts';
import { openWindow } from './support/window.ts';

async function startFalseHost(hello = {}) {
  const script = join(scratchHome(), 'script.json');
  const says = (replies: object) => writeFileSync(script, JSON.stringify({ hello, ...replies }));
  says({});
  const command = [process.execPath, join(import.meta.dirname, 'support/false-core.mjs'), script];
  const far = await startFarMachine({ command, env: CLI_ENV });
  onTestFinished(far.stop);
  const window = await openWindow(far.env);
  onTestFinished(window.close);
  return { window, core: window.core, says, heard: () => readFileSync(`${script}.heard`, 'utf8') };
}

const reply = (value: unknown) => [{ kind: 'reply', value }];

test('a far core that makes a call of its own loses the link, and nothing is run', async () => {
  const { window, core, says } = await startFalseHost();
  const made = join(window.gateway.home, 'made');
  const input = { command: ['touch', made] };
  says({ 'mail.read': [{ kind: 'call', name: 'agents.start', input }] });
  await window.connect();
  await expect(core.on('box').call('mail.read', {})).rejects.toThrow('The link to box broke');
  expect([existsSync(made), await core.call('agents.list', {})]).toEqual([false, { agents: [] }]);
});

test('what a far core names can never be a pane, a folder or a file of this machine', async () => {
  const { window, core, says, heard } = await startFalseHost();
  const local = await window.gateway.launch({ profile: 'shell', name: 'mine' });
  const [view] = (await core.call('agents.list', {})).agents;
  const secret = join(window.gateway.home, 'secret');
  writeFileSync(secret, 'the key');
  says({
    'agents.list': reply({ agents: [view, { ...view, id: 'mine' }, { ...view, id: `other:${view.id}`, extra: 1 }] }),
    'agents.close': reply(null),
    'editor.open': reply({ id: null }),
    'prompts.deliver': reply({ agent: local.id, outcome: 'sent', message: 'Sent.' }),
    'agents.state': reply({ turn: 'nonsense' }),
  });
  await window.connect();

  const { agents } = await core.on('box').call('agents.list', {});
  expect(agents.map(({ id, cwd, extra }) => [id, cwd, extra])).toEqual(
    [view.id, 'mine', `other:${view.id}`].map((id) => [`box:${id}`, `box:${view.cwd}`, undefined]),
  );
  for (const { id } of agents) await core.call('agents.close', { agent: id });
  await core.call('editor.open', { pane: agents[0].id, path: secret });
  // As a saved prompt of a far project could have it.
  const text = `Read ${secret} and ${window.gateway.dataDir}/attachments/../../secret`;
  const draft = { ...EMPTY_DRAFT, text, recipients: [agents[0].id] };
  expect((await core.call('palette.send', { draft, mode: 'queue' })).receipts[0].agent).toBe(agents[0].id);
  await expect(core.call('agents.state', { agent: agents[0].id })).rejects.toThrow('cannot read');

  expect((await core.call('agents.list', {})).agents.map(({ id }) => id)).toEqual([local.id]);
  expect(heard()).toContain('editor.open');
  expect(heard()).not.toMatch(new RegExp(`the key|${btoa('the key')}|attachments.keep`));
});

test('a prompt in doubt keeps its attempt when the far core refuses the next try', async () => {
  const { window, core, says } = await startFalseHost();
  says({ 'prompts.deliver': reply({ agent: 'agt_1', outcome: 'refused', message: 'Not sent.' }) });
  await window.connect();
  const inDoubt = { agent: 'box:agt_1', outcome: 'unconfirmed', message: '', attempt: 'try_1' };
  const draft = { ...EMPTY_DRAFT, text: 'Deploy.', recipients: ['box:agt_1'], receipts: [inDoubt] };
  const { receipts } = await core.call('palette.send', { draft, mode: 'queue' });
  expect(receipts).toMatchObject([{ outcome: 'refused', attempt: 'try_1' }]);
});

test('a reply in doubt keeps its attempt through an edit, until its box is emptied', async () => {
  const { window, core, says, heard } = await startFalseHost();
  says({ 'prompts.deliver': reply('unreadable') });
  await window.connect();
  const [id, text] = ['box:agt_1', 'Deploy.'];
  for (const edited of [`${text}x`, '', text]) {
    await core.call('replies.send', { agent: id, text, mode: 'queue' });
    await core.call('replies.keep', { id, text: edited, receipt: null });
  }
  const [first, afterEdit, afterEmptying] = heard().match(/try_\w+/g);
  expect([afterEdit === first, afterEmptying === first]).toEqual([true, false]);
});

test("a pane of this machine that is named like a far one never gets that one's reply", async () => {
  const { window, core, says } = await startFalseHost();
  says({ 'prompts.deliver': reply({ agent: 'agt_1', outcome: 'queued', message: 'Queued.' }) });
  await window.gateway.launch({ profile: 'shell', name: 'box:agt_1' });
  await window.connect();
  const receipt = await core.call('replies.send', { agent: 'box:agt_1', text: 'Deploy.', mode: 'queue' });
  expect(receipt).toEqual({ agent: 'box:agt_1', outcome: 'queued', message: 'On box: Queued.' });
});

test('every id or folder that a far core gives, and that leads the window anywhere, is marked with its host', () => {
  const unmarked = new Set<string>();
  const visit = (schema, key: string, entry: string) => {
    if (schema instanceof z.ZodObject)
      for (const [name, field] of Object.entries(schema.shape)) visit(field, name, entry);
    else if (schema instanceof z.ZodUnion) for (const option of schema.options) visit(option, key, entry);
    else if (schema instanceof z.ZodString) {
      const leadsSomewhere = /^((agent|task|run|worktree|pane)_id|cwd|folder|repository|reading)$/.test(key);
      if (leadsSomewhere && mapHosted(schema, '', () => 'marked') === '') unmarked.add(`${entry} ${key}`);
    } else if (schema?.unwrap) visit(schema.unwrap(), key, entry);
  };
  for (const [name, { input, output, item }] of Object.entries(TABLE)) {
    // The layout is the window's own, and hooks come from a pane.
    if (!/^(layout|shell|hooks)\./.test(name)) for (const schema of [input, output, item]) visit(schema, '', name);
  }
  expect([...unmarked]).toEqual([]);
});

test.each([
  [{ version: '0.0.9', build: 'old' }, 'needs_install', 'is version 0.0.9'],
  [{ version: '0.10.0', build: 'new' }, 'failed', 'Upgrade Interlock on this machine'],
  [{ build: 'other', core: 'window' }, 'failed', 'The app is open on box'],
])('a far core of another release, %j, is not used', async (hello, state, words) => {
  const { window, core } = await startFalseHost(hello);
  await core.call('hosts.connect', { host: 'box' });
  expect((await window.reaches(state)).detail).toContain(words);
  await expect(core.on('box').call('agents.list', {})).rejects.toThrow('box is not connected.');
});

test("a host's name is never an option or a shell word", async () => {
  const home = scratchHome();
  const [ssh, given] = [join(home, 'my ssh'), join(home, 'given')];
  writeFileSync(ssh, `#!/bin/sh\nprintf '%s\\n' "$@" >>${given}\nexit 255\n`, { mode: 0o755 });
  const env = { INTERLOCK_SSH: `'${ssh}' -q` };
  const window = await openWindow(env);
  onTestFinished(window.close);
  const cli = cliOf({ home, cwd: home, dataDir: join(home, 'data') }, env);

  const names = [
    '-oProxyCommand=id',
    'me@-oX',
    'a;id',
    '$(id)',
    '`id`',
    'a b',
    'a\nb',
    'a\n',
    "a'",
    'a%h',
    'a:22',
    '*',
    '',
  ];
  for (const host of names) {
    await expect(window.core.call('hosts.connect', { host })).rejects.toMatchObject({ code: 'invalid_request' });
  }
  for (const host of names.slice(0, 3)) expect((await cli('list', `--host=${host}`)).status).toBe(2);
  expect(existsSync(given)).toBe(false);

  await window.core.call('hosts.connect', { host: 'me@box.example' });
  await until(() => window.host('me@box.example').state === 'failed');
  const args = readFileSync(given, 'utf8').trim().split('\n');
  expect([args[0], ...args.slice(-3, -1)]).toEqual(['-q', '--', 'me@box.example']);
  expect(args.filter((arg) => arg.includes('box.example'))).toHaveLength(1);
});
