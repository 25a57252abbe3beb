import { expect } from 'vitest';
import { FakeCalendar, occupy, raceWithPermission, test, waiting } from './support/dated.ts';
import { type Gateway, startGateway } from './support/gateway.ts';
import { startStandIn } from './support/stand-in.ts';

const HOUR = 3_600_000;
const once = (prompt: string, rest = {}) => ({ mode: 'one_off', title: 'T', prompt, start_after_seconds: 60, ...rest });
const everyMinute = (prompt: string) => once(prompt, { mode: 'repeat', interval_seconds: 60 });

async function add(gateway: Gateway, { base }: { base: string }, reminders: object[], token?: string) {
  const { body } = await gateway.call('POST', `${base}/reminders`, { reminders }, token);
  return body.reminders.map(({ reminder_id }) => `${base}/reminders/${reminder_id}`);
}

test('a permission between paste and Enter stays unanswered, and the one-off then goes once', async ({
  gateway,
  agent,
  calendar,
}) => {
  const [path] = await add(gateway, agent, [once('hello')]);
  const { paste, ...race } = await raceWithPermission(agent, () => calendar.pass(60_000));
  expect(race).toEqual({ source: 'reminder', beforeAnswer: paste, inTheEnd: `${paste}\r` });
  expect((await gateway.call('GET', path)).status).toBe(404);
});

test('reminders join the queue last and by ranking, and a paused one only when unpaused', async ({
  gateway,
  agent,
  calendar,
}) => {
  await occupy(agent);
  const [, , held] = await add(gateway, agent, [once('b'), once('a', { ranking: -1 }), once('c', { paused: true })]);
  await agent.enqueue('mine');
  await calendar.pass(59_999);
  expect(await waiting(agent)).toEqual(['mine']);
  await calendar.pass(1);
  expect(await waiting(agent)).toEqual(['mine', 'a', 'b']);
  await gateway.call('PUT', held, once('c', { start_after_seconds: 0 }));
  expect(await waiting(agent)).toEqual(['mine', 'a', 'b', 'c']);
});

test('repeats missed while busy or asleep come to one entry, which deleting withdraws', async ({
  gateway,
  agent,
  calendar,
}) => {
  await occupy(agent);
  const [path] = await add(gateway, agent, [everyMinute('tick')]);
  calendar.sleep(HOUR);
  await calendar.pass(10_000);
  expect(await waiting(agent)).toEqual(['tick']);
  await calendar.pass(300_000);
  expect(await waiting(agent)).toEqual(['tick']);
  expect((await gateway.call('GET', path)).body.next_due_at_utc).toBe('1970-01-01T01:06:00.000Z');

  await gateway.call('DELETE', path);
  await calendar.pass(300_000);
  expect(await waiting(agent)).toEqual([]);
});

test('pausing withdraws the entry of a one-off, which is still owed afterwards', async ({ gateway, agent }) => {
  await occupy(agent);
  const [path] = await add(gateway, agent, [once('x', { start_after_seconds: 0 })]);
  await gateway.call('PUT', path, once('x', { start_after_seconds: 0, paused: true }));
  expect(await waiting(agent)).toEqual([]);
  await gateway.call('PUT', path, once('y', { start_after_seconds: 0 }));
  expect(await waiting(agent)).toEqual(['y']);
});

test('a reminder survives a restart, and one that is years off waits for its day', async ({ gateway, agent }) => {
  const far = once('far', { start_after_seconds: null, deliver_at_utc: '2040-01-01T00:00:00Z' });
  await add(gateway, agent, [everyMinute('tick'), far]);
  await gateway.call('PATCH', `${agent.base}/requests`, { paused: true });
  await gateway.core.close();

  const calendar = new FakeCalendar();
  calendar.sleep(HOUR);
  const again = await startGateway({ home: gateway.home, calendar });
  try {
    expect(await waiting(again.attach(agent))).toEqual(['tick']);
    calendar.sleep(Date.UTC(2040, 0));
    await calendar.pass(10_000);
    expect(await waiting(again.attach(agent))).toEqual(['tick', 'far']);
  } finally {
    await again.stop();
  }
});

test("a pane's reminder stays that pane's words, and is held to its rights", async ({ gateway, agent, calendar }) => {
  const other = await startStandIn(gateway, { name: 'other' });
  const [yours] = await add(gateway, agent, [once('later', { paused: true })]);
  const [theirs] = await add(gateway, agent, [once('draft')], other.token);
  const command = await gateway.call('POST', `${agent.base}/reminders`, { reminders: [once('/login')] }, other.token);
  const deletion = await gateway.call('DELETE', yours, undefined, other.token);
  expect([command.status, deletion.status]).toEqual([403, 403]);

  await gateway.call('PUT', theirs, once('push it'));
  await calendar.pass(60_000);
  await agent.until(() => agent.taken.length > 0);
  expect(agent.taken).toEqual(['[From the agent other] push it']);
});

test('one wrong reminder refuses its whole batch, and the error names the cause', async ({ gateway, agent }) => {
  const path = `${agent.base}/reminders`;
  for (const [wrong, cause] of [
    [{ mode: 'repeat' }, 'interval_seconds'],
    [{ deliver_at_utc: '2040-01-01T00:00:00Z' }, 'exactly one'],
    [{ start_after_seconds: 1e300 }, 'start_after_seconds'],
    [{ prompt: 'a\x1b' }, 'ESC'],
  ] as const) {
    const { status, body } = await gateway.call('POST', path, { reminders: [once('fine'), once('x', wrong)] });
    expect([status, body.detail.detail]).toEqual([422, expect.stringContaining(cause)]);
  }
  expect((await gateway.call('GET', path)).body).toEqual({ reminders: [] });
});
