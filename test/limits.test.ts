/** Each limit refuses by name, and gives way again once there is room. The inbox's is in mail.test.ts. */
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { expect, vi } from 'vitest';
import { test } from './support/fixtures.ts';
import { type Gateway, until } from './support/gateway.ts';

const PATIENCE = { timeout: 120_000 };
/** A pane with no process, until it is sent a prompt. */
const HEADLESS = { profile: 'claude', command: ['true'], headless: true };

const refusal = (status: number, words: string) => ({
  status,
  body: { detail: { detail: expect.stringContaining(words) } },
});

/** A call whose reply is never read. */
function hold({ url, token }: Gateway, method: string, path: string, headers = {}) {
  return request(url + path, { method, agent: false, headers: { authorization: `Bearer ${token}`, ...headers } }).on(
    'error',
    () => {},
  );
}

test('a body over the limit is refused before it is sent', PATIENCE, async ({ gateway, agent }) => {
  const call = hold(gateway, 'POST', '/v1/control/prompt', { 'content-length': 8 * 2 ** 20 + 1 });
  call.flushHeaders();
  const [response] = await once(call, 'response');
  const reply = { status: response.statusCode, body: JSON.parse((await response.toArray()).join('')) };
  expect(reply).toMatchObject(refusal(413, `limit of ${8 * 2 ** 20} bytes`));
  call.destroy();
  expect((await agent.prompt('x'.repeat(2 ** 20 + 1))).status).toBe(413);
});

test('a queue holds 500 requests, and an agent 100 reminders', PATIENCE, async ({ gateway }) => {
  const agent = await gateway.launch(HEADLESS);
  await gateway.call('PATCH', '/v1/requests', { paused: true });
  const draft = { kind: 'submit_prompt', prompt: 'hi', source: 'queue', caller: { role: 'operator', name: 'gateway' } };
  const [first] = Array.from({ length: 500 }, () => gateway.core.queues.of(agent.id).add(draft));
  const enqueue = () => gateway.call('POST', '/v1/requests', { kind: 'submit_prompt', payload: { prompt: 'hi' } });
  expect(await enqueue()).toMatchObject(refusal(409, '500 requests'));
  await gateway.call('DELETE', `/v1/requests/${first.id}`);
  expect((await enqueue()).status).toBe(200);

  const reminder = { mode: 'one_off', title: 'Later', prompt: 'hi', start_after_seconds: 1e6 };
  const remind = (count: number) => gateway.call('POST', '/v1/reminders', { reminders: Array(count).fill(reminder) });
  expect((await remind(100)).body.reminders).toHaveLength(100);
  expect(await remind(1)).toMatchObject(refusal(409, '100 reminders'));
});

test('256 panes can be open', PATIENCE, async ({ gateway }) => {
  for (let count = 0; count < 256; count++) await gateway.core.agents.start({ ...HEADLESS, cols: 2, rows: 1 });
  expect(await gateway.call('POST', '/v1/agents', HEADLESS)).toMatchObject(refusal(409, '256 panes'));
  await gateway.call('DELETE', '/v1/agents/claude');
  expect((await gateway.call('POST', '/v1/agents', HEADLESS)).status).toBe(201);
});

test('500 tasks can be unfinished', PATIENCE, async ({ gateway }) => {
  const { settings } = gateway.core;
  writeFileSync(settings.path, JSON.stringify({ tasks: { at_once: 1, ready_timeout_seconds: 600 } }));
  await until(() => settings.current.tasks.at_once === 1);
  const task = { objective: 'Wait', agent: { profile: 'claude', command: ['sh', '-c', 'exec cat'] } };
  for (let count = 0; count < 500; count++) await gateway.operate('tasks.create', task);
  expect(await gateway.call('POST', '/v1/tasks', task)).toMatchObject(refusal(409, '500 unfinished tasks'));
});

test('subscribers and waits have limits of their own, and free their places', PATIENCE, async ({ gateway }) => {
  const agent = await gateway.launch(HEADLESS);
  const listeners = () => gateway.core.events.listenerCount + gateway.core.agents.closed.listenerCount;
  const before = listeners();
  const held = [];
  for (let batch = 1; batch <= 8; batch++) {
    for (let count = 0; count < 32; count++)
      held.push(hold(gateway, 'GET', '/v1/events').on('response', vi.fn()).end());
    for (let count = 0; count < 64; count++) held.push(hold(gateway, 'POST', '/v1/wait').end('{"until":"exit"}'));
    await until(() => listeners() === before + batch * 96);
  }
  expect(await gateway.call('GET', '/v1/events')).toMatchObject(refusal(503, '256 event subscribers'));
  expect(await gateway.call('POST', `${agent.base}/wait`, {})).toMatchObject(refusal(503, '512 open waits'));
  expect(await gateway.call('POST', '/v1/tasks/any/wait', {})).toMatchObject(refusal(503, '512 open waits'));

  for (const call of held) call.destroy();
  await until(() => listeners() === before);
  expect((await gateway.call('POST', `${agent.base}/wait`, {})).status).toBe(200);
});

test('nothing piles up for a subscriber that does not read: it misses events', PATIENCE, async ({ gateway }) => {
  const [response] = await once(hold(gateway, 'GET', '/v1/events').end(), 'response');
  const text = 'x'.repeat(2000);
  // Far more than the sockets hold, in steps, so that the server has every chance to send it.
  for (let count = 0; count < 12_000; count++) {
    gateway.core.events.publish({ kind: 'program_notified', title: text, body: text, agent: 'a', agent_id: 'agt_a' });
    if (count % 100 === 0) await new Promise(setImmediate);
  }

  let seen = '';
  for await (const chunk of response) {
    seen = seen.slice(-100) + chunk;
    if (/events_missed|id: 12000\n/.test(seen)) break;
  }
  expect(seen).toContain('events_missed');
});
