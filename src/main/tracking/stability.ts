/** How long the screen has held still. That says nothing about whether the agent is busy. */
import type { Reading } from '../providers/reading.ts';
import { CLAIMED_REST_MS } from './turns.ts';

export class Stability {
  #meaning = '';
  #screenText = '';
  #turnEndedByHook = false;
  readonly #windowMs: () => number;
  /** When the reading last changed. Clocks, spinners and tips are no part of it. */
  since: number;
  /** When anything at all last changed, be it only a spinner. */
  frozenSince: number;

  constructor(now: number, windowMs: () => number) {
    this.#windowMs = windowMs;
    this.since = now;
    this.frozenSince = now;
  }

  get stableAt(): number {
    return this.since + (this.#turnEndedByHook ? CLAIMED_REST_MS : this.#windowMs());
  }

  /** `screenText` is all the text on screen. */
  observe(
    { activity, pendingInput, queued, composer, dialog, transcript }: Reading,
    screenText: string,
    now: number,
  ): void {
    const meaning = JSON.stringify([activity, pendingInput, queued, composer?.text, dialog?.detail, transcript]);
    if (meaning !== this.#meaning) this.since = now;
    if (meaning !== this.#meaning || screenText !== this.#screenText) this.frozenSince = now;
    this.#meaning = meaning;
    this.#screenText = screenText;
  }

  /** A stop hook ended the turn and the agent then rested, so the short window is enough. */
  shortenWindow(): void {
    this.#turnEndedByHook = true;
  }

  /** Something happened that the screen has yet to show. */
  restart(now: number, { turnEndedByHook = false } = {}): void {
    this.since = now;
    this.frozenSince = now;
    this.#turnEndedByHook = turnEndedByHook;
  }
}
