import { mkdirSync, readFileSync, rmdirSync, statSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { expect } from 'vitest';
import { startCore } from '../src/main/core.ts';
import { isRunning } from '../src/main/terminal/processes.ts';
import { test } from './support/fixtures.ts';
import { APP_ROOT, until } from './support/gateway.ts';
import { permissionDialog, startStandIn } from './support/stand-in.ts';

const statusOf = (url: string, headers: Record<string, string>) =>
  new Promise((done) => get(url, { headers }, (response) => done(response.resume().statusCode)));

test('gateway.json is private, and a second instance is turned away', async ({ gateway }) => {
  expect(statSync(join(gateway.dataDir, 'gateway.json')).mode & 0o777).toBe(0o600);
  await expect(startCore({ dataDir: gateway.dataDir, appRoot: APP_ROOT })).rejects.toThrow(/already using/);
});

test('only /health needs no token, and no web page gets in', async ({ gateway }) => {
  const authorization = `Bearer ${gateway.token}`;
  expect(await statusOf(`${gateway.url}/health`, {})).toBe(200);
  expect(await statusOf(`${gateway.url}/v1/agents`, {})).toBe(401);
  expect(await statusOf(`${gateway.url}/v1/agents`, { authorization })).toBe(200);
  expect(await statusOf(`${gateway.url}/v1/agents`, { authorization, origin: gateway.url })).toBe(403);
  expect(await statusOf(`${gateway.url}/v1/agents`, { authorization, host: 'example.test' })).toBe(403);
});

test("a pane's token may read and prompt, but not answer, type or choose a command", async ({ gateway, agent }) => {
  const other = await startStandIn(gateway);
  const shell = await gateway.launch({ profile: 'shell' });
  const { decision } = await agent.ask('make');
  const as = async (method: string, path: string, body?: object) =>
    (await gateway.call(method, path, body, agent.token)).status;

  expect({
    ownState: await as('GET', '/v1/state'),
    answer: await as('POST', `/v1/decisions/${decision.id}/answer`, { option_id: 'allow' }),
    type: await as('POST', `${other.base}/input`, { data: '\r' }),
    close: await as('DELETE', other.base),
    command: await as('POST', '/v1/agents', { command: ['sh'] }),
    env: await as('POST', '/v1/agents', { profile: 'shell', env: { A: 'b' } }),
    shell: await as('POST', `${shell.base}/control/prompt`, { prompt: 'ls', admission_policy: 'always' }),
    slash: await as('POST', `${other.base}/control/prompt`, { prompt: ' /permissions' }),
    prompt: await as('POST', `${other.base}/control/prompt`, { prompt: 'hello' }),
  }).toEqual({
    ownState: 200,
    answer: 403,
    type: 403,
    close: 403,
    command: 403,
    env: 403,
    shell: 403,
    slash: 403,
    prompt: 200,
  });
});

test('bad requests name their cause', async ({ gateway, agent }) => {
  const cause = async (path: string, body: object) => {
    const reply = await gateway.call('POST', path, body);
    return `${reply.status} ${reply.body.detail.error_code}: ${reply.body.detail.detail}`;
  };
  const prompt = '/v1/control/prompt';
  expect(await cause(prompt, { prompt: 'a', admission_policy: 'now' })).toMatch(
    /^422 invalid_request: admission_policy/,
  );
  expect(await cause(prompt, { prompt: 'a\n\x1b[201~' })).toMatch(/^422 invalid_request: .*paste-end marker.*line 2/);
  expect(await cause(prompt, { prompt: 'é'.repeat(600_000) })).toMatch(/^413 invalid_request: .*1200000 bytes/);
  expect(await cause('/v1/agents/nobody/control/prompt', { prompt: 'a' })).toMatch(/^404 no_such_agent/);
  expect(await cause('/v1/agents', { command: ['no-such-program'] })).toMatch(/^422 .*"no-such-program" was not found/);
  expect(await cause('/v1/agents', { cwd: '/no/such/folder' })).toMatch(/^422 .*no folder \/no\/such\/folder/);
  expect(await cause('/v1/agents', { name: agent.name })).toMatch(/^409 .*already open/);
  expect(await agent.received()).toBe('');
});

test('a body is UTF-8, with or without a byte-order mark', async ({ gateway: { url, token } }) => {
  const message = JSON.stringify({ to: 'operator', subject: '', body: 'café' });
  const post = async (body: Buffer) =>
    (
      await fetch(`${url}/v1/mail/send`, { method: 'POST', headers: { authorization: `Bearer ${token}` }, body })
    ).json();
  expect((await post(Buffer.from(`\uFEFF${message}`))).body).toBe('café');
  expect((await post(Buffer.from(message, 'latin1'))).detail.detail).toMatch(/not valid for encoding utf-8/);
});

test('a request does not wait for the time at which the routes were to load', async ({ gateway: { home } }) => {
  const never = new Promise<void>(() => {});
  const env = { ...process.env, HOME: home };
  const core = await startCore({ dataDir: join(home, 'other'), appRoot: APP_ROOT, env, loadRoutesAfter: never });
  expect(await statusOf(`${core.url}/health`, {}).finally(core.close)).toBe(200);
});

test('a start that fails leaves the data folder free', async ({ gateway: { home } }) => {
  const options = { dataDir: join(home, 'other'), appRoot: APP_ROOT, env: { ...process.env, HOME: home } };
  mkdirSync(join(options.dataDir, 'events.jsonl'), { recursive: true });
  await expect(startCore(options)).rejects.toThrow('EISDIR');
  rmdirSync(join(options.dataDir, 'events.jsonl'));
  await (await startCore(options)).close();
});

test('a permission is answered through its waiting hook, once', async ({ agent }) => {
  const { decision, reply } = await agent.ask('make');

  expect((await agent.answer(decision, 'always')).status).toBe(422);
  expect((await agent.answer(decision, 'allow')).status).toBe(200);
  expect((await reply).hookSpecificOutput.decision).toEqual({ behavior: 'allow' });
  expect((await agent.answer(decision, 'allow')).status).toBe(404);
  expect(await agent.received()).toBe('');
});

test("a sub-agent's permission is answered by its option's key, once its own dialog shows", async ({ agent }) => {
  agent.draw({ overlay: permissionDialog('touch marker10') });
  await agent.decision();
  const { decision } = await agent.ask('touch marker2', { agent_id: 'sub' });
  const answered = agent.answer(decision, 'deny');
  expect(await agent.received()).toBe('');

  agent.draw({ overlay: permissionDialog('touch marker2') });
  await agent.until(async () => (await agent.received()) === '3');
  expect(await agent.decisions()).toMatchObject([{ id: decision.id }]);
  agent.draw({ overlay: null });
  expect((await answered).status).toBe(200);
  expect(agent.events().at(-1)).toMatchObject({ kind: 'decision_closed', answered_by: 'gateway', option_id: 'deny' });
});

test('an attempt is recorded without its text', async ({ gateway, agent }) => {
  await agent.prompt('a secret');
  await agent.prompt('another secret');
  const log = readFileSync(join(gateway.dataDir, 'events.jsonl'), 'utf8');
  const attempts = log.split('\n').filter((line) => line.includes('control_prompt'));

  expect(attempts.map((line) => JSON.parse(line))).toMatchObject([
    {
      kind: 'control_prompt_submitted',
      agent: agent.name,
      source: 'direct',
      tracked_turn_phase: 'ready',
      tracked_stable: true,
    },
    {
      kind: 'control_prompt_refused',
      error_code: 'not_ready',
      hook_channel_state: 'active',
      hook_turn_phase: 'active',
    },
  ]);
  expect(log).not.toContain('secret');
});

test('closing a pane ends even a process that ignores signals', async ({ gateway }) => {
  const shell = await gateway.launch({
    command: ['bash', '-c', "trap '' HUP TERM; sleep 1000 & echo child $!.; wait"],
  });
  await shell.shows(/child \d+\./);
  const pid = Number(/child (\d+)/.exec(await shell.screen())[1]);

  await shell.close();
  await until(() => !isRunning(pid));
  expect((await gateway.call('GET', '/v1/agents')).body.agents).toEqual([]);
});
