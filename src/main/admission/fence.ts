/** Two reasons to hold an agent's hook, and so the dialog behind it: a key of ours is going in, or another dialog is up. */
import type { Reading } from '../providers/reading.ts';
import type { Memory } from '../store/memory.ts';

/** A dialog that no rule reads, or that never comes, holds the next one up for this long. */
const UNSEEN_MS = 5000;

/**
 * An agent waits for its pre-tool hook before it can draw that tool's dialog. While the fence is up those replies are
 * held, so no such dialog can open under an automatic key. `tracking/calls.ts` follows the calls that got past earlier.
 */
export class Fence {
  readonly #raisedBy = new Set<symbol>();
  readonly #held: (() => void)[] = [];

  /** Gives a function that lifts the fence. It stays up until everybody who raised it has called theirs. */
  raise(): () => void {
    const raising = Symbol();
    this.#raisedBy.add(raising);
    return () => {
      this.#raisedBy.delete(raising);
      if (this.#raisedBy.size === 0) this.open();
    };
  }

  /** Lets a hook return that a dialog may be waiting behind: at once, or when the fence comes down. */
  pass(reply: () => void): void {
    if (this.#raisedBy.size > 0) this.#held.push(reply);
    else reply();
  }

  /** Lets every held hook go, whoever wants the fence up. */
  open(): void {
    this.#raisedBy.clear();
    for (const reply of this.#held.splice(0)) reply();
  }
}

/**
 * Lets an agent open one dialog at a time, by holding the hooks that the others wait for. Left alone, such an agent
 * draws a later request over the first, and the key that answers one would land on the other.
 */
export class DialogQueue {
  readonly #waiting: (() => void)[] = [];
  #dialog: 'coming' | 'up' | 'gone' = 'gone';
  #since = -Infinity;

  keepIn(memory: Memory): void {
    ({ dialog: this.#dialog, since: this.#since } = memory.keep('dialog queue', () => ({
      dialog: this.#dialog,
      since: this.#since,
    })));
  }

  /** When to call `observe` again, even if the reading has not changed. */
  get nextDeadline(): number {
    return this.#waiting.length > 0 ? this.#since + UNSEEN_MS : Infinity;
  }

  wait(reply: () => void): void {
    this.#waiting.push(reply);
  }

  observe({ dialog, composer }: Reading, now: number): void {
    if (dialog) {
      [this.#dialog, this.#since] = ['up', Infinity];
      return;
    }
    this.#since = Math.min(this.#since, now);
    if ((this.#dialog === 'up' && composer) || now >= this.#since + UNSEEN_MS) this.#dialog = 'gone';
    if (this.#dialog !== 'gone' || this.#waiting.length === 0) return;
    [this.#dialog, this.#since] = ['coming', now];
    this.#waiting.shift()?.();
  }

  open(): void {
    for (const reply of this.#waiting.splice(0)) reply();
  }
}
