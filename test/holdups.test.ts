/** Work that cannot go on without the user says why, and the way out that it names works. */
import { expect } from 'vitest';
import { needsUser } from '../src/shared/attention.ts';
import { test } from './support/fixtures.ts';
import type { Gateway } from './support/gateway.ts';
import type { StandIn } from './support/stand-in.ts';

async function holdup(gateway: Gateway, agent: StandIn) {
  await agent.until(() => needsUser(gateway.core.agents.get(agent.id).view()));
  return (await agent.requests()).needs_user;
}

test('a screen that no rule knows holds a queued prompt up', async ({ gateway, agent }) => {
  agent.draw({ overlay: ['You have reached your limit', '> Wait', '  Upgrade'] });
  await agent.shows('Upgrade');
  const id = await agent.enqueue('hello');
  expect(await holdup(gateway, agent)).toContain('Answer or close it');

  agent.draw({ overlay: null });
  await agent.request(id, 'running');
  expect((await agent.requests()).needs_user).toBeNull();
});

test('a screen that no rule knows holds a running turn up', async ({ gateway, agent }) => {
  await agent.prompt('hello');
  agent.draw({ overlay: ['The server asks for your name:'] });
  expect(await holdup(gateway, agent)).toContain('Answer or close it');
});

test('a forgotten draft holds a queued prompt up', async ({ gateway, agent }) => {
  await agent.type('half a thought');
  await agent.shows('half a thought');
  const id = await agent.enqueue('hello');
  expect(await holdup(gateway, agent)).toContain('Send or clear it');

  await agent.type('\x15');
  await agent.request(id, 'running');
});

test('a turn whose end was never reported holds a queued prompt up, until it is interrupted', async ({
  gateway,
  agent,
}) => {
  await agent.hook('UserPromptSubmit', { prompt: 'typed by hand', prompt_id: 'silent' });
  const id = await agent.enqueue('hello');
  expect(await holdup(gateway, agent)).toContain('Interrupt the turn');

  agent.onKey = () => {};
  await gateway.call('POST', `${agent.base}/requests`, { kind: 'interrupt' });
  await agent.until(async () => (await agent.requests()).paused === 'The turn was interrupted.');
  await gateway.call('PATCH', `${agent.base}/requests`, { paused: false });
  await agent.request(id, 'running');
});

test('an agent that has exited holds a queued prompt up', async ({ gateway, agent }) => {
  agent.socket.end();
  await agent.until(() => agent.events().some(({ kind }) => kind === 'agent_exited'));
  await agent.enqueue('hello');
  expect(await holdup(gateway, agent)).toContain('Start it again');
});

test('a frozen agent with unread input holds a queued prompt up, until it wakes', async ({ gateway, agent }) => {
  const { pid } = gateway.core.agents.get(agent.id).view();
  agent.onKey = () => {};
  process.kill(pid, 'SIGSTOP');
  await agent.type('x');
  const id = await agent.enqueue('hello');
  const reason = await holdup(gateway, agent).finally(() => process.kill(pid, 'SIGCONT'));
  expect(reason).toMatch(/The prompt cannot go in.*not read/);
  await agent.request(id, 'running');
});

test('an open call holds an interrupt up, which then spares the next turn', async ({ gateway, agent }) => {
  await agent.prompt('first');
  await agent.hook('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'make' }, tool_use_id: 'make' });
  const { body } = await gateway.call('POST', `${agent.base}/requests`, { kind: 'interrupt' });
  expect(await holdup(gateway, agent)).toContain('Stop the agent in its terminal');

  // It is tried again every second, and a try between these two hooks would rightly stop the first turn.
  const pause = (paused: boolean) => gateway.call('PATCH', `${agent.base}/requests/${body.request_id}`, { paused });
  await agent.until(async () => (await pause(true)).status === 200);
  await agent.hook('Stop', { last_assistant_message: 'Done.' });
  await agent.hook('UserPromptSubmit', { prompt: 'other', prompt_id: 'later' });
  await pause(false);
  await agent.request(body.request_id, 'completed');
  expect(await agent.received()).toMatch(/\r$/);
});

test('an interrupt ends the wait for a sub-agent that never reports', async ({ gateway, agent }) => {
  await agent.request(await agent.enqueue('hello'), 'running');
  await agent.hook('SubagentStart', { agent_id: 'silent', agent_type: 'general' });
  await agent.finish('Started.', { background_tasks: [{}] });
  await agent.ready();
  const next = await agent.enqueue('next');
  await gateway.call('POST', `${agent.base}/requests`, { kind: 'interrupt' });
  await agent.request(next, 'running');
});
