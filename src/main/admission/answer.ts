/** Carries the user's answer to the agent: through the hook that waits for it, or else by keys, to that dialog alone. */

import type { AnswerRequest } from '../../shared/decisions.ts';
import { Refusal } from '../../shared/refusal.ts';
import { TRY_ZOOMING } from '../../shared/wording.ts';
import type { PendingDecision } from '../decisions/decisions.ts';
import { checkedAnswer, offerOf } from '../decisions/offer.ts';
import type { Answer, KeyStep } from '../providers/answer.ts';
import type { Caller } from '../rights/caller.ts';
import { askAgainAt, echoedAt, fenced, isUpToDate, KEY_DEADLINE_MS, untilRead } from './guard.ts';
import type { AutomaticWrite, Target } from './target.ts';

/**
 * An agent may ignore keys in a dialog's first 200 ms, and the decision would close unanswered. Every agent gets the
 * wait, since any may take this up, and nobody reads a card faster.
 */
const NEW_DIALOG_MS = 400;
/** How long a dialog gets to go once it has been answered. */
const EFFECT_MS = 5000;
/** An agent may restart once its folder is trusted, and its dialog counts as open until it is back. */
const TRUST_EFFECT_MS = 30_000;

export function staleDecision(id: string): Refusal {
  return new Refusal('not_found', `The decision ${id} is no longer pending.`);
}

/** Gives the answer's message if the dialog had no place for it, so that it is still to be sent as a prompt. */
export async function answer(
  target: Target,
  write: AutomaticWrite,
  decisionId: string,
  request: AnswerRequest,
  caller: Caller,
): Promise<string | null> {
  const decision = target.decisions.pending.find(({ id }) => id === decisionId);
  if (!decision) throw staleDecision(decisionId);
  return new Answering(target, write, decision, checkedAnswer(request, offerOf(decision)), caller).give();
}

class Answering {
  readonly #target: Target;
  readonly #write: AutomaticWrite;
  readonly #decision: PendingDecision;
  readonly #answer: Answer;
  readonly #caller: Caller;
  /** How many frames had been read when the last key went in. */
  #framesAtPress = -1;
  #unsaid: string | null = null;

  constructor(target: Target, write: AutomaticWrite, decision: PendingDecision, answer: Answer, caller: Caller) {
    this.#target = target;
    this.#write = write;
    this.#decision = decision;
    this.#answer = answer;
    this.#caller = caller;
  }

  async give(): Promise<string | null> {
    const target = this.#target;
    const { lock, clock, decisions } = target;
    const since = clock.now();
    const rest = await this.#begin(since);
    if (!rest)
      throw new Refusal(
        'conflict',
        `Its dialog is not on screen, or is not taking keys. Nothing was answered. ${TRY_ZOOMING}`,
      );
    target.refresh();
    if (rest.length > 0) await fenced(target, () => this.#finish(rest));
    const effectMs = this.#decision.dialog?.kind === 'trust' ? TRUST_EFFECT_MS : EFFECT_MS;
    const taken = await lock.until(clock.now() + effectMs, () => !decisions.awaitsEffect(since) || undefined);
    if (!taken)
      throw new Refusal('conflict', 'The answer was given, but its dialog is still open. Look at the terminal.');
    return this.#unsaid;
  }

  /** Answers through the hook, or takes the first step by keys. Gives the steps that are left. */
  #begin(since: number): Promise<KeyStep[] | undefined> {
    const [target, decision] = [this.#target, this.#decision];
    const { lock, decisions } = target;
    return lock.until(since + KEY_DEADLINE_MS, (now, wakeAt) => {
      if (!decisions.pending.includes(decision)) throw staleDecision(decision.id);
      if (decisions.beingAnswered) return undefined;
      if (decision.waitingHook?.(this.#answer)) {
        // The hook has carried any message, whatever an earlier try by keys had planned for it.
        this.#unsaid = null;
        this.#note(decision, { byHook: true });
        return [];
      }
      // An answer may just have been given, here or in the terminal, and the next dialog must not get this one.
      const earlier = (decision.answerReadAt ?? -Infinity) + EFFECT_MS;
      const keysAt = Math.max(echoedAt(target), decisions.shownAt + NEW_DIALOG_MS, earlier);
      if (now < keysAt) return wakeAt(keysAt);
      const [first, ...rest] = this.#steps();
      if (!first || !this.#take(first)) return wakeAt(askAgainAt(since, now));
      this.#advance(rest);
      return rest;
    });
  }

  /** The provider's own steps, or else the one key of the chosen option. None while another dialog shows. */
  #steps(): KeyStep[] {
    const { provider, tracker, decisions } = this.#target;
    const [{ dialog }, answer] = [tracker.reading, this.#answer];
    if (decisions.onScreen !== this.#decision || !dialog?.armed) return [];
    const choice = answer.kind === 'option' ? dialog.choices.find(({ id }) => id === answer.id) : undefined;
    const message = answer.kind === 'option' ? answer.message : null;
    this.#unsaid = choice?.messageGoesAsPrompt ? message : null;
    const own = provider.keySteps?.(answer, dialog, this.#decision.request?.ask ?? null);
    if (own || !choice || message !== this.#unsaid) return own ?? [];
    const { keys, confirm } = choice;
    const confirming: KeyStep[] = confirm
      ? [
          {
            keys: ({ rule }): string | undefined => (rule === confirm.rule ? confirm.keys : undefined),
            isOptional: true,
          },
        ]
      : [];
    return [{ keys: (): string => keys }, ...confirming];
  }

  /** Stops as soon as the user types, or the dialog has gone or given way to another request's. */
  async #finish(steps: KeyStep[]): Promise<void> {
    const target = this.#target;
    const { lock, clock, tracker, decisions, keystrokes } = target;
    try {
      for (const [index, step] of steps.entries()) {
        const since = clock.now();
        let settledAt = Infinity;
        const taken = await lock.until(since + KEY_DEADLINE_MS, (now, wakeAt) => {
          if (target.keystrokes !== keystrokes || (tracker.reading.composer && !tracker.reading.dialog)) return false;
          if (decisions.onScreen?.request && decisions.onScreen !== this.#decision) return false;
          if (step.settleMs && step.keys(tracker.reading, target.frame.lines)) {
            settledAt = Math.min(settledAt, now + step.settleMs);
            if (now < settledAt) return wakeAt(settledAt);
          }
          if (target.frames === this.#framesAtPress || !this.#take(step)) return wakeAt(askAgainAt(since, now));
          this.#advance(steps.slice(index + 1));
          return true;
        });
        if (taken) continue;
        if (steps.slice(index).every(({ isOptional }) => isOptional)) return;
        throw new Refusal('conflict', 'Only part of the answer went in. Look at the terminal, and finish it there.');
      }
    } finally {
      if (decisions.beingAnswered === this.#decision) decisions.beingAnswered = null;
    }
  }

  /** Says whether the step is done. */
  #take(step: KeyStep): boolean {
    const target = this.#target;
    if (target.foreground() === null || !isUpToDate(target)) return false;
    const keys = step.keys(target.tracker.reading, target.frame.lines);
    if (keys === undefined || (keys !== '' && !this.#write(keys))) return false;
    if (keys !== '') this.#framesAtPress = target.frames;
    return true;
  }

  /** The answer counts as given once no step is left that it needs. A page that only confirms it is part of it. */
  #advance(rest: readonly KeyStep[]): void {
    const { decisions } = this.#target;
    const isComplete = rest.every(({ isOptional }) => isOptional);
    decisions.beingAnswered = isComplete ? null : this.#decision;
    if (isComplete && decisions.onScreen) this.#note(decisions.onScreen, { byHook: false });
  }

  #note(decision: PendingDecision, way: { byHook: boolean }): void {
    const { decisions, clock } = this.#target;
    const optionId = this.#answer.kind === 'option' ? this.#answer.id : null;
    void noteWhenRead(this.#target, decision, way);
    decisions.answer(decision, { by: this.#caller.name, optionId, at: clock.now() }, way);
  }
}

/**
 * Notes when the agent got the answer. The kernel says when a key has been read. For a hook's reply, only a repaint
 * shows that the agent was awake.
 */
async function noteWhenRead(target: Target, decision: PendingDecision, { byHook }: { byHook: boolean }): Promise<void> {
  const { lock, clock, decisions, frames } = target;
  const isOver = (): boolean => !decisions.pending.includes(decision);
  decision.answerReadAt = Infinity;
  if (byHook) await lock.until(Infinity, () => target.frames > frames || isOver() || undefined);
  else await untilRead(target, isOver);
  decision.answerReadAt = clock.now();
}
