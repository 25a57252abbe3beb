/** A window's core with other machines, through the real ssh and sshd. */

import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { orElse } from '../src/main/terminal/or-else.ts';
import { EMPTY_DRAFT } from '../src/shared/palette.ts';
import { CLI_ENV, COMMAND, cliOf } from './support/cli.ts';
import { gatewayAt, until } from './support/gateway.ts';
import { witnessed } from './support/kept.ts';
import { git, makeRepository, withAuthor } from './support/repository.ts';
import { processesWith, scratchHome, scribe, takenIn } from './support/server.ts';
import { startFarMachine } from './support/sshd.ts';
import { openWindow, sendThroughCuts } from './support/window.ts';

async function start({ onTestFinished }, options = {}) {
  const far = await startFarMachine({ command: COMMAND, env: CLI_ENV, ...options });
  onTestFinished(far.stop);
  const window = await openWindow(far.env);
  onTestFinished(window.close);
  return { far, window, core: window.core };
}

async function showShell({ core, collect }, host = 'box') {
  const { id: agent } = await core.call('agents.start', { command: ['bash', '--norc'], cwd: `${host}:~` });
  const show = async () => {
    const viewer = crypto.randomUUID();
    const output = await collect('terminal.follow', { agent, viewer });
    await core.on(host).call('terminal.show', { viewer, cols: 71, rows: 20 });
    return (text: string) => until(() => output.join('').includes(text) && output.join(''));
  };
  return { agent, show, type: (data: string) => core.call('terminal.type', { agent, data }) };
}

test('a far machine has terminals, cards, notices, tasks, review and merge, all under its name', async (context) => {
  const { far, window, core } = await start(context);
  writeFileSync(join(far.home, '.bashrc'), 'printf "Welcome {to} the box"');
  expect(await core.call('hosts.list', {})).toEqual({ hosts: [], configured: ['box'] });
  expect(await window.connect()).toMatchObject({ home: far.home, detail: null });
  const streams = ['agents', 'tasks', 'worktrees', 'notices'].map((name) => window.collect(`box:${name}.follow`));
  const [panes, tasks, worktrees, boards] = await Promise.all(streams);

  const shell = await showShell(window);
  const shows = await shell.show();
  await shell.type('echo "é $(stty size) $PWD"\r');
  await shows(`é 20 71 ${far.home}`);
  expect(panes[0].agent).toMatchObject({ id: expect.stringMatching(/^box:agt_/), cwd: `box:${far.home}` });
  expect(await core.call('agents.list', {})).toEqual({ agents: [] });

  const repository = withAuthor(makeRepository(join(far.home, 'shop')));
  const agent = { ...witnessed(far.home).spec, cwd: 'box:~/shop' };
  const { id } = await core.call('tasks.create', { objective: 'Edit the retry', agent, worktree: true });
  const decision = await until(() =>
    panes.flatMap(({ agent }) => agent.decisions).find(({ needs_user }) => needs_user),
  );
  await until(() => boards.at(-1).notices.find((notice) => notice.agent === decision.agent_id));
  await core.call('decisions.answer', { id: decision.id, option_id: 'allow' });
  const { worktree } = await until(() => tasks.find((task) => task.id === id && task.state === 'completed'));
  expect(worktrees.at(-1).worktree).toMatchObject({ id: worktree.id, task_id: id, repository: `box:${repository}` });

  writeFileSync(join(worktree.path.replace('box:', ''), 'new.txt'), 'far\n');
  const { reading, files } = await core.call('reviews.get', { id });
  expect(files.map(({ path }) => path)).toEqual(['new.txt']);
  expect((await core.call('reviews.hunks', { reading, file: 0 })).hunks).toContain('+far');
  await until(async () => (await window.view(decision.agent_id)).state.turn.phase === 'ready');
  await core.call('worktrees.merge', { id: worktree.id });
  expect(git(repository, 'show', 'HEAD:new.txt')).toContain('far');
  for (const name of ['history.list', 'closed.list', 'profiles.list', 'worktrees.list', 'runs.list', 'recipes.list']) {
    await core.on('box').call(name, {});
  }
  expect((await window.collect('timeline.follow', { agent: decision.agent_id }))[0].length).toBeGreaterThan(3);
}, 120_000);

test('one prompt goes to agents here and there, each with its own copy of an attachment', async (context) => {
  const { far, window, core } = await start(context);
  await window.connect();
  const here = await window.gateway.launch(scribe(window.gateway.home));
  const there = await core.call('agents.start', { ...scribe(far.home), cwd: 'box:~' });
  const { path } = await core.call('attachments.keep', { name: 'log.txt', data: btoa('secret') });

  const draft = { ...EMPTY_DRAFT, text: `${path} is the log`, recipients: [here.id, there.id] };
  expect((await core.call('palette.send', { draft, mode: 'queue' })).receipts).toEqual([
    { agent: here.id, outcome: 'queued', message: 'Queued for practice.' },
    { agent: there.id, outcome: 'queued', message: 'On box: Queued for practice.' },
  ]);
  const [copy] = await until(() => takenIn(far.home).length > 0 && takenIn(far.home));
  expect([copy.startsWith(far.dataDir), readFileSync(copy, 'utf8')]).toEqual([true, 'secret']);
  await until(() => takenIn(window.gateway.home)[0] === path);
});

test('more uploads at once than sshd allows sessions need no second sign-in', async (context) => {
  const { far, window, core } = await start(context);
  await window.connect();
  const upload = (name: string) => core.on('box').call('attachments.keep', { name, data: btoa(name) });
  const kept = await Promise.all([...'abcdefghij'].map(upload));
  expect([kept.map(({ path }) => readFileSync(path, 'utf8')).join(''), far.link.connections]).toEqual([
    'abcdefghij',
    1,
  ]);
}, 120_000);

test('cuts of the link lose and double no prompt', async (context) => {
  const { far, window, core } = await start(context);
  await window.connect();
  const { id } = await core.call('agents.start', { ...scribe(far.home), cwd: 'box:~' });
  far.link.delayMs = 40;
  const { prompts, cutOff } = await sendThroughCuts(window, far, id, 8);
  await until(() => takenIn(far.home).includes(prompts.at(-1)));
  expect(takenIn(far.home)).toEqual(prompts);
  expect(cutOff).toBeGreaterThan(0);
}, 120_000);

test('keys are dropped in an outage, silent or not, and another host goes on meanwhile', async (context) => {
  const { far, window, core } = await start(context);
  const other = await startFarMachine({ command: COMMAND, env: CLI_ENV, names: ['other'] });
  context.onTestFinished(other.stop);
  writeFileSync(far.config, readFileSync(far.config, 'utf8') + readFileSync(other.config, 'utf8'));
  await Promise.all([window.connect(), window.connect('other')]);
  const [shell, elsewhere] = [await showShell(window), await showShell(window, 'other')];
  const there = gatewayAt(far.home);

  const goOn = far.link.stall();
  const typing = shell.type('touch late\r').catch(({ message }) => message);
  await elsewhere.type('echo $((6 * 7))\r');
  await (await elsewhere.show())('42');
  expect(await typing).toMatch(/^The link to box broke/);
  await expect(shell.type('touch down\r')).rejects.toThrow('box is unreachable.');
  // The far side gives up by a clock of its own, and then nobody is attached.
  await until(() => attachedTo(there) === 0);
  goOn();

  await window.reaches('connected');
  await shell.type('touch after\r');
  await until(() => existsSync(join(far.home, 'after')));
  expect(['late', 'down'].filter((file) => existsSync(join(far.home, file)))).toEqual([]);
  expect(await core.call('agents.state', { agent: shell.agent })).toBeDefined();
});

/** How many `interlock attach` run on a data folder. */
function attachedTo({ dataDir }) {
  const commandOf = (pid) => orElse(() => readFileSync(`/proc/${pid}/cmdline`, 'utf8'), '');
  return processesWith(`INTERLOCK_DATA_DIR=${dataDir}`).filter((pid) => commandOf(pid).includes('\0attach\0')).length;
}

test('an answer to a card that went during an outage does nothing to the next', async (context) => {
  const { far, window, core } = await start(context);
  await window.connect();
  const { id } = await core.call('agents.start', { ...witnessed(far.home).spec, cwd: 'box:~', prompt: 'run: make' });
  const old = await until(async () => (await window.view(id)).decisions.find(({ needs_user }) => needs_user));
  far.link.isUp = false;
  far.link.cut();
  await window.reaches('unreachable');
  await expect(core.call('decisions.answer', { id: old.id, option_id: 'allow' })).rejects.toThrow('unreachable');

  const agent = gatewayAt(far.home).attach({ id: id.replace('box:', ''), name: 'practice' });
  await agent.enqueue('run: rm -rf build');
  await agent.answer(await agent.decision(), 'deny');
  // A dialog can be drawn before its hook has come, which then gives the card its format.
  const next = await agent.until(async () =>
    (await agent.decisions()).find(
      ({ detail, format, needs_user }) => needs_user && detail === 'rm -rf build' && format === 'command',
    ),
  );
  far.link.isUp = true;
  await window.connect();
  await expect(core.call('decisions.answer', { id: old.id, option_id: 'allow' })).rejects.toMatchObject({
    code: 'not_found',
  });
  expect(await agent.decisions()).toEqual([next]);
});

test('a host is remembered, outlasts a change of its core on one sign-in, and stays stopped', async (context) => {
  const far = await startFarMachine({ command: COMMAND, env: CLI_ENV });
  context.onTestFinished(far.stop);
  const home = scratchHome();
  const first = await openWindow(far.env, home);
  await first.connect();
  const { id } = await first.core.call('agents.start', { profile: 'shell', cwd: 'box:~' });
  await first.close();

  const window = await openWindow(far.env, home);
  context.onTestFinished(window.close);
  const { link } = await window.reaches('connected');
  const cli = cliOf({ ...far, cwd: '/' });
  await cli('restart');
  await until(() => window.host().link && window.host().link !== link);
  expect([(await window.view(id)).exit_code, far.link.connections]).toEqual([null, 2]);

  await cli('stop');
  expect(await window.reaches('disconnected')).toMatchObject({ detail: 'Interlock was stopped on box.' });
  expect(existsSync(join(far.dataDir, 'gateway.json'))).toBe(false);
});

test("ssh's questions are put only to a user who has just asked to connect", async (context) => {
  const { far, window, core } = await start(context, { passphrase: 'open "sesame" $x', isKnown: false });
  const answer = async (kind: string, about: string, words: string) => {
    const question = await until(() => window.host()?.question?.text.includes(about) && window.host().question);
    expect(question.kind).toBe(kind);
    await core.call('hosts.answer', { host: 'box', question: question.id, answer: words });
    await until(() => window.host().question?.id !== question.id);
  };
  await core.call('hosts.connect', { host: 'box' });
  await answer('yes_or_no', 'SHA256:', 'no');
  expect((await window.reaches('failed')).detail).toContain('Host key verification failed');

  await core.call('hosts.connect', { host: 'box' });
  await answer('yes_or_no', 'SHA256:', 'yes');
  await answer('secret', 'passphrase', 'wrong');
  await answer('secret', 'passphrase', 'open "sesame" $x');
  await window.reaches('connected');
  expect(readFileSync(far.knownHosts, 'utf8')).toContain('ssh-ed25519');

  far.link.cut();
  expect(await window.reaches('needs_sign_in')).toMatchObject({ question: null });
  // With no pane and no window, nothing stays running there.
  await until(() => !existsSync(join(far.dataDir, 'gateway.json')));
});

test('a forwarded port keeps its address through a cut', async (context) => {
  const { far, window, core } = await start(context);
  const server = createServer((request, response) => response.setHeader('connection', 'close').end(request.url));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  context.onTestFinished(() => void server.close());
  const { link } = await window.connect();
  const given = `http://localhost:${server.address().port}/a?b`;
  const { url } = await core.call('hosts.forward', { host: 'box', url: given });
  expect([url === given, await (await fetch(url)).text()]).toEqual([false, '/a?b']);

  far.link.cut();
  await until(() => window.host().link && window.host().link !== link);
  expect(await core.call('hosts.forward', { host: 'box', url: given })).toEqual({ url });
  expect(await (await fetch(url)).text()).toBe('/a?b');
  for (const bad of ['file:///etc/passwd', 'http://a,b/', 'http://$(id)/']) {
    await expect(core.call('hosts.forward', { host: 'box', url: bad })).rejects.toMatchObject({
      code: 'invalid_request',
    });
  }
});
