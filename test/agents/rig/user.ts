/** What a patient user does with an agent, in the terminal and on the cards. */
import { expect } from 'vitest';
import type { Agent } from '../../support/gateway.ts';

export const DOWN = '\x1b[B';
export const RIGHT = '\x1b[C';

/** opencode's options have no numbers, and only a colour marks the highlighted one. It starts on the first. */
const BUTTONS = 'Allow once   Allow always';
/** pi's have none either, and an arrow marks the highlighted one. */
const POINTED = ['→ Yes', '→ No'];

/** A dialog's row for the option with this number, while the highlight is on it. */
export const highlighted = (option: number) => new RegExp(`[❯›▶●] ${option}\\.|${BUTTONS}|${POINTED[option - 1]}`);

/**
 * Sends a prompt once the agent is ready. Background work may start a turn at any moment, so it tries again, which also
 * resumes a text that was parked. With no hooks, a dialog can cover the input box before Enter is seen to have worked.
 */
export function send(agent: Agent, prompt: string) {
  let isPasted = false;
  return agent.until(async () => {
    const { submit_ready, parked_submission, diagnostics } = await agent.state();
    if (!submit_ready && !(isPasted && parked_submission)) return false;
    const { status, body } = await agent.prompt(prompt);
    isPasted ||= body.detail?.details?.paste_delivered === true;
    return status === 200 || (!diagnostics.fenced && body.detail.details?.enter_written === true);
  });
}

/** A real agent can look ready and then draw again, which refuses a prompt unsent. This one is then sent again. */
export function promptOnceSettled(agent: Agent, prompt: string, rest = {}) {
  return agent.until(async () => {
    const reply = await agent.prompt(prompt, 'ready_only', rest);
    return reply.body.detail?.error_code !== 'not_ready' && reply;
  });
}

/** Sees a prompt admitted, and then confirmed. On a busy machine that can come after the reply, which is due in 5 s. */
export async function sendConfirmed(agent: Agent, prompt: string, policy?: 'if_no_pending' | 'always', rest = {}) {
  const reply = await (policy ? agent.prompt(prompt, policy, rest) : promptOnceSettled(agent, prompt, rest));
  expect(reply, prompt.slice(0, 200)).toMatchObject({ status: 200 });
  await agent.until(async () => (await agent.submission(reply.body.submission.id)).state === 'confirmed');
}

/** Presses a key once the screen is still, since a dialog may drop the keys of its first moments. */
export async function press(agent: Agent, key: string) {
  await agent.until(async () => (await agent.state()).stability.stable);
  await agent.type(key);
}

export async function allowInTerminal(agent: Agent) {
  await agent.shows(highlighted(1));
  const screen = await agent.screen();
  await press(agent, [BUTTONS, POINTED[0]].some((row) => screen.includes(row)) ? '\r' : '1');
}

export function decisionAbout(agent: Agent, about: string) {
  return agent.until(async () =>
    (await agent.decisions()).find(({ detail, needs_user }) => needs_user && detail.includes(about)),
  );
}

/** Answers the decision whose detail has this text, and gives that decision. */
export async function decide(agent: Agent, about: string, option: string) {
  const decision = await decisionAbout(agent, about);
  expect(await agent.answer(decision, option)).toMatchObject({ status: 200 });
  return decision;
}

/** Interrupts through the queue, and sees the turn end as interrupted. */
export async function interrupt(agent: Agent) {
  await agent.request(await agent.enqueueInterrupt(), 'completed');
  expect((await agent.state()).last_turn.result).toBe('interrupted');
}

export async function enterPlanMode(agent: Agent) {
  const footer = (await agent.screen()).trimEnd().split('\n').slice(-2).join();
  // One of the tips that take turns in Kimi's footer is "shift-tab to Plan mode".
  if (/(?<!shift-tab to )\bplan\b/i.test(footer)) return;
  // opencode has no such command. Its composer names the agent, which Tab changes.
  const [, persona] = /┃ {2}(\w+) · .*\n *╹/.exec(await agent.screen()) ?? [];
  if (persona === 'Plan') return;
  await (persona ? press(agent, '\t') : send(agent, '/plan'));
  await agent.ready();
}
