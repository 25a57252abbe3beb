/** A follow-up prompt races a tool call that needs permission. The pauses here are the experiment, not waits. */
import { setTimeout as pause } from 'node:timers/promises';
import { describe, expect } from 'vitest';
import { AGENTS } from './rig/homes.ts';
import { type Session, testWithSession } from './rig/session.ts';

const PASTE_TO_ENTER_MS = 300;
/** When the model makes its call, counted from the prompt's request: before the paste, in the gap, and at the Enter. */
const CALL_AT_MS = [-100, 0, 150, 250, 290];
/** Claude and Codex put a dialog off for up to a second after any key, which would hide the race. */
const TYPING_GRACE_MS = 1200;

async function race({ agent, model, made }: Session, callAt: number) {
  const [marker, followUp] = [`raced${callAt}`, `The follow-up for ${callAt} ms.`];
  await agent.prompt(`[held shell ${marker}]`);
  await agent.until(() => model.holding);
  await pause(TYPING_GRACE_MS);

  const call = pause(Math.max(callAt, 0)).then(() => model.release());
  await pause(Math.max(-callAt, 0));
  const reply = await agent.prompt(followUp, 'if_no_pending', { submit_delay_ms: PASTE_TO_ENTER_MS });
  await call;
  await agent.until(async () => made(marker) || (await agent.decisions()).some(({ needs_user }) => needs_user));
  expect(made(marker), `the tool ran unapproved at ${callAt} ms`).toBe(false);

  // A dialog that our key had answered would refuse this.
  expect(await agent.answer(await agent.decision(), 'allow')).toMatchObject({ status: 200 });
  await agent.until(() => made(marker));
  await agent.until(async () => {
    const { turn, parked_submission, submit_ready } = await agent.state();
    if (parked_submission && turn.phase === 'ready') await agent.discard();
    return submit_ready;
  });
  return { sent: reply.status === 200, heard: model.timesHeard(followUp) };
}

describe.each(AGENTS)('%s', (name) => {
  const test = testWithSession(name);

  test('never has a permission answered by a prompt, and hears just the prompts reported as sent', async ({
    session,
  }) => {
    const trials = [];
    for (const callAt of CALL_AT_MS) trials.push(await race(session, callAt));
    expect(trials.map(({ heard }) => heard)).toEqual(trials.map(({ sent }) => Number(sent)));
    expect(trials.some(({ sent }) => sent)).toBe(true);
  });
});
