/** Carries the user's answer to the agent: through the hook that waits for it, or else by keys, to that dialog alone. */
import { Refusal } from '../../shared/refusal.ts';
import type { Pending } from '../decisions/decisions.ts';
import { optionsOf } from '../decisions/describe.ts';
import type { Choice } from '../providers/reading.ts';
import type { Caller } from './caller.ts';
import { echoedAt, KEY_DEADLINE_MS } from './guard.ts';
import type { Target } from './target.ts';

/**
 * An agent may ignore keys in a dialog's first 200 ms, and the decision would close unanswered. Every agent gets the
 * wait, since any may take this up, and nobody reads a card faster.
 */
const NEW_DIALOG_MS = 400;

export function staleDecision(id: string): Refusal {
  return new Refusal('not_found', `The decision ${id} is no longer pending.`);
}

export async function answer(target: Target, decision: Pending, optionId: string, caller: Caller): Promise<void> {
  const { lock, clock, decisions } = target;
  const offered = optionsOf(decision).map(({ id }) => id);
  if (!offered.includes(optionId)) {
    const hint = offered.length > 0 ? `Choose from: ${offered.join(', ')}.` : 'Answer it in the terminal.';
    throw new Refusal('invalid_request', `This decision has no option "${optionId}". ${hint}`);
  }

  const answered = await lock.until<Pick<Choice, 'confirm'>>(clock.now() + KEY_DEADLINE_MS, (now, wakeAt) => {
    if (!decisions.pending.includes(decision)) throw staleDecision(decision.id);
    // The user may just have answered in the terminal, and the next dialog must not get this answer.
    const keysAt = Math.max(echoedAt(target), decisions.shownAt + NEW_DIALOG_MS);
    if (!decision.waiter && now < keysAt) return wakeAt(keysAt);
    const way = decision.waiter ? {} : pressChoice(target, decision, optionId);
    if (way) decisions.close(decision, caller.name, optionId, now);
    return way;
  });
  if (!answered) {
    throw new Refusal('conflict', 'Its dialog is not on screen, or is not taking keys. Nothing was answered.');
  }
  target.refresh();
  if (answered.confirm) await confirm(target, answered.confirm, optionId, caller);
}

function pressChoice(target: Target, decision: Pending, optionId: string): Choice | undefined {
  const { dialog } = target.tracker.reading;
  if (target.decisions.onScreen !== decision || !dialog?.armed) return undefined;
  const choice = dialog.choices.find(({ id }) => id === optionId);
  return choice && press(target, choice.keys) ? choice : undefined;
}

/** Some agents follow a choice with a page that asks to submit it. That page is part of the same answer. */
async function confirm(
  target: Target,
  page: NonNullable<Choice['confirm']>,
  optionId: string,
  caller: Caller,
): Promise<void> {
  const { lock, clock, tracker, decisions, keystrokes } = target;
  await lock.until(clock.now() + KEY_DEADLINE_MS, (now) => {
    if (target.keystrokes !== keystrokes || tracker.reading.composer) return false;
    if (tracker.reading.rule !== page.rule || !press(target, page.keys)) return undefined;
    if (decisions.onScreen) decisions.close(decisions.onScreen, caller.name, optionId, now);
    return true;
  });
  target.refresh();
}

function press(target: Target, keys: string): boolean {
  return target.settled && target.foreground() !== null && target.writer.sendNow(keys);
}
