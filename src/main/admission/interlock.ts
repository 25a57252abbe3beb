/**
 * The interlock: check, fence, paste, see it arrive, Enter, confirm. A policy decides whether a submission starts;
 * none skips a step.
 */
import { Refusal } from '../../shared/refusal.ts';
import type { Keys } from '../providers/provider.ts';
import type { Reading } from '../providers/reading.ts';
import { FENCE_TAIL_MS, fenceBehindKey, fenced, type Guard, isReading, KEY_DEADLINE_MS } from './guard.ts';
import { PASTE_END, PASTE_START } from './hygiene.ts';
import { Keyboard } from './keys.ts';
import type { Step } from './lock.ts';
import { isUnreadableScreen, type Objection, PASTE_NOT_SEEN, unfenced } from './policy.ts';
import type { Prompt } from './prompt.ts';
import { Submission } from './submission.ts';
import type { Target } from './target.ts';

/** The caller hears within 5 s, with a little to spare for the reply itself. */
export const REPLY_DEADLINE_MS = 4900;
/** Text that is still in the composer this long after its Enter gets one more. */
const RETRY_AFTER_MS = 1500;
/** Most dialogs open this soon after their call. Even a harmless key waits for that: a dialog would park the text. */
const USUAL_DIALOG_MS = 1500;
/** The least time worth leaving for a paste to be read and drawn. */
const PASTE_ALLOWANCE_MS = 100;

export interface SubmitKey {
  readonly bytes: string;
  /** The key could choose nothing in a dialog, as long as our text is in the composer. */
  readonly isHarmless: boolean;
}

export function submitKeyOf(
  { submit, submitCommand = submit, harmless = [] }: Keys,
  isCommand: boolean,
  { composer }: Reading,
): SubmitKey {
  const bytes = isCommand ? submitCommand : (composer?.submitKey ?? submit);
  return { bytes, isHarmless: harmless.includes(bytes) };
}

export interface Attempt {
  readonly requestedAt: number;
  /** The least time from paste to Enter. */
  readonly delayMs: number;
  /** The key to submit with now, which can depend on the screen. */
  submitKey(): SubmitKey;
  /** What the policy and the first check have against the prompt now. */
  objections(): Objection[];
}

export class Interlock {
  readonly #target: Target;
  readonly #attempt: Attempt;
  readonly #guard: Guard;
  /** The time that a paste took to go in line by line, which no deadline counts. */
  #linesTookMs = 0;
  #pastedAt = -Infinity;
  #framesAtPaste = -1;
  #enteredAt = -Infinity;

  /** Step 1. Throws, with nothing written, unless the attempt may start. */
  constructor(guard: Guard, attempt: Attempt) {
    this.#target = guard.target;
    this.#attempt = attempt;
    this.#guard = guard;
    this.#guard.refuseIfAny(attempt.objections());
  }

  /** `pasted` is called as soon as the first byte is written. */
  async submit(prompt: Prompt, pasted: (submission: Submission) => void): Promise<Submission> {
    const submission = await fenced(this.#target, async () => {
      const begun = await this.#beginPaste(prompt, pasted);
      await this.#parkOnRefusal(begun, async () => {
        await this.#finishPasting(begun);
        await this.#enter(begun);
      });
      return begun;
    });
    return this.#confirm(submission);
  }

  /** Sends only what is missing, which is the Enter unless the submission stopped right after its preface. */
  async resume(submission: Submission): Promise<Submission> {
    this.#guard.details = { stage: 'delayed_enter', paste_delivered: true, submission_id: submission.id };
    await fenced(this.#target, async () => {
      const admit = (): void => this.#guard.refuseIfAny(this.#attempt.objections());
      // If a paste is still to be written, the policy is applied before it, since it will unsettle the screen.
      const whole = submission.pastesWritten === submission.prompt.pastes.length;
      await this.#finishPasting(submission, admit);
      await this.#enter(submission, whole ? admit : undefined);
    });
    return this.#confirm(submission);
  }

  get #enterBy(): number {
    return this.#attempt.requestedAt + KEY_DEADLINE_MS + this.#linesTookMs;
  }

  /** Steps 2 and 3: wait behind the fence, check again, and write the paste's first byte in the same moment. */
  async #beginPaste(prompt: Prompt, pasted: (submission: Submission) => void): Promise<Submission> {
    const { provider, tracker } = this.#target;
    const gapMs = Math.max(this.#attempt.delayMs, PASTE_ALLOWANCE_MS + (provider.paste?.settleMs ?? 0));
    const pasteBy = this.#enterBy - gapMs - PASTE_ALLOWANCE_MS;
    await new Keyboard(this.#guard, pasteBy).enterInsertMode();

    const submission = await this.#whenSafe(pasteBy, (now, wakeAt) => {
      this.#guard.refuseIfAny(this.#attempt.objections());
      const { anyOpen, openedAt } = tracker.calls;
      if (anyOpen && now < openedAt + USUAL_DIALOG_MS) return wakeAt(openedAt + USUAL_DIALOG_MS);
      const noComposerSeen = this.#isUnreadableScreen();
      // An agent's screen that has only just become unknown may be half of a repaint, with a draft in the other half.
      const doubtful = noComposerSeen && provider.isAgent && !tracker.state(now).stability.stable;
      if (doubtful || !this.#paste(prompt.pastes[0] ?? '', now)) return wakeAt(now + PASTE_ALLOWANCE_MS);
      const begun = new Submission(prompt, this.#target, noComposerSeen);
      this.#guard.details = { stage: 'delayed_enter', paste_delivered: true, submission_id: begun.id };
      pasted(begun);
      return begun;
    });
    if (!submission) throw this.#guard.timedOut();
    return submission;
  }

  /** An agent joins pastes that come together, so each waits until the one before it shows. */
  async #finishPasting(submission: Submission, admit?: () => void): Promise<void> {
    if (this.#target.needsLineByLine) await this.#waitForLines();
    for (const text of submission.prompt.pastes.slice(submission.pastesWritten)) {
      const pasted = await this.#whenSafe(this.#enterBy, (now) => {
        admit?.();
        return this.#arrived(submission) && this.#paste(text, now) ? ++submission.pastesWritten : undefined;
      });
      if (!pasted) throw this.#guard.refusal(PASTE_NOT_SEEN);
      if (this.#target.needsLineByLine) await this.#waitForLines();
    }
  }

  /** Thousands of lines take seconds, one by one. Time runs out only for an agent that stops reading them. */
  async #waitForLines(): Promise<void> {
    const { lock, clock, terminal } = this.#target;
    const since = clock.now();
    const tookMs = (): number => Math.max(0, terminal.inputAdvancedAt - since);
    await lock.until(Infinity, (now, wakeAt) => {
      this.#guard.check();
      const giveUpAt = this.#enterBy + tookMs();
      return terminal.hasWrittenAll || now >= giveUpAt || wakeAt(giveUpAt);
    });
    this.#linesTookMs += tookMs();
  }

  #whenSafe<Result>(deadline: number, step: Step<Result>): Promise<Result | undefined> {
    return this.#guard.whenSafe(deadline, step, () => this.#isHarmless());
  }

  /** Whether the submit key is harmless now. That was proven only on the screens that the rules know. */
  #isHarmless(): boolean {
    return this.#attempt.submitKey().isHarmless && !this.#isUnreadableScreen();
  }

  #paste(text: string, now: number): boolean {
    this.#pastedAt = now;
    this.#framesAtPaste = this.#target.frames;
    const { asKeys, paste } = this.#target.provider;
    return this.#guard.write(asKeys?.(text) ?? PASTE_START + (paste?.inert(text) ?? text) + PASTE_END);
  }

  /** Step 4. An agent must show the text, even on a screen that no rule reads. Of a shell, any output will do. */
  #arrived(submission: Submission): boolean {
    const { prompt, noComposerSeen } = submission;
    const { provider, tracker, frames } = this.#target;
    const { composer, activity } = tracker.reading;
    if (!provider.isAgent) return frames > this.#framesAtPaste;
    if (!composer) return noComposerSeen && this.#isUnreadableScreen() && submission.echoed;
    const routed =
      composer.route === 'agent' ? activity !== 'unknown' : composer.route === 'completion' && prompt.isCommand;
    return routed && submission.fills(composer);
  }

  #isUnreadableScreen(): boolean {
    return isUnreadableScreen({ isAgent: this.#target.provider.isAgent, reading: this.#target.tracker.reading });
  }

  /** Step 5: Enter, once the text has shown and the delays have passed. */
  async #enter(submission: Submission, admit?: () => void): Promise<void> {
    const settleMs = this.#target.provider.paste?.settleMs ?? 0;
    let seenAt: number | undefined;
    const entered = await this.#whenSafe(this.#enterBy, (now, wakeAt) => {
      admit?.();
      if (!this.#arrived(submission)) return undefined;
      seenAt ??= now;
      const enterAt = Math.max(this.#pastedAt + this.#attempt.delayMs, seenAt + settleMs);
      if (now < enterAt) return wakeAt(enterAt);
      return this.#pressEnter(submission, now);
    });
    if (entered) return;
    const wasIgnored = isReading(this.#target) && !this.#arrived(submission);
    throw wasIgnored ? this.#guard.refusal(PASTE_NOT_SEEN) : this.#guard.timedOut();
  }

  #pressEnter(submission: Submission, now: number): true | undefined {
    const { tracker } = this.#target;
    const state = tracker.state(now);
    this.#guard.refuseIfAny(unfenced({ state, reading: tracker.reading, submitIsHarmless: this.#isHarmless() }));
    if (!this.#arrived(submission) || !this.#guard.write(this.#attempt.submitKey().bytes)) return undefined;
    this.#enteredAt = now;
    submission.entered(now);
    // An empty composer ends the fence's wait only after a first Enter. After a second, the first may have emptied it,
    // with the second still to be read.
    void fenceBehindKey(this.#target, () => submission.entersWritten === 1 && submission.leftComposer);
    return true;
  }

  /** Step 6. The text is never pasted twice. */
  async #confirm(submission: Submission): Promise<Submission> {
    const { lock } = this.#target;
    const replyBy = this.#attempt.requestedAt + REPLY_DEADLINE_MS + this.#linesTookMs;
    const hasGone = (): boolean => submission.leftComposer || submission.heard || submission.stage === 'over';
    const gone = await lock.until(Math.min(this.#enteredAt + RETRY_AFTER_MS, replyBy), () => hasGone() || undefined);
    // An Enter that the agent has not read has not been ignored.
    const wasIgnored = !gone && !submission.noComposerSeen && isReading(this.#target);
    const [retry] = await Promise.allSettled(
      wasIgnored ? [this.#parkOnRefusal(submission, () => this.#retry(submission, replyBy, hasGone))] : [],
    );

    // A slow agent may yet act on the first Enter, so even a refused retry is not reported before it has to be.
    await lock.until(replyBy, () => submission.state === 'confirmed' || submission.stage === 'over' || undefined);
    if (retry?.status === 'rejected' && submission.state !== 'confirmed') throw retry.reason;
    return submission;
  }

  async #retry(submission: Submission, replyBy: number, hasGone: () => boolean): Promise<void> {
    this.#guard.details = { ...this.#guard.details, enter_written: true };
    // The first Enter may have emptied the composer unseen, and no key is harmless then.
    await fenced(this.#target, () =>
      this.#guard.whenSafe(replyBy - FENCE_TAIL_MS, (now) => (hasGone() ? false : this.#pressEnter(submission, now))),
    );
  }

  async #parkOnRefusal(submission: Submission, steps: () => Promise<void>): Promise<void> {
    try {
      await steps();
    } catch (error) {
      // If the text has left the composer, the prompt went in, and what stopped the retry is no reason to refuse it.
      if (submission.leftComposer) return;
      if (error instanceof Refusal && submission.stage !== 'over')
        submission.park(error.details.reason ?? 'no_composer');
      throw error;
    }
  }
}
