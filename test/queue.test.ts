import { expect } from 'vitest';
import { test } from './support/fixtures.ts';
import { pasted, type StandIn, startStandIn } from './support/stand-in.ts';

const TRUST_DIALOG = [
  '─'.repeat(80),
  ' Trust this folder?',
  '',
  ' /home/user/demo',
  '',
  ' ❯ No, exit',
  '   Yes',
  '',
  ' esc to cancel',
];

async function finishTurnOf(agent: StandIn, id: string, reply?: string) {
  await agent.request(id, 'running');
  await agent.finish(reply);
  return agent.request(id, 'completed');
}

test('prompts go one per turn, in order, and each gets the reply of its own turn', async ({ agent }) => {
  const [first, second] = [await agent.enqueue('one'), await agent.enqueue('two')];
  await agent.request(first, 'running');
  expect([(await agent.state()).queue_depth, agent.taken]).toEqual([1, ['one']]);

  expect((await finishTurnOf(agent, first, 'First reply.')).reply).toBe('First reply.');
  expect((await finishTurnOf(agent, second, 'Second reply.')).reply).toBe('Second reply.');
  expect(await agent.received()).toBe(`${pasted('one')}\r${pasted('two')}\r`);
});

test('a prompt queued under the folder-trust dialog waits for the user, and then goes whole, once', async ({
  agent,
}) => {
  agent.draw({ overlay: TRUST_DIALOG });
  expect((await agent.decision()).kind).toBe('trust');
  const id = await agent.enqueue('hello');
  expect((await agent.requests()).waiting_for).toMatch(/your decision/);
  expect(await agent.received()).toBe('');

  agent.draw({ overlay: null });
  await agent.request(id, 'running');
  expect(await agent.received()).toBe(`${pasted('hello')}\r`);
});

test('a permission between paste and Enter stays unanswered, and the queue resumes its own text after it', async ({
  agent,
}) => {
  agent.onPaste = async (text) => {
    await agent.ask('rm -rf build');
    agent.draw({ composer: text });
  };
  const id = await agent.enqueue('hello');
  await agent.request(id, 'parked');
  // A paste that has not been drawn soon after the answer counts as swallowed.
  await agent.shows('hello');
  expect(await agent.received()).toBe(pasted('hello'));

  await agent.answer(await agent.decision(), 'deny');
  await agent.request(id, 'running');
  expect(await agent.received()).toBe(`${pasted('hello')}\r`);
});

test('a paste that a dialog swallowed is sent again', async ({ agent }) => {
  const echo = agent.onPaste;
  agent.onPaste = () => agent.ask('make');
  const id = await agent.enqueue('hello');
  await agent.request(id, 'parked');
  agent.onPaste = echo;
  await agent.answer(await agent.decision(), 'deny');

  await agent.request(id, 'running');
  expect(agent.taken).toEqual(['hello']);
});

test('a failed turn pauses the queue until it is resumed', async ({ agent, gateway }) => {
  const [first, second] = [await agent.enqueue('one'), await agent.enqueue('two')];
  await agent.request(first, 'running');
  await agent.hook('StopFailure', { error: 'rate_limit' });
  agent.draw({ working: false });
  await agent.ready();

  expect(await agent.requests()).toMatchObject({
    paused: 'The agent hit a usage limit.',
    requests: [{ state: 'failed' }, { state: 'accepted' }],
  });
  await gateway.call('PATCH', `${agent.base}/requests`, { paused: false });
  await agent.request(second, 'running');
});

test('the queue moves only when the sub-agents and then their parent have finished', async ({ agent }) => {
  const [first, second] = [await agent.enqueue('one'), await agent.enqueue('two')];
  await agent.request(first, 'running');
  const subagents = ['a', 'b', 'c'].map((agent_id) => ({ agent_id, agent_type: 'coder' }));
  for (const subagent of subagents) await agent.hook('SubagentStart', subagent);
  await agent.finish('Started them.', { background_tasks: subagents });
  await agent.ready();
  expect(agent.taken).toEqual(['one']);

  await agent.hook('UserPromptSubmit', { prompt: '<task-notification>', prompt_id: 'report' });
  for (const subagent of subagents) await agent.hook('SubagentStop', subagent);
  await agent.finish('All three are done.', { prompt_id: 'report', background_tasks: [] });
  expect((await agent.request(first, 'completed')).reply).toBe('All three are done.');
  await agent.request(second, 'running');
});

test('waiting requests can be edited, moved, paused and canceled', async ({ agent, gateway }) => {
  await agent.prompt('busy');
  const [a, b, c, d] = [
    await agent.enqueue('a'),
    await agent.enqueue('b'),
    await agent.enqueue('c'),
    await agent.enqueue('d'),
  ];
  const path = (id: string) => `${agent.base}/requests/${id}`;
  await gateway.call('PATCH', path(d), { position: 0, prompt: 'd, edited' });
  await gateway.call('PATCH', path(a), { paused: true });
  await gateway.call('DELETE', path(b));
  expect((await gateway.call('DELETE', path(c), undefined, agent.token)).status).toBe(403);
  await agent.finish();

  await finishTurnOf(agent, d);
  await finishTurnOf(agent, c);
  expect([agent.taken, (await agent.state()).queue_depth]).toEqual([['busy', 'd, edited', 'c'], 1]);
});

test('an interrupt waits while a decision is pending', async ({ agent, gateway }) => {
  await agent.prompt('busy');
  const { decision } = await agent.ask('make');
  const { request_id } = (await gateway.call('POST', `${agent.base}/requests`, { kind: 'interrupt' })).body;
  expect(await agent.received()).toBe(`${pasted('busy')}\r`);

  agent.onKey = () => {};
  await agent.answer(decision, 'allow');
  await agent.until(() => agent.events().some(({ kind }) => kind === 'control_keys_sent'));
  await agent.request(request_id, 'submitting');
  agent.draw({ working: false });
  await agent.request(request_id, 'completed');
  expect(await agent.received()).toBe(`${pasted('busy')}\r\x1b`);
});

test("another agent's prompt says whose it is", async ({ agent, gateway }) => {
  const other = await startStandIn(gateway, { name: 'reviewer' });
  const request = { kind: 'submit_prompt', payload: { prompt: '!approve it' } };
  await agent.request(
    (await gateway.call('POST', `${agent.base}/requests`, request, other.token)).body.request_id,
    'running',
  );

  expect(agent.taken).toEqual(['[From the agent reviewer] !approve it']);
});

test('what could never be sent is not accepted', async ({ agent, gateway }) => {
  const { status, body } = await gateway.call('POST', '/v1/requests', {
    kind: 'submit_prompt',
    payload: { prompt: 'a\x03' },
  });

  expect([status, body.detail.detail]).toEqual([422, expect.stringContaining('Ctrl+C')]);
  expect((await agent.requests()).requests).toEqual([]);
});

test('a queue behind somebody’s parked prompt says so', async ({ agent }) => {
  agent.onPaste = async (text) => {
    await agent.ask('make');
    agent.draw({ composer: text });
  };
  await agent.prompt('hello');
  await agent.enqueue('next');
  await agent.answer(await agent.decision(), 'deny');
  await agent.until(async () => /parked prompt is in the way/.test((await agent.requests()).waiting_for));
});
