/** What is very large, or comes in great numbers, is handled like the rest. `bench/core/stalls.ts` has the times. */
import { expect } from 'vitest';
import { test, waiting } from './support/dated.ts';
import { type Gateway, startGateway, until } from './support/gateway.ts';

const MIB = 2 ** 20;
const refusal = (words: string) => ({ status: 409, body: { detail: { detail: expect.stringContaining(words) } } });
const reminder = (prompt: string, ranking = 0) => ({
  mode: 'one_off',
  title: 'T',
  prompt,
  ranking,
  start_after_seconds: 60,
});

async function pausedAgent(gateway: Gateway) {
  const agent = await gateway.launch({ profile: 'claude', command: ['true'], headless: true });
  await gateway.call('PATCH', `${agent.base}/requests`, { paused: true });
  return agent;
}

test('many reminders that are due together each go once and in order, unless deleted meanwhile', async ({
  gateway,
  calendar,
}) => {
  const [agent, closed] = [await pausedAgent(gateway), await pausedAgent(gateway)];
  const prompts = Array.from({ length: 40 }, (_, index) => `prompt ${index}`);
  const { reminders } = await gateway.operate('reminders.add', { agent: agent.id, reminders: prompts.map(reminder) });
  await gateway.operate('reminders.add', { agent: closed.id, reminders: [reminder('never')] });
  await calendar.pass(60_000);
  expect(gateway.core.queues.of(agent.id).depth).toBeLessThan(39);
  await gateway.operate('reminders.delete', { agent: agent.id, id: reminders[39].reminder_id });
  await gateway.core.agents.close(closed.id);
  await gateway.operate('reminders.add', {
    agent: agent.id,
    reminders: [{ ...reminder('late'), start_after_seconds: 0 }],
  });
  await until(async () => (await waiting(agent)).includes('late'));
  expect(await waiting(agent)).toEqual([...prompts.slice(0, 39), 'late']);
});

test("an agent's reminders hold 2 MiB of prompts", async ({ gateway }) => {
  const { base } = await pausedAgent(gateway);
  const add = (prompt: string) => gateway.call('POST', `${base}/reminders`, { reminders: [reminder(prompt)] });
  for (const size of [MIB, MIB - 1]) await add('x'.repeat(size));
  const path = `${base}/reminders/${(await add('x')).body.reminders[0].reminder_id}`;
  expect(await add('x')).toMatchObject(refusal('the limit is 2097152'));
  expect(await gateway.call('PUT', path, reminder('xx'))).toMatchObject(refusal('the limit is 2097152'));
  expect((await gateway.call('PUT', path, reminder('y'))).status).toBe(200);
});

test('a queue that was stored beyond its 16 MiB opens whole, takes no more, and is canceled with its pane', async ({
  gateway,
  onTestFinished,
}) => {
  const home = `${gateway.home}/earlier`;
  const earlier = await startGateway({ home });
  const pane = await pausedAgent(earlier);
  for (let count = 0; count < 17; count++) await pane.enqueue('short');
  const prompt = 'x'.repeat(MIB);
  const lengthen = "UPDATE records SET body = json_set(body, '$.prompt', ?) WHERE collection = 'requests'";
  earlier.core.store.database.prepare(lengthen).run(prompt);
  await earlier.stop();

  const later = await startGateway({ home });
  onTestFinished(later.stop);
  const agent = later.attach(pane);
  const { requests } = await agent.requests();
  expect(requests.map((request) => request.prompt === prompt)).toEqual(Array(17).fill(true));
  const add = () => later.call('POST', '/v1/requests', { kind: 'submit_prompt', payload: { prompt: 'hi' } });
  const edit = (index: number, text: string) =>
    later.call('PATCH', `/v1/requests/${requests[index].request_id}`, { prompt: text });
  expect(await add()).toMatchObject(refusal('the limit is 16777216'));
  expect((await edit(0, 'a')).status).toBe(200);
  expect(await edit(0, 'aa')).toMatchObject(refusal('the limit is 16777216'));
  await edit(1, 'b');
  expect((await add()).status).toBe(200);
  await agent.close();
  expect(agent.events().filter(({ state }) => state === 'canceled')).toHaveLength(18);
  expect(later.core.store.database.prepare("SELECT 1 FROM records WHERE collection = 'requests'").all()).toEqual([]);
});

test('a tool call of over 64 MiB waits on hold like any other', { timeout: 60_000 }, async ({ gateway, agent }) => {
  await agent.hook('UserPromptSubmit', { prompt: 'Write it' });
  const pane = gateway.core.agents.get(agent.id);
  const caller = { role: 'operator', name: 'gateway' } as const;
  pane.setHold(true, caller);
  const tool_input = { content: 'x'.repeat(65 * MIB), file_path: 'big.txt' };
  let reply: object | undefined;
  const replied = agent.hook('PreToolUse', { tool_input, tool_name: 'Write', tool_use_id: 'call' }).then((body) => {
    reply = body;
  });
  await until(() => pane.view().hold?.state === 'call_waits', 50_000);
  expect([JSON.stringify(pane.view().hold).includes('Write: big.txt'), reply]).toEqual([true, undefined]);
  pane.setHold(false, caller);
  await replied;
  expect(reply).toEqual({});
});

test('the card of a very large edit says that it is cut, and can be answered', async ({ gateway, agent }) => {
  const tool_input = { file_path: `${gateway.cwd}/big.txt`, content: 'a line\n'.repeat(100_000) };
  const reply = agent.hook('PermissionRequest', { tool_name: 'Write', tool_input });
  const decision = await agent.decision();
  expect(decision.warnings).toEqual([expect.stringContaining('too large to show in full')]);
  await agent.answer(decision, 'allow');
  expect(await reply).toMatchObject({ hookSpecificOutput: { decision: { behavior: 'allow' } } });
});

test('a plan that was cut is never given back to its agent', async ({ agent }) => {
  const tool_input = { plan: 'A step.\n'.repeat(100_000) };
  const reply = agent.hook('PermissionRequest', { tool_name: 'ExitPlanMode', tool_input });
  const decision = await agent.decision();
  expect((await agent.answer(decision, 'allow')).status).toBe(409);
  await agent.answer(decision, 'deny');
  expect(await reply).toMatchObject({ hookSpecificOutput: { decision: { behavior: 'deny' } } });
});

test('a pane that closes by itself while nothing can be saved loses its record later', async ({ gateway }) => {
  const { id } = await pausedAgent(gateway);
  const { database } = gateway.core.store;
  const isStored = () => database.prepare("SELECT 1 FROM records WHERE collection = 'panes'").get() !== undefined;
  database.exec('PRAGMA query_only = true');
  await gateway.core.agents.close(id);
  expect(isStored()).toBe(true);
  database.exec('PRAGMA query_only = false');
  await until(() => !isStored());
});
