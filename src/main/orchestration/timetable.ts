/** Runs a review at a time of day, however far off it is and even if the machine sleeps on the way. */
import { type Cancel, type Clock, systemClock } from '../../shared/clock.ts';

/** Timers stand still while the machine sleeps, and overflow past 24 days, so none is trusted for longer than this. */
const LONGEST_WAIT_MS = 10_000;

/** Its `now` is the date, which may jump either way. */
export const wallClock: Clock = { ...systemClock, now: () => Date.now() };

export class Timetable {
  readonly #clock: Clock;
  readonly #act: (now: number) => number[];
  #cancel: Cancel | undefined;
  #stopped = false;

  /** `act` does what is due, and gives the times that it still waits for. A past one is tried again later. */
  constructor(clock: Clock, act: (now: number) => number[]) {
    this.#clock = clock;
    this.#act = act;
  }

  review(): void {
    if (this.#stopped) return;
    const now = this.#clock.now();
    const waits = this.#act(now).map((time) => (time > now ? time - now : LONGEST_WAIT_MS));
    this.#cancel?.();
    if (waits.length > 0) this.#cancel = this.#clock.after(Math.min(LONGEST_WAIT_MS, ...waits), () => this.review());
  }

  stop(): void {
    this.#stopped = true;
    this.#cancel?.();
  }
}
