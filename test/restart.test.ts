/** What a restart brings back, and what it never does again. */
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { APP_ROOT, startGateway, until } from './support/gateway.ts';
import { scratchHome, scribe, serve, takenIn } from './support/server.ts';

const PRACTICE = { profile: 'practice', command: [process.execPath, join(APP_ROOT, 'src/practice/index.ts')] };

/** Gives a way to start Interlock on one home, which first stops the run before. */
function restartable(env: NodeJS.ProcessEnv = {}) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'interlock-restart-')));
  let gateway: Awaited<ReturnType<typeof startGateway>> | undefined;
  onTestFinished(async () => {
    await gateway?.stop();
    rmSync(home, { recursive: true });
  });
  async function start() {
    await gateway?.stop();
    gateway = await startGateway({ home, env });
    return gateway;
  }
  return { home, start };
}

test('an agent comes back with its id, its new name, its conversation and its queue', async () => {
  const { start } = restartable();
  const first = await start();
  const agent = await first.launch(PRACTICE);
  await agent.request(await agent.enqueue('hello'), 'completed');
  await first.call('PATCH', agent.base, { name: 'renamed' });
  await first.call('PATCH', `${agent.base}/requests`, { paused: true });
  const waiting = await agent.enqueue('later');
  const { conversation } = first.core.agents.get(agent.id).view();

  await start();
  const third = await start();
  const again = third.attach({ id: agent.id, name: 'renamed' });
  await again.shows(`Resumed conversation ${conversation}`);
  expect((await third.call('GET', '/v1/agents')).body.agents).toMatchObject([{ id: agent.id, name: 'renamed' }]);
  await third.call('PATCH', `${agent.base}/requests`, { paused: false });
  await again.request(waiting, 'completed');
});

test('a prompt that stopped between paste and Enter is uncertain, and is not sent again', async () => {
  const { start } = restartable();
  const agent = await (await start()).launch(PRACTICE);
  const [raced, next] = [await agent.enqueue('race'), await agent.enqueue('hello')];
  await agent.request(raced, 'parked');

  const again = (await start()).attach(agent);
  await again.ready();
  expect(await again.requests()).toMatchObject({
    paused: 'Interlock stopped while this was being sent.',
    requests: [
      { request_id: raced, state: 'uncertain' },
      { request_id: next, state: 'accepted' },
    ],
  });
  expect(await again.decisions()).toEqual([]);
});

test.for(['SIGTERM', 'a power cut'])('a turn that %s cut short shows as such, and holds its queue', async (cause) => {
  const stop = (server) => (cause === 'SIGTERM' ? server.kill(cause) : server.cutPower());
  const home = scratchHome();
  const first = await serve(home);
  await first.call('POST', '/v1/agents', { name: 'api', ...PRACTICE });
  await until(async () => (await first.get('/v1/agents/api/state')).submit_ready);
  await first.call('POST', '/v1/agents/api/input', { data: 'run: true\r' });
  await until(async () => (await first.get('/v1/decisions')).decisions.length > 0);
  await first.enqueue('api', 'hello');
  await stop(first);

  const second = await serve(home);
  await until(async () => (await second.get('/v1/agents/api/state')).submit_ready);
  expect((await second.get('/v1/agents/api/state')).last_turn).toMatchObject({
    result: 'interrupted',
    source: 'restart',
  });
  expect(await second.get('/v1/agents/api/requests')).toMatchObject({
    paused: 'The turn was cut short when the agent stopped.',
    requests: [{ state: 'accepted' }],
  });
  await second.call('PATCH', '/v1/agents/api/requests', { paused: false });
  await until(async () => (await second.get('/v1/agents/api/requests')).requests[0].state === 'completed');
  await stop(second);
  expect((await (await serve(home)).get('/v1/agents/api/state')).last_turn.result).toBe('none');
});

test('a command is not run again, and a closed pane stays closed', async () => {
  const { start } = restartable();
  const first = await start();
  const job = await first.launch({ command: ['sh', '-c', 'touch ran; sleep 1000'] });
  await (await first.launch({ profile: 'shell' })).close();
  await until(() => existsSync(join(first.cwd, 'ran')));
  rmSync(join(first.cwd, 'ran'));

  const second = await start();
  await second.attach(job).type('echo $((6 * 7))\r');
  await second.attach(job).shows(/\b42$/m);
  expect([existsSync(join(first.cwd, 'ran')), second.core.agents.list().length]).toEqual([false, 1]);
});

test('a pane whose folder is gone says so, and can be restarted once it is back', async () => {
  const { home, start } = restartable();
  const cwd = join(home, 'project');
  mkdirSync(cwd);
  const agent = await (await start()).launch({ ...PRACTICE, cwd });
  rmSync(cwd, { recursive: true });

  const second = await start();
  await until(() => second.core.agents.get(agent.id).view().exit_code !== null);
  expect(second.core.agents.get(agent.id).view().failure).toBe(`There is no folder ${cwd}.`);
  mkdirSync(cwd);
  expect((await second.call('POST', `${agent.base}/restart`)).body.failure).toBeNull();
  await second.attach(agent).ready();
});

test('a pane whose private folder cannot be made is refused, and one from before stays and says why', async () => {
  const { home, start } = restartable();
  const agent = await (await start()).launch({ profile: 'shell' });
  await (await start()).stop();
  rmSync(join(home, 'data/run'), { recursive: true });
  writeFileSync(join(home, 'data/run'), '');

  const again = await start();
  expect(again.core.agents.get(agent.id).view().failure).toMatch(/could not be started: .*data\/run/);
  expect((await again.call('POST', '/v1/agents', { profile: 'shell' })).status).toBe(503);
  expect((await start()).core.agents.list()).toHaveLength(1);
});

test("a launcher's bare PATH gains the login shell's, and an agent's markers reach no pane", async () => {
  const { home, start } = restartable({
    PATH: '/usr/bin:/bin',
    SHELL: '/bin/bash',
    CLAUDECODE: '1',
    CLAUDE_CODE_CHILD_SESSION: '1',
  });
  mkdirSync(join(home, 'tools'));
  writeFileSync(join(home, '.bash_profile'), 'echo "Welcome, A=b"\nexport PATH="$HOME/tools:$PATH"\n');
  const script = '#!/bin/sh\necho "found [$CLAUDECODE$CLAUDE_CODE_CHILD_SESSION$ELECTRON_RUN_AS_NODE]"\nread line\n';
  writeFileSync(join(home, 'tools/claude'), script, { mode: 0o755 });

  await (await (await start()).launch({ profile: 'claude' })).shows('found []');
});

test('a prompt and a request with a client_request_id do not go again after a crash', async () => {
  const home = scratchHome();
  const prompt = { prompt: 'direct', client_request_id: 'one' };
  const request = { kind: 'submit_prompt', payload: { prompt: 'queued' }, client_request_id: 'one' };
  async function sendBoth(server) {
    await until(async () => (await server.get('/v1/agents/scribe/state')).submit_ready);
    const { submission } = (await server.call('POST', '/v1/agents/scribe/control/prompt', prompt)).body;
    const { request_id } = (await server.call('POST', '/v1/agents/scribe/requests', request)).body;
    await until(async () => (await server.get(`/v1/agents/scribe/requests/${request_id}`)).state === 'completed');
    return [submission, request_id];
  }
  const first = await serve(home);
  await first.call('POST', '/v1/agents', { name: 'scribe', ...scribe(home) });
  const before = await sendBoth(first);
  await first.cutPower();

  expect(await sendBoth(await serve(home))).toEqual(before);
  expect(takenIn(home)).toEqual(['direct', 'queued']);
});
