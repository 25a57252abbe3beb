/** The checks that every automatic key shares, whether it submits a prompt, clears one or interrupts a turn. */
import type { RefusalDetails } from '../../shared/prompts.ts';
import type { Refusal } from '../../shared/refusal.ts';
import type { Step } from './lock.ts';
import { CALL_OPEN, DEADLINE, dialogs, GONE, NOT_READING, type Objection, refusalOf, USER_INPUT } from './policy.ts';
import type { AutomaticWrite, Target } from './target.ts';

/** How long an action may wait, for the actions before it and then for a safe moment behind the fence. */
export const KEY_DEADLINE_MS = 4000;
/** How long an agent gets to act on a key that it has read, before the fence comes down. */
export const FENCE_TAIL_MS = 500;
/** How long a key of the user's may take to show on screen, once the agent has read it. */
const ECHO_MS = 250;
/** Nothing tells us when an agent reads its input, so the kernel is asked again: soon at first, and then less often. */
const ASK_AGAIN_MS = { first: 2, last: 250 };

/** Guards the keys of one automatic action. It notes how things stand at admission, and refuses if they change. */
export class Guard {
  readonly target: Target;
  /** Only for use inside `whenSafe`. */
  readonly write: AutomaticWrite;
  readonly #keystrokes: number;
  readonly #foreground: number | null;
  readonly #sameReaders: () => boolean;
  readonly #callsCloseBy: number;
  /** Added to every refusal. */
  details: RefusalDetails = {};

  constructor(target: Target, write: AutomaticWrite) {
    const { provider, terminal, clock, timings } = target;
    this.target = target;
    this.write = write;
    this.#keystrokes = target.keystrokes;
    this.#foreground = target.foreground();
    // A script that starts an agent is in the same process group, and reads on once the agent has gone.
    this.#sameReaders = provider.isAgent ? terminal.watchReaders() : (): boolean => true;
    this.#callsCloseBy = clock.now() + timings.fence_settle_ms;
  }

  refusal(...found: [Objection, ...Objection[]]): Refusal {
    const decision = this.target.decisions.pending[0];
    return refusalOf(found, { ...this.details, ...(decision && { decision_id: decision.id }) });
  }

  /** The refusal for a wait that found no safe moment. */
  timedOut(): Refusal {
    return this.refusal(isReading(this.target) ? DEADLINE : NOT_READING);
  }

  /** Throws if there is any objection. */
  refuseIfAny([first, ...rest]: Objection[]): void {
    if (first) throw this.refusal(first, ...rest);
  }

  /** The last check: the same program, no decision, no dialog, and no key from the user since admission. */
  check(): void {
    const { decisions, tracker, keystrokes } = this.target;
    const same = this.#foreground !== null && this.target.foreground() === this.#foreground && this.#sameReaders();
    if (!same) throw this.refusal(GONE);
    this.refuseIfAny(dialogs({ decisionId: decisions.pending[0]?.id ?? null, reading: tracker.reading }));
    if (keystrokes !== this.#keystrokes) throw this.refusal(USER_INPUT);
  }

  /**
   * Runs `step` only at moments when a key would land on the screen that was checked, with no dialog on its way. The
   * fence must be up. `isHarmless` says that the key could choose nothing in a dialog, so it need not wait for open calls.
   */
  whenSafe<Result>(
    deadline: number,
    step: Step<Result>,
    isHarmless = (): boolean => false,
  ): Promise<Result | undefined> {
    const { target } = this;
    const since = target.clock.now();
    return target.lock.until(deadline, (now, wakeAt) => {
      this.check();
      if (target.tracker.calls.anyOpen && !isHarmless()) {
        if (now >= this.#callsCloseBy) throw this.refusal(CALL_OPEN);
        return wakeAt(this.#callsCloseBy);
      }
      if (now < echoedAt(target)) return wakeAt(echoedAt(target));
      return isUpToDate(target) ? step(now, wakeAt) : wakeAt(askAgainAt(since, now));
    });
  }
}

/** From this time on, the screen can be taken to show the effect of the user's last key. */
export function echoedAt(target: Target): number {
  return target.typedAt + ECHO_MS;
}

/** No input waits for the agent, and no output or hook waits for us. A screen from before a stall may be out of date. */
export function isUpToDate(target: Target): boolean {
  return isReading(target) && target.isCurrent();
}

/** The program has read its input. A shell always counts: Ctrl+C must get through while its command reads nothing. */
export function isReading({ provider, terminal }: Target): boolean {
  return terminal.hasWrittenAll && (!provider.isAgent || terminal.hasReadInput());
}

/** When to ask the kernel again, in a wait that began at `since`. */
export function askAgainAt(since: number, now: number): number {
  return now + Math.min(Math.max(ASK_AGAIN_MS.first, (now - since) / 8), ASK_AGAIN_MS.last);
}

/** Runs an action with the fence up, and lifts it however the action ends. */
export async function fenced<Result>(target: Target, action: () => Promise<Result>): Promise<Result> {
  const lift = target.fence.raise();
  try {
    return await action();
  } finally {
    lift();
    target.refresh();
  }
}

/**
 * Keeps the fence up behind a key that has just been written, until the agent has read it and had time to act on it, or
 * until `hasActed`. That can outlast the action by any time: a frozen agent finds the key and its next call together.
 */
export async function fenceBehindKey(target: Target, hasActed = (): boolean => false): Promise<void> {
  const { lock, clock } = target;
  await fenced(target, async () => {
    await untilRead(target, hasActed);
    await lock.until(clock.now() + FENCE_TAIL_MS, () => hasActed() || undefined);
  });
}

/** Waits until the program has read its input, or has gone. */
export async function untilRead(target: Target, hasActed = (): boolean => false): Promise<void> {
  const since = target.clock.now();
  await target.lock.until(Infinity, (now, wakeAt) => {
    const over = hasActed() || isReading(target) || target.foreground() === null;
    return over || wakeAt(askAgainAt(since, now));
  });
}
