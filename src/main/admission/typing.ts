/**
 * Holds the hooks that a tool's dialog waits for while the user types a draft. Most agents draw the dialog over the
 * draft, and take its next digit or Enter as the answer.
 */
import type { Reading } from '../providers/reading.ts';

/** Longer than a hesitation between two words. Codex waits one second by itself, which a slow typist outlasts. */
const PAUSE_MS = 2000;
/** An agent is not kept from its work for longer than this by somebody who never pauses. */
const CAP_MS = 20_000;

export class TypingPause {
  readonly #capMs: number;
  #waiting: { readonly reply: () => void; readonly until: number }[] = [];
  #pausesAt = -Infinity;

  /** `spareMs` is how long a hook can wait here without coming near its time-out. */
  constructor(spareMs: number) {
    this.#capMs = Math.min(CAP_MS, spareMs);
  }

  /** When to call `observe` again. */
  get nextDeadline(): number {
    const [oldest] = this.#waiting;
    return oldest ? Math.min(oldest.until, this.#pausesAt) : Infinity;
  }

  /** The user pressed a key on this screen. A key in a dialog is an answer, and the next dialog need not wait for it. */
  typed({ dialog }: Reading, now: number): void {
    this.#pausesAt = dialog ? -Infinity : now + PAUSE_MS;
  }

  /** Lets a hook return: at once, or at the next pause. */
  pass(reply: () => void, now: number): void {
    if (now >= this.#pausesAt && this.#waiting.length === 0) reply();
    else this.#waiting.push({ reply, until: now + this.#capMs });
  }

  /** `showsLastKey` says that the screen has caught up with the user. An empty composer then means the draft is sent. */
  observe({ composer }: Reading, showsLastKey: boolean, now: number): void {
    const isTyping = now < this.#pausesAt && !(showsLastKey && composer?.text === '');
    const due = this.#waiting.filter(({ until }) => !isTyping || now >= until);
    this.#waiting = this.#waiting.slice(due.length);
    for (const { reply } of due) reply();
  }

  open(): void {
    for (const { reply } of this.#waiting.splice(0)) reply();
  }
}
