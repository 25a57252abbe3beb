/** An agent that the user declares in a file, on a real PTY. test/agents/declared.test.ts has a real one. */
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { cliOf } from './support/cli.ts';
import { startGateway, until } from './support/gateway.ts';

const PARROT = join(import.meta.dirname, 'support/parrot');
const DECLARATION = `${readFileSync(`${PARROT}.yaml`, 'utf8')}command: ['${PARROT}']\n`;

async function start(text = DECLARATION) {
  const gateway = await startGateway();
  onTestFinished(gateway.stop);
  const file = join(gateway.dataDir, 'agents/parrot.yaml');
  mkdirSync(join(gateway.dataDir, 'agents'));
  writeFileSync(file, text);
  return { gateway, file };
}

test('a running pane follows its file, and no policy gets a prompt past a screen that the file does not know', async () => {
  const { gateway, file } = await start(DECLARATION.replace('^>', '^wrong'));
  const agent = await gateway.launch({ profile: 'parrot' });
  await agent.shows('>');
  await agent.until(async () => (await agent.state()).stability.stable);
  expect((await agent.prompt('Too soon', 'always')).body.detail.error_code).toBe('not_ready');
  const request = await agent.enqueue('Hello');
  writeFileSync(file, DECLARATION);
  await agent.request(request, 'completed');
  expect(await agent.screen()).toMatch(/^> Hello\nYou said: Hello\n>/);

  rmSync(file);
  await agent.until(async () => (await agent.state()).turn.phase === 'unknown');
});

test('typed into a shell it is tracked, and its dialog needs the user and takes no prompt', async () => {
  const { gateway } = await start();
  const agent = await gateway.launch({ command: ['bash', '--norc'] });
  await agent.type(`${PARROT}\r`);
  await agent.ready();
  // Its input box does not come back before the dialog is answered.
  await agent.request(await agent.enqueue('run make'), 'running');
  writeFileSync(join(gateway.cwd, 'ask'), '');
  expect(await agent.decision()).toMatchObject({
    needs_user: true,
    detail: expect.stringContaining('Allow run make?'),
  });
  expect((await agent.prompt('y', 'always')).status).toBe(409);
  expect((await agent.state()).observation_channels[0]).toMatchObject({
    state: 'screen_only',
    detail: expect.stringContaining('knows Parrot only by its screen'),
  });
  expect(await agent.screen()).not.toContain('You said');
});

test('another agent starts it only with the word of its file', async () => {
  const { gateway, file } = await start();
  const caller = await gateway.launch({ command: ['sh', '-c', 'echo "token $INTERLOCK_TOKEN."; cat'] });
  const [, token] = await until(async () => /token (\w+)\./.exec(await caller.screen()));
  const startIt = () => gateway.call('POST', '/v1/agents', { profile: 'parrot', cwd: gateway.cwd }, token);
  expect((await startIt()).status).toBe(403);
  writeFileSync(file, `${DECLARATION}panes_may_start: true\n`);
  expect(await startIt()).toMatchObject({ status: 201, body: { name: 'parrot' } });
});

test('`explain` shows what each pattern finds, and `start` and `doctor` name a mistake by its line', async () => {
  const { gateway, file } = await start();
  const cli = cliOf(gateway);
  const saved = { provider: 'shell', cols: 40, rows: 9, ansi: '> half a thought' };
  writeFileSync(join(gateway.cwd, 'screen.json'), JSON.stringify(saved));
  expect(await cli('explain', '--as', 'parrot', 'screen.json').json()).toMatchObject({
    rule: 'parrot.idle',
    declared: {
      draft: 'half a thought',
      matches: [
        { pattern: 'input', row: '> half a thought' },
        { pattern: 'working', row: null },
        { pattern: 'dialog', row: null },
      ],
    },
  });
  writeFileSync(file, DECLARATION.replace('^Thinking$', '(Thinking'));
  const mistake = expect.stringContaining(`${file}:4: working: missing closing )`);
  expect(await cli('start', 'parrot')).toMatchObject({ stderr: mistake });
  expect(await cli('doctor')).toMatchObject({ status: 1, stdout: mistake });
});
