/** Finished work is forgotten in the end, but never at the moment that it finishes. */
import { expect } from 'vitest';
import { Records } from '../src/main/orchestration/tasks/records.ts';
import { GATEWAY } from '../src/main/rights/caller.ts';
import { test } from './support/fixtures.ts';
import { until } from './support/gateway.ts';

/** A pane with no process, whose queue holds whatever it is given. */
async function pausedAgent(gateway) {
  const agent = await gateway.launch({ profile: 'claude', command: ['true'], headless: true });
  await gateway.call('PATCH', '/v1/requests', { paused: true });
  return agent;
}

test('a request that outlasts a hundred later ones can still be read', async ({ gateway }) => {
  const queue = gateway.core.queues.of((await pausedAgent(gateway)).id);
  const add = () => queue.add({ kind: 'submit_prompt', prompt: 'hi', source: 'queue', caller: GATEWAY }).id;
  const first = add();
  for (let count = 0; count < 100; count++) queue.cancel(add(), GATEWAY);
  queue.cancel(first, GATEWAY);
  queue.edit(add(), { paused: true }, GATEWAY);
  expect([queue.get(first).state, queue.requests.length]).toEqual(['canceled', 101]);
});

test('a run that outlasts fifty later ones can still be read', async ({ gateway }) => {
  await pausedAgent(gateway);
  const { operate } = gateway;
  const start = async () => (await operate('recipes.run', { name: 'ask-all', inputs: { question: 'Why?' } })).id;
  const cancel = (id: string) => operate('runs.cancel', { id });
  const first = await start();
  for (let count = 0; count < 50; count++) await cancel(await start());
  expect([(await cancel(first)).state, (await operate('runs.list')).runs.length]).toEqual(['canceled', 50]);
});

test('a task that outlasts two hundred later ones can still be read', async ({ gateway }) => {
  const records = new Records(gateway.core.store, () => {});
  const add = () => records.add({ objective: 'Tidy up', agent: {} }, gateway.cwd, GATEWAY).id;
  const cancel = (id: string) => records.update(id, { state: 'canceled' });
  const first = add();
  const later = Array.from({ length: 200 }, () => cancel(add()));
  await until(() => Date.now() > Date.parse(later[0].updated_at));
  cancel(first);
  add();
  expect([records.get(first).state, records.all.length]).toEqual(['canceled', 201]);
});
