/** Runs a review at a time of day, however far off it is and even if the machine sleeps on the way. */
import { type Cancel, type Clock, systemClock } from '../../shared/clock.ts';
import { nextSlice } from '../store/slices.ts';

/** Timers stand still while the machine sleeps, and overflow past 24 days, so none is trusted for longer than this. */
const LONGEST_WAIT_MS = 10_000;
/** After a sleep, thousands of things can be due together. One slice does this many writes, or stores this much text. */
const SLICE = { writes: 8, characters: 256 * 1024 };

/** Its `now` is the date, which may jump either way. */
export const wallClock: Clock = { ...systemClock, now: () => Date.now() };

/**
 * Does what is due, and gives the times that it still waits for. A past one is tried again later. After each write it
 * yields the length of the text that it stored, and anything may change before it goes on.
 */
export type Review = Generator<number, number[], void>;

export class Timetable {
  readonly #clock: Clock;
  readonly #act: (now: number) => Review | number[];
  #cancel: Cancel | undefined;
  /** `outdated` is a review that is between two slices, and that another must follow. */
  #state: 'waiting' | 'reviewing' | 'outdated' | 'stopped' = 'waiting';

  /** An `act` with one write at most can give its times at once. */
  constructor(clock: Clock, act: (now: number) => Review | number[]) {
    this.#clock = clock;
    this.#act = act;
  }

  /** It is bound, so that `News.afterwards` can run it once for any amount of news. */
  readonly review = (): void => {
    if (this.#state === 'reviewing') this.#state = 'outdated';
    if (this.#state !== 'waiting') return;
    const now = this.#clock.now();
    const review = this.#act(now);
    if (Array.isArray(review)) this.#waitFor(review, now);
    else this.#goOn(review, now);
  };

  stop(): void {
    this.#state = 'stopped';
    this.#cancel?.();
  }

  #goOn(review: Review, startedAt: number): void {
    if (this.#state === 'stopped') return;
    const isOutdated = this.#state === 'outdated';
    // A review that throws must not keep the next from starting.
    this.#state = 'waiting';
    for (let writes = 0, characters = 0; writes < SLICE.writes && characters < SLICE.characters; writes++) {
      const step = review.next();
      if (step.done && isOutdated) return void nextSlice().then(this.review);
      if (step.done) return void this.#waitFor(step.value, startedAt);
      characters += step.value;
    }
    this.#state = isOutdated ? 'outdated' : 'reviewing';
    void nextSlice().then(() => this.#goOn(review, startedAt));
  }

  #waitFor(times: number[], reviewedAt: number): void {
    const next = times.reduce((first, time) => (time > reviewedAt ? Math.min(first, time) : first), Infinity);
    const waitMs = Math.min(LONGEST_WAIT_MS, Math.max(0, next - this.#clock.now()));
    this.#cancel?.();
    if (times.length > 0) this.#cancel = this.#clock.after(waitMs, this.review);
  }
}
