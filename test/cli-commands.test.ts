import { once } from 'node:events';
import { mkdirSync, rmdirSync, writeFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { INSTALLABLE } from '../src/main/providers/registry.ts';
import { cliOf } from './support/cli.ts';
import { test } from './support/fixtures.ts';
import { APP_ROOT, until } from './support/gateway.ts';
import { pasted } from './support/stand-in.ts';

// Each test starts several processes, one after another.
vi.setConfig({ testTimeout: 120_000, maxConcurrency: 2 });

test('send --wait prints the reply of its own turn, from a file with a BOM and CRLF', async ({ gateway, agent }) => {
  writeFileSync(join(gateway.cwd, 'prompt.md'), '\uFEFFgrüße\r\n世界\r\n');
  const sending = cliOf(gateway)('send', agent.name, '--file', 'prompt.md', '--wait');
  await until(() => agent.working);
  const { decision } = await agent.ask('make');
  await until(() => sending.printed.stderr.includes(decision.id));
  await agent.answer(decision, 'allow');
  await agent.hook('Stop', { last_assistant_message: '\x1b[31mAll \u202egood.' });
  agent.draw({ working: false });

  expect(await sending).toMatchObject({ status: 0, stdout: 'All good.\n' });
  expect(await agent.received()).toBe(`${pasted('grüße\n世界')}\r`);
});

test('a wait that times out at once still names the decision that held it up', async ({ gateway, agent }) => {
  await agent.prompt('first');
  const { decision } = await agent.ask('make');
  const { status, stderr } = await cliOf(gateway)('wait', agent.name, '--timeout', '0.001');
  expect([status, stderr.split(decision.id).length - 1]).toEqual([5, 1]);
});

test('a busy agent refuses with 3, and a queued prompt from stdin waits past the turn before it', async ({
  gateway,
  agent,
}) => {
  const cli = cliOf(gateway);
  await agent.prompt('first');
  const refused = cli('send', agent.name, 'second', '--json');
  expect([(await refused).status, (await refused.json()).error.code]).toEqual([3, 'not_ready']);
  expect((await cli('wait', agent.name, '--timeout', '0.2')).status).toBe(5);

  const sending = cli('send', agent.name, '--queue', '--wait');
  sending.stdin.end('second\n');
  const { request_id } = await until(async () => (await agent.requests()).requests[0]);
  await agent.finish('First reply.');
  await agent.request(request_id, 'running');
  await agent.finish('Second reply.');
  expect(await sending).toMatchObject({ status: 0, stdout: 'Second reply.\n' });
  expect((await cli('wait', agent.name)).stdout).toBe(`${agent.name}: ready\n`);
  expect((await cli('read', agent.name, '--reply')).stdout).toBe('Second reply.\n');
});

test("a prompt that joins the agent's own queue is not answered by the turn before it", async ({ gateway, agent }) => {
  await agent.prompt('first');
  const sending = cliOf(gateway)('send', agent.name, 'second', '--policy', 'always', '--wait');
  await until(() => agent.events().filter(({ kind }) => kind === 'control_prompt_submitted').length === 2);
  await agent.finish('First reply.');
  await agent.hook('UserPromptSubmit', { prompt: 'second', prompt_id: 'next' });
  agent.draw({ queue: [], working: true });
  await agent.finish('Second reply.', { prompt_id: 'next' });
  expect(await sending).toMatchObject({ status: 0, stdout: 'Second reply.\n' });
});

test('a permission between paste and Enter gives 4 and stays unanswered, until the operator answers', async ({
  gateway,
  agent,
}) => {
  const cli = cliOf(gateway);
  const inPane = cliOf(gateway, { INTERLOCK_URL: gateway.url, INTERLOCK_TOKEN: agent.token });
  agent.onPaste = async (text) => {
    await agent.ask('rm -rf \u202ebuild');
    agent.draw({ composer: text });
  };
  expect(await cli('send', agent.name, 'hello')).toMatchObject({
    status: 4,
    stderr: expect.stringContaining('interlock resume'),
  });
  expect(await agent.received()).toBe(pasted('hello'));

  const { id } = await agent.decision();
  expect((await cli('decisions')).stdout).toContain('rm -rf <U+202E>build');
  expect((await inPane('decisions', 'answer', id, 'allow', '--json').json()).error.code).toBe('forbidden');
  expect((await cli('decisions', 'answer', id, 'deny')).status).toBe(0);
  expect((await cli('resume', agent.name, '--policy', 'always')).status).toBe(0);
  expect(await agent.received()).toBe(`${pasted('hello')}\r`);
});

test('a failed turn gives 6', async ({ gateway, agent }) => {
  const sending = cliOf(gateway)('send', agent.name, 'hello', '--wait');
  await until(() => agent.working);
  await agent.hook('StopFailure', { error: 'rate_limit' });
  expect(await sending).toMatchObject({ status: 6, stdout: '', stderr: expect.stringContaining('usage limit') });
});

test('queued prompts are edited, moved and canceled', async ({ gateway, agent }) => {
  const cli = cliOf(gateway);
  await cli('queue', 'pause', agent.name);
  const [one, two, three] = [await agent.enqueue('one'), await agent.enqueue('two'), await agent.enqueue('three')];
  await cli('queue', 'edit', agent.name, one, 'uno');
  await cli('queue', 'move', agent.name, three, '1');
  await cli('queue', 'cancel', agent.name, two);
  const [{ requests, paused }] = (await cli('--json', 'queue').json()).queues;
  expect([requests.map(({ prompt }) => prompt), paused]).toEqual([['three', 'uno'], expect.any(String)]);
});

test('start runs a command in the current folder, and list aligns wide names', async ({ gateway }) => {
  const cli = cliOf(gateway);
  expect((await cli('start', '--name', '日本語?#', '--', 'sh', '-c', 'echo "$0"; cat', '--json')).stdout).toBe(
    'Started 日本語?#.\n',
  );
  await until(() => gateway.core.agents.get('日本語?#').glance().doing);
  expect((await cli('list')).stdout.split('\n')).toEqual([
    `NAME      PROFILE  STATUS  QUEUED  ${'FOLDER'.padEnd(gateway.cwd.length)}  FOR  NOW`,
    `日本語?#  shell    shell   0       ${gateway.cwd}  <1m  sh -c echo "$0"; cat --json`,
    '',
  ]);
  await until(async () => (await cli('read', '日本語?#')).stdout === '--json\n');
  expect((await cli('close', '日本語?#')).status).toBe(0);
  const closing = await cli('events', '--since', '0', '--kind', 'agent_closed', '-n', '1', '--json').json();
  expect(closing).toMatchObject({ kind: 'agent_closed', agent: '日本語?#' });
});

test('mail goes from a pane to the operator, and a reminder is added', async ({ gateway, agent }) => {
  const cli = cliOf(gateway);
  await cliOf(gateway, { INTERLOCK_URL: gateway.url, INTERLOCK_TOKEN: agent.token })(
    'mail',
    'send',
    'operator',
    'Done.',
  );
  expect((await cli('mail', 'read')).stdout).toMatch(new RegExp(`^From +the agent ${agent.name}\n.*    Done.\n$`, 's'));
  const added = await cli('reminder', 'add', agent.name, 'Check', '--every', '2h', '--json').json();
  expect(added).toMatchObject({ mode: 'repeat', interval_seconds: 7200, title: 'Check' });
});

test("a project's recipe runs only once approved, and --wait prints its replies", async ({ gateway, agent }) => {
  const cli = cliOf(gateway);
  mkdirSync(join(gateway.cwd, '.interlock/recipes'), { recursive: true });
  const recipe = 'title: Greet\ninputs:\n  who: { type: agent }\nsteps:\n  - { id: greet, to: who, prompt: Hello }\n';
  writeFileSync(join(gateway.cwd, '.interlock/recipes/greet.yaml'), recipe);
  const run = ['recipe', 'run', 'greet', '-i', `who=${agent.name}`];
  const { error } = await cli(...run, '--json').json();
  expect([error.code, agent.taken]).toEqual(['needs_approval', []]);

  const running = cli(...run, '--approve', error.details.digest, '--wait');
  await until(() => agent.working);
  await agent.finish('Hi.');
  expect(await running).toMatchObject({ status: 0, stdout: `greet, ${agent.name}: completed\n    Hi.\n` });
});

test('task wait ends with the report, and with 6 once the task is canceled', async ({ gateway }) => {
  const cli = cliOf(gateway);
  // Its agent never becomes ready, so only these commands move the tasks.
  const agent = { profile: 'claude', command: ['sh', '-c', 'cat'], cwd: gateway.cwd };
  const create = async () => (await gateway.call('POST', '/v1/tasks', { objective: 'Tidy up', agent })).body.id;
  const [done, dropped] = [await create(), await create()];
  await Promise.all([
    cli('task', 'report', done, '--status', 'completed', '--summary', 'Tidied.'),
    cli('task', 'cancel', dropped),
  ]);
  expect(await cli('task', 'wait', done)).toMatchObject({ status: 0, stdout: 'Tidied.\n' });
  expect((await cli('task', 'wait', dropped)).status).toBe(6);
});

test('wrong arguments give 2, and a stopped Interlock gives 7, even in the middle of a wait', async ({ gateway }) => {
  const cli = cliOf(gateway);
  const wrong = cli('send', 'api', 'hello', '--policy', 'never', '--json');
  expect([(await wrong).status, (await wrong.json()).error.code]).toEqual([2, 'usage']);

  expect((await cli('task', 'craete')).stderr).toContain('Its commands are list, create');

  await gateway.launch({ command: ['cat'] });
  const following = cli('events', '--since', '1h');
  await until(() => following.printed.stdout.includes('agent_started'));
  await gateway.core.close();
  expect(await following).toMatchObject({ status: 7, stderr: 'interlock: Interlock has stopped.\n' });
  expect(await cli('list')).toMatchObject({ status: 7, stderr: expect.stringContaining('not running') });
});

test('a date that does not exist, an unknown kind of event and a misspelt subcommand are refused', async ({
  gateway,
}) => {
  for (const [args, cause] of [
    ['reminder add api hello --at 2099-02-31T09:00', 'Give a date and time'],
    ['events --kind turn_end', 'turn_ended'],
    ['queue cancle api req_1', "unknown command 'queue cancle'"],
  ]) {
    expect(await cliOf(gateway)(...args.split(' '))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(cause),
    });
  }
});

test('the common options may stand before, between or after the names', async ({ gateway }) => {
  const cli = cliOf({ ...gateway, dataDir: join(gateway.home, 'unused') });
  const common = ['--json', '--data-dir', gateway.dataDir];
  for (const args of [
    [...common, 'queue', 'list'],
    ['queue', ...common, 'list'],
    ['queue', 'list', ...common],
    ['queue', '--all', ...common],
  ]) {
    expect(await cli(...args).json()).toEqual({ queues: [] });
  }
});

test('a command that needs no folder works in one that has been deleted', async ({ gateway }) => {
  const listing = cliOf(gateway)('list', '--json');
  rmdirSync(gateway.cwd);
  expect(await listing).toMatchObject({ status: 0, stdout: '{"agents":[]}\n' });
});

test('a gateway.json that is damaged, or leads to another program, gives 7', async ({ gateway }) => {
  const stranger = createHttpServer((_request, response) => response.writeHead(404).end('<html>')).listen(
    0,
    '127.0.0.1',
  );
  await once(stranger, 'listening');
  const stale = JSON.stringify({ url: `http://127.0.0.1:${stranger.address().port}`, token: 'old' });
  const results = [];
  for (const text of [stale, stale.slice(0, 9)]) {
    writeFileSync(join(gateway.dataDir, 'gateway.json'), text);
    results.push(await cliOf(gateway)('list'));
  }
  stranger.close();
  expect(results).toMatchObject([
    { status: 7, stderr: expect.stringContaining('another program answers') },
    { status: 7, stderr: expect.stringContaining('gateway.json is damaged') },
  ]);
});

test('doctor, with nothing running, finds an untested version and hooks that are off', async ({
  gateway: { home, cwd },
}) => {
  const dataDir = join(home, 'unused');
  for (const folder of [dataDir, join(home, '.claude')]) mkdirSync(folder);
  writeFileSync(join(home, 'claude'), '#!/bin/sh\necho 0.0.1\n', { mode: 0o755 });
  writeFileSync(join(home, '.claude/settings.json'), '{"disableAllHooks": true}');
  const agents = Object.fromEntries(INSTALLABLE.map(({ id }) => [id, { command: [join(home, id)] }]));
  writeFileSync(join(dataDir, 'settings.jsonc'), JSON.stringify({ agents }));

  const doctor = cliOf({ dataDir, home, cwd }, { DBUS_SESSION_BUS_ADDRESS: `unix:path=${home}/no-bus` })(
    'doctor',
    '--json',
  );
  const checks = Object.fromEntries(
    (await doctor.json()).checks.map(({ name, status, detail }) => [name, `${status} ${detail}`]),
  );
  expect([(await doctor).status, checks]).toMatchObject([
    1,
    {
      settings: expect.stringMatching(/^ok/),
      notifications: expect.stringMatching(/^warn/),
      claude: expect.stringMatching(/^warn 0\.0\.1 .*tested with/),
      'claude hooks': expect.stringMatching(/^fail .*disableAllHooks/),
      codex: expect.stringMatching(/^warn .*not on the PATH/),
      Interlock: expect.stringMatching(/^warn .*not running/),
    },
  ]);
});

test('a proxy in the environment is passed by', async ({ gateway }) => {
  const proxy = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  const env = { HTTP_PROXY: `http://127.0.0.1:${proxy.address().port}`, NODE_USE_ENV_PROXY: '1' };
  const listed = await cliOf(gateway, env)('list', '--json');
  proxy.close();
  expect(listed).toMatchObject({ status: 0, stdout: '{"agents":[]}\n' });
});

test('no title, label or padding can forge or hide a line of `decisions`', async ({ gateway, agent }) => {
  const options = [{ label: 'No\u200b)\nOptions: x' }];
  const questions = [{ question: `Go?\ndec_0  other${' '.repeat(99)}\x1b[1A`, options }];
  agent.hook('PermissionRequest', { tool_name: 'AskUserQuestion', tool_input: { questions } }).catch(() => {});
  const { id } = await agent.decision();

  const lines = (await cliOf(gateway)('decisions')).stdout.trimEnd().split('\n');
  expect(lines).toEqual([
    `${id}  ${agent.name}, question: Go?<U+000A>dec_0  other<99 spaces><U+001B>[1A`,
    '  Question 1: Go?<U+000A>dec_0  other<99 spaces><U+001B>[1A',
    '    --answer 1=1  No<U+200B>)<U+000A>Options: x',
    '    --words 1=TEXT  Your own words',
  ]);
});

test('a prompt that the agent never takes up gives 8', async ({ gateway, agent }) => {
  agent.onEnter = async () => agent.draw({ composer: '' });
  expect(await cliOf(gateway)('send', agent.name, 'hello')).toMatchObject({
    status: 8,
    stderr: expect.stringContaining('Look before you send it again'),
  });
});

test('reminders and mail are listed as the queue is, with or without an agent', async ({ gateway, agent }) => {
  const cli = cliOf(gateway);
  const { reminder_id } = await cli('reminder', 'add', agent.name, 'Sum up', '--every', '1h', '--json').json();
  expect((await cli('reminder')).stdout).toMatch(new RegExp(`${agent.name} +${reminder_id} .* 1h +Sum up`));
  await gateway.call('POST', '/v1/mail/send', { to: agent.name, subject: 'Schema', body: 'It changed.' });
  expect((await cli('mail', 'list', agent.name)).stdout).toMatch(/new .* operator +Schema/);
});

test('a task that waits on a decision gives 9, and says what to do next', async ({ gateway }) => {
  const agent = {
    profile: 'practice',
    cwd: gateway.cwd,
    command: [process.execPath, join(APP_ROOT, 'src/practice/index.ts')],
    env: { ELECTRON_RUN_AS_NODE: '1' },
  };
  const { body } = await gateway.call('POST', '/v1/tasks', { objective: 'ask', agent });
  expect(await cliOf(gateway)('task', 'wait', body.id)).toMatchObject({
    status: 9,
    stderr: expect.stringContaining('`interlock decisions`'),
  });
});

test('a wait for a queued prompt says why it cannot go on once its agent has exited', async ({ gateway }) => {
  const waiting = cliOf(gateway)('start', 'practice', '--name', 'brief', '--prompt', 'hi', '--wait', '--', 'false');
  await until(() => waiting.printed.stderr.includes('The agent has exited. Start it again'));
  await gateway.call('DELETE', '/v1/agents/brief');
  expect((await waiting).status).toBe(6);
});

test('the exit of a shell can be waited for after its pane has closed by itself', async ({ gateway }) => {
  const shell = await gateway.launch({ profile: 'shell', name: 'short' });
  await shell.type('exit\r');
  await until(() => gateway.core.agents.list().length === 0);

  expect(await cliOf(gateway)('wait', 'short', '--until', 'exit')).toMatchObject({
    status: 0,
    stdout: 'short: exited (0)\n',
  });
  expect((await gateway.call('POST', `${shell.base}/wait`, { until: 'ready' })).status).toBe(404);

  await (await gateway.launch({ command: ['cat'], name: 'short' })).close();
  expect((await gateway.call('POST', '/v1/agents/short/wait', { until: 'exit' })).status).toBe(404);
});

test('a core that is older than the command is named as the cause', async ({ gateway }) => {
  const older = createHttpServer(({ method, url }, response) => {
    const detail = { error_code: 'not_found', detail: `There is no route ${method} ${url}.` };
    response.writeHead(404).end(JSON.stringify({ detail }));
  }).listen(0, '127.0.0.1');
  await once(older, 'listening');
  const result = await cliOf(gateway, { INTERLOCK_URL: `http://127.0.0.1:${older.address().port}` })('list');
  older.close();
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining('Quit it and start it again') });
});
