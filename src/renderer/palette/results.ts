/** What became of a prompt, or would, in plain words. */
import type { SubmissionState, Verdict } from '../../shared/prompts.ts';
import { Refusal } from '../../shared/refusal.ts';
import { STOPPED_BECAUSE } from '../../shared/wording.ts';
import { messageOf } from '../app/bridge.ts';

export function describeSubmission(state: SubmissionState, agent: string): string {
  return {
    confirmed: `Sent to ${agent}.`,
    unconfirmed: `Enter was pressed, but ${agent} has not shown that it took the prompt. Look before you send it again.`,
    parked: `The prompt is still parked in ${agent}.`,
    discarded: `Cleared the prompt from ${agent}.`,
    taken_over: `You took over the prompt in ${agent}.`,
  }[state];
}

export function describeFailure(error: unknown, agent: string): string {
  if (error instanceof Refusal && error.details.paste_delivered && error.details.reason) {
    const because = STOPPED_BECAUSE[error.details.reason];
    return `Pasted into ${agent}, but Enter was not pressed because ${because}. Resume or discard it in the pane.`;
  }
  return `Not sent. ${messageOf(error)}`;
}

export function describeVerdict({ outcome, reasons }: Verdict): string {
  return {
    send: 'Would be sent now.',
    queue_in_agent: 'Would wait in the agent’s own queue.',
    refuse: `Would be refused. ${reasons[0]?.explanation}`,
  }[outcome];
}
