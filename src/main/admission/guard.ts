/** The checks that every automatic key shares, whether it submits a prompt, clears one or interrupts a turn. */
import type { RefusalDetails } from '../../shared/prompts.ts';
import type { Refusal } from '../../shared/refusal.ts';
import type { Step } from './lock.ts';
import { dialogs, GONE, type Objection, refusalOf, USER_INPUT } from './policy.ts';
import type { Target } from './target.ts';

/** The longest wait for a turn, and for a safe moment behind the fence: well inside any pre-tool hook's time-out. */
export const KEY_DEADLINE_MS = 4000;
/** How long the fence stays up after the last key, unless a prompt is seen to have left the composer. */
export const FENCE_TAIL_MS = 500;
/** How long a key of the user's may take to show on screen. */
const ECHO_MS = 250;

/** One automatic action on a target, from its admission on. */
export class Guard {
  readonly #target: Target;
  readonly #keystrokes: number;
  readonly #foreground: number | null;
  /** Added to every refusal. */
  details: RefusalDetails = {};

  constructor(target: Target) {
    this.#target = target;
    this.#keystrokes = target.keystrokes;
    this.#foreground = target.foreground();
  }

  refusal(...found: [Objection, ...Objection[]]): Refusal {
    const decision = this.#target.decisions.pending[0];
    return refusalOf(found, { ...this.details, ...(decision && { decision_id: decision.id }) });
  }

  /** Throws if there is any objection. */
  insist([first, ...rest]: Objection[]): void {
    if (first) throw this.refusal(first, ...rest);
  }

  /** The last check: the same program, no decision, no dialog, and no key from the user since admission. */
  check(): void {
    const { decisions, tracker, keystrokes } = this.#target;
    if (this.#foreground === null || this.#target.foreground() !== this.#foreground) throw this.refusal(GONE);
    this.insist(dialogs({ decisionId: decisions.pending[0]?.id ?? null, reading: tracker.reading }));
    if (keystrokes !== this.#keystrokes) throw this.refusal(USER_INPUT);
  }

  /**
   * Runs `step` only at moments when a key would land on the screen that was checked: with no dialog on its way, no
   * output unread and no input unwritten. The fence must be up.
   */
  whenSafe<Result>(deadline: number, step: Step<Result>): Promise<Result | undefined> {
    const target = this.#target;
    return target.lock.until(deadline, (now, wakeAt) => {
      this.check();
      const safeAt = Math.max(target.fence.settledAt, echoedAt(target));
      if (now < safeAt) return wakeAt(safeAt);
      return target.settled && target.writer.idle ? step(now, wakeAt) : undefined;
    });
  }
}

/** When the screen can be taken to show the user's last key. */
export function echoedAt(target: Target): number {
  return target.typedAt + ECHO_MS;
}

/** Runs an action with the fence up, and lifts it however the action ends. */
export async function fenced<Result>(target: Target, action: () => Promise<Result>): Promise<Result> {
  target.fence.raise();
  try {
    return await action();
  } finally {
    target.fence.lift(target.clock.now());
    target.refresh();
  }
}
