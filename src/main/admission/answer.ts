/** Carries the user's answer to the agent: through the hook that waits for it, or else by keys, to that dialog alone. */
import { Refusal } from '../../shared/refusal.ts';
import { optionsOf, type PendingDecision } from '../decisions/decisions.ts';
import type { Choice } from '../providers/reading.ts';
import type { Caller } from '../rights/caller.ts';
import { askAgainAt, echoedAt, isUpToDate, KEY_DEADLINE_MS, untilRead } from './guard.ts';
import type { AutomaticWrite, Target } from './target.ts';

/**
 * An agent may ignore keys in a dialog's first 200 ms, and the decision would close unanswered. Every agent gets the
 * wait, since any may take this up, and nobody reads a card faster.
 */
const NEW_DIALOG_MS = 400;
/** How long a dialog gets to go once it has been answered. */
const EFFECT_MS = 5000;

export function staleDecision(id: string): Refusal {
  return new Refusal('not_found', `The decision ${id} is no longer pending.`);
}

export async function answer(
  target: Target,
  write: AutomaticWrite,
  decisionId: string,
  optionId: string,
  caller: Caller,
): Promise<void> {
  const { lock, clock, decisions } = target;
  const press: AutomaticWrite = (keys) => target.foreground() !== null && isUpToDate(target) && write(keys);
  const decision = decisions.pending.find(({ id }) => id === decisionId);
  if (!decision) throw staleDecision(decisionId);
  const offered = optionsOf(decision).map(({ id }) => id);
  if (!offered.includes(optionId)) {
    const hint = offered.length > 0 ? `Choose from: ${offered.join(', ')}.` : 'Answer it in the terminal.';
    throw new Refusal('invalid_request', `This decision has no option "${optionId}". ${hint}`);
  }

  const since = clock.now();
  const given = await lock.until<Pick<Choice, 'confirm'>>(since + KEY_DEADLINE_MS, (now, wakeAt) => {
    if (!decisions.pending.includes(decision)) throw staleDecision(decision.id);
    // An answer may just have been given, here or in the terminal, and the next dialog must not get this one.
    const earlier = (decision.answerReadAt ?? -Infinity) + EFFECT_MS;
    const keysAt = Math.max(echoedAt(target), decisions.shownAt + NEW_DIALOG_MS, earlier);
    if (!decision.waitingHook && now < keysAt) return wakeAt(keysAt);
    const way = decision.waitingHook ? {} : pressChoice(target, press, decision, optionId);
    if (!way) return wakeAt(askAgainAt(since, now));
    void noteWhenRead(target, decision);
    decisions.answer(decision, { by: caller.name, optionId, at: now });
    return way;
  });
  if (!given) {
    throw new Refusal('conflict', 'Its dialog is not on screen, or is not taking keys. Nothing was answered.');
  }
  target.refresh();
  if (given.confirm) await confirm(target, press, given.confirm, optionId, caller);
  const taken = await lock.until(clock.now() + EFFECT_MS, () => !decisions.awaitsEffect(since) || undefined);
  if (!taken)
    throw new Refusal('conflict', 'The answer was given, but its dialog is still open. Look at the terminal.');
}

/**
 * Notes when the agent got the answer. The kernel says when a key has been read. For a hook's reply, only a repaint
 * shows that the agent was awake.
 */
async function noteWhenRead(target: Target, decision: PendingDecision): Promise<void> {
  const { lock, clock, decisions, frames } = target;
  const isOver = (): boolean => !decisions.pending.includes(decision);
  decision.answerReadAt = Infinity;
  if (decision.waitingHook) await lock.until(Infinity, () => target.frames > frames || isOver() || undefined);
  else await untilRead(target, isOver);
  decision.answerReadAt = clock.now();
}

function pressChoice(
  target: Target,
  press: AutomaticWrite,
  decision: PendingDecision,
  optionId: string,
): Choice | undefined {
  const { dialog } = target.tracker.reading;
  if (target.decisions.onScreen !== decision || !dialog?.armed) return undefined;
  const choice = dialog.choices.find(({ id }) => id === optionId);
  return choice && press(choice.keys) ? choice : undefined;
}

/** Some agents follow a choice with a page that asks to submit it. That page is part of the same answer. */
async function confirm(
  target: Target,
  press: AutomaticWrite,
  page: NonNullable<Choice['confirm']>,
  optionId: string,
  caller: Caller,
): Promise<void> {
  const { lock, clock, tracker, decisions, keystrokes } = target;
  const since = clock.now();
  await lock.until(since + KEY_DEADLINE_MS, (now, wakeAt) => {
    if (target.keystrokes !== keystrokes || tracker.reading.composer) return false;
    if (tracker.reading.rule !== page.rule) return undefined;
    if (!press(page.keys)) return wakeAt(askAgainAt(since, now));
    if (decisions.onScreen) decisions.answer(decisions.onScreen, { by: caller.name, optionId, at: now });
    return true;
  });
  target.refresh();
}
