/** No prompt goes twice, or to the wrong agent. */
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { SET_UP } from './rig/homes.ts';
import { START_MS, startSession, testWithSession } from './rig/session.ts';

describe.each(['claude', 'codex'] as const)('%s', (name) => {
  const test = testWithSession(name);

  test('hears a queued prompt once when the user sends it between our paste and our Enter', async ({
    session,
    agent,
    model,
  }) => {
    const { settings } = session.gateway.core;
    settings.set('timings', { ...settings.current.timings, submit_delay_ms: 2000 });
    const id = await agent.enqueue('Sent by hand.');
    await agent.shows('Sent by hand.');
    await agent.type('\r');
    await agent.request(id, 'taken_over');
    settings.set('timings', { ...settings.current.timings, submit_delay_ms: 0 });

    await agent.request(await agent.enqueue('The next one.'), 'completed');
    expect(model.timesHeard('Sent by hand.')).toBe(1);
  });

  test('hears a parked prompt once when send-keys sends it', async ({ session, agent, model }) => {
    const { settings } = session.gateway.core;
    settings.set('timings', { ...settings.current.timings, submit_delay_ms: 2000 });
    const id = await agent.enqueue('Sent by keys.');
    await agent.shows('Sent by keys.');
    // End moves nothing, but any key of the user's parks the prompt.
    await agent.type('\x05');
    await agent.request(id, 'parked');
    settings.set('timings', { ...settings.current.timings, submit_delay_ms: 0 });
    await session.gateway.call('POST', `${agent.base}/control/send-keys`, { sequence: '<[Enter]>' });
    await agent.request(id, 'taken_over');

    await agent.request(await agent.enqueue('The one after.'), 'completed');
    expect(model.timesHeard('Sent by keys.')).toBe(1);
  });

  if (name !== 'codex') return;
  test('hears a long queued prompt once after it was frozen for 11 s', async ({ session, agent, model }) => {
    const { pid } = session.gateway.core.agents.get(agent.id).terminal;
    process.kill(-pid, 'SIGSTOP');
    const id = await agent.enqueue(Array.from({ length: 41 }, (_, line) => `Frozen line ${line}.`).join('\n'));
    const { stable_for_seconds: before } = (await agent.state()).stability;
    await agent.until(async () => (await agent.state()).stability.stable_for_seconds > before + 11);
    process.kill(-pid, 'SIGCONT');

    await agent.request(id, 'completed');
    expect(model.timesHeard('Frozen line 40.')).toBe(1);
  });
});

test('what was queued for Claude Code in one folder pauses when Codex takes the pane in another', async () => {
  const { agent: launched, gateway, model, spec, stop } = await startSession('claude');
  onTestFinished(stop);
  await launched.close();
  const other = join(gateway.home, 'other');
  mkdirSync(other);
  const codex = SET_UP.codex({ home: gateway.home, cwd: other, modelUrl: model.url });
  const pane = await gateway.launch({
    command: ['bash', '--norc'],
    env: { ...spec.env, ...codex.env, PS1: 'ready> ' },
  });
  await pane.shows('ready>');
  await pane.type(`${spec.command.join(' ')}\r`);
  await pane.ready(START_MS);

  await pane.type('/exit');
  await pane.shows('/exit');
  const id = await pane.enqueue('Meant for Claude.');
  const reminder = { mode: 'one_off', title: 'CI', prompt: 'Remind Claude.', start_after_seconds: 5 };
  await gateway.call('POST', `${pane.base}/reminders`, { reminders: [reminder] });
  await pane.type('\r');
  await pane.until(() => pane.events().some(({ kind }) => kind === 'agent_left'));
  await pane.type(`cd ${other}; codex\r`);
  await pane.ready(START_MS);
  await pane.until(async () => (await pane.requests()).requests.length === 2);

  expect(await pane.requests()).toMatchObject({
    paused: expect.stringContaining(
      `queued for Claude Code in ${gateway.cwd}, and the pane now runs Codex in ${other}`,
    ),
    requests: [{ state: 'accepted' }, { state: 'accepted' }],
  });
  expect(model.heard).toEqual([]);
  await gateway.call('PATCH', `${pane.base}/requests`, { paused: false });
  await pane.request(id, 'completed');
  await pane.until(() => model.timesHeard('Remind Claude.') === 1);
});
