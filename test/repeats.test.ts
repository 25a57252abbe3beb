/** A caller that never got its reply sends the same request again, under the same `client_request_id`. */
import { expect } from 'vitest';
import { cliOf } from './support/cli.ts';
import { test } from './support/fixtures.ts';
import { pasted, startStandIn } from './support/stand-in.ts';

const ID = { client_request_id: 'one' };

test('a prompt goes once, whether the repeat overlaps it or follows it', async ({ agent }) => {
  const send = (text = 'hello') => agent.prompt(text, 'always', ID);
  const replies = [...(await Promise.all([send(), send()])), await send()];

  expect(replies).toEqual(Array(3).fill(replies[0]));
  expect(replies[0].body.submission.state).toBe('confirmed');
  expect((await send('other')).body.detail).toMatchObject({ error_code: 'conflict' });
  expect(agent.taken).toEqual(['hello']);
});

test('a prompt that was refused before its paste may be tried again', async ({ agent }) => {
  await agent.prompt('first');
  expect((await agent.prompt('hello', 'ready_only', ID)).status).toBe(409);
  await agent.finish();
  await agent.ready();
  expect((await agent.prompt('hello', 'ready_only', ID)).status).toBe(200);
  expect(agent.taken).toEqual(['first', 'hello']);
});

test('a prompt that the user took over is not pasted again', async ({ agent }) => {
  agent.onPaste = async (text) => {
    agent.composer = text;
    await agent.type('\r');
  };
  await agent.prompt('hello', 'always', ID);
  await agent.until(async () => (await agent.state()).parked_submission === null);

  expect((await agent.prompt('hello', 'always', ID)).body.detail.detail).toContain('You took over');
  expect(await agent.received()).toBe(`${pasted('hello')}\r`);
});

test('a queued request is made once for each caller, and an edit does not make it another', async ({
  gateway,
  agent,
}) => {
  const other = await startStandIn(gateway);
  await gateway.call('PATCH', `${agent.base}/requests`, { paused: true });
  const enqueue = (prompt: string, token?: string) =>
    gateway.call('POST', `${agent.base}/requests`, { kind: 'submit_prompt', payload: { prompt }, ...ID }, token);
  const { request_id } = (await enqueue('hello')).body;
  await gateway.call('PATCH', `${agent.base}/requests/${request_id}`, { prompt: 'edited' });

  const again = cliOf(gateway)('send', agent.name, 'hello', '--queue', '--request-id', 'one', '--json');
  expect((await again.json()).request_id).toBe(request_id);
  expect((await enqueue('other')).status).toBe(409);
  expect((await enqueue('hello', other.token)).body).toMatchObject({ queue_depth: 2 });
});
