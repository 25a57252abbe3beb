/** Words that the window, its notifications and the command line share. */
import type { SubmissionState } from './prompts.ts';
import { Refusal } from './refusal.ts';
import type { ParkReason, TrackedState } from './state.ts';

/** Why a submission stopped, as the end of a sentence that runs "... because". */
export const STOPPED_BECAUSE: Record<ParkReason, string> = {
  decision_pending: 'the agent asked for your decision',
  dialog: 'a dialog was open',
  draft: 'there was a draft in the input box',
  no_composer: 'the input box was not on screen',
  no_fence: 'the agent is at work with no hooks to hold its dialogs back',
  user_input: 'you were typing in the pane',
  paste_not_seen: 'the text could not be made out in the input box',
  deadline: 'no safe moment came in time',
  handed_back: 'the agent handed it back',
};

/** A small pane hides what Interlock has to see before it presses a key. */
export const TRY_ZOOMING = 'If the pane is small, zoom it and try again.';

export const KEY_ACTIONS = { send_keys: 'Keys', interrupt: 'Interrupt', discard: 'Discard' };

export function describeSubmission(state: SubmissionState, agent: string): string {
  return {
    confirmed: `Sent to ${agent}.`,
    unconfirmed: `Enter was pressed, but ${agent} has not shown that it took the prompt. Look before you send it again.`,
    parked: `The prompt is still parked in ${agent}.`,
    discarded: `Cleared the prompt from ${agent}.`,
    taken_over: `You took over the prompt in ${agent}.`,
  }[state];
}

export function describeFailedTurn({ result, source, error_class, detail }: TrackedState['last_turn']): string {
  if (source === 'restart') return 'The turn was cut short when the agent stopped.';
  if (result === 'interrupted') return 'The turn was interrupted.';
  if (result !== 'known_failure') return 'The turn stopped with no result.';
  if (error_class === 'prompt_refused') return `A hook refused the prompt${detail ? `: ${detail}` : '.'}`;
  return error_class === 'rate_limit'
    ? 'The agent hit a usage limit.'
    : `The turn failed (${error_class ?? 'unknown'}).`;
}

/** For a refusal with `enter_written`, where it would be false to say that Enter was not pressed. */
export function describeIgnoredEnter(agent: string): string {
  return `Enter was pressed, but ${agent} has not taken the prompt, and may yet. Look before you resume it or send it again.`;
}

export function describeFailure(error: unknown, agent: string): string {
  if (error instanceof Refusal && error.details.enter_written) return describeIgnoredEnter(agent);
  if (error instanceof Refusal && error.details.paste_delivered && error.details.reason) {
    const because = STOPPED_BECAUSE[error.details.reason];
    return `Pasted into ${agent}, but Enter was not pressed because ${because}. Resume or discard it in the pane.`;
  }
  return `Not sent. ${error instanceof Error ? error.message : String(error)}`;
}
