/** An agent on hold runs nothing, however long the hold lasts. Its hooks' time-out is shortened, to be outwaited. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect } from 'vitest';
import { type AgentName, mainly, type SetUp } from './rig/homes.ts';
import { type Session, testWithSession } from './rig/session.ts';
import { send } from './rig/user.ts';

/** Our refusal then comes 3 s before the hook's own, of which a hook that counts in whole seconds can lose one. */
const TIMEOUT_SECONDS = 24;

/** With these, no dialog stands between a call's hook and its running. */
const UNASKED: Record<AgentName, string[]> = {
  claude: ['--allowedTools', 'Bash'],
  codex: ['--dangerously-bypass-approvals-and-sandbox'],
  copilot: ['--allow-all'],
  gemini: ['--yolo'],
  kimi: ['--auto'],
  opencode: ['--auto'],
  // A flag of the user's extension.
  pi: ['--unasked'],
  qwen: ['--yolo'],
};

const hold = ({ gateway, agent }: Session, held: boolean) => gateway.call('PUT', `${agent.base}/hold`, { held });
const holdOf = async ({ gateway }: Session) => (await gateway.call('GET', '/v1/agents')).body.agents[0].hold;

/** Has the agent try to add a line to the file, and gives the time at which that call was seen to wait. */
async function callOnHold(session: Session, file: string) {
  const { agent, model } = session;
  expect((await hold(session, true)).status).toBe(200);
  model.answerNext((dialect) => {
    const { name, input } = dialect.shell(`echo ran | tee -a ${file}`);
    // Codex rejects a call that asks to leave a sandbox which it does not have.
    const { sandbox_permissions: _, justification: __, ...plain } = input;
    return { calls: [{ name, input: plain }] };
  });
  await send(agent, `Add to ${file}.`);
  await agent.until(async () => (await holdOf(session)).state === 'call_waits');
  expect((await holdOf(session)).calls).toEqual([expect.stringContaining(`tee -a ${file}`)]);
  return performance.now();
}

describe.each(mainly('claude', 'copilot'))('%s', (name) => {
  const test = testWithSession(
    name,
    ({ command, env }): SetUp => ({
      command: [...command, ...UNASKED[name]],
      env: { ...env, INTERLOCK_HOOK_TIMEOUT_SECONDS: String(TIMEOUT_SECONDS) },
    }),
  );

  test('a call on hold runs once if released, and never if it times out', async ({ session, agent, model, made }) => {
    await callOnHold(session, 'interrupted');
    await agent.ready();
    expect(await holdOf(session)).toMatchObject({ state: 'timed_out' });
    expect((await agent.state()).last_turn.result).toBe('interrupted');

    // No automatic key goes in while the user types, so this time it is the hook's reply that stops the call.
    const since = await callOnHold(session, 'refused');
    await agent.until(async () => {
      // Backspace draws nothing. On a busy machine, an agent that has letters to draw falls ever further behind.
      await agent.type('\x7f');
      await sleep(50);
      return agent.events().some(({ kind }) => kind === 'control_keys_refused');
    });
    await agent.until(() => model.lastRequest.split('tee -a refused')[1]?.includes('put this session on hold'));
    await agent.until(async () => (await agent.state()).turn.phase === 'ready');
    expect((await agent.state()).last_turn.result).toBe('interrupted');
    // The point is that nothing happens when the hook would have timed out, and no event marks that moment.
    await sleep(since + TIMEOUT_SECONDS * 1000 + 500 - performance.now());

    await callOnHold(session, 'released');
    expect(made('released')).toBe(false);
    expect((await hold(session, false)).body).toEqual({ held: false, hold: null });
    await agent.ready();
    expect(readFileSync(join(session.gateway.cwd, 'released'), 'utf8')).toBe('ran\n');
    expect(['interrupted', 'refused'].filter(made)).toEqual([]);
  });
});
