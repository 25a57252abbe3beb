/**
 * Lets an agent open one dialog at a time, by holding the hooks that the others wait for. Left alone, such an agent
 * draws a later request over the first, and the key that answers one would land on the other.
 */
import type { Reading } from '../providers/reading.ts';

/** A dialog that no rule reads, or that never comes, holds the next one up for this long. */
const UNSEEN_MS = 5000;

export class Turnstile {
  readonly #waiting: (() => void)[] = [];
  #dialog: 'coming' | 'up' | 'gone' = 'gone';
  #since = -Infinity;

  /** When the same reading should be observed again. */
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
