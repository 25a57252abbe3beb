/** Time, passed in so that tests can run thousands of schedules without waiting. */
export interface Clock {
  /** Milliseconds from an arbitrary start. It never goes back. */
  now(): number;
  after(ms: number, run: () => void): Cancel;
}

export type Cancel = () => void;

export const systemClock: Clock = {
  now: () => performance.now(),
  after(ms: number, run: () => void): Cancel {
    // After a stall, Node runs its timers before it reads. One more turn lets waiting output and hooks count first.
    let immediate: NodeJS.Immediate | undefined;
    const timer = setTimeout(() => {
      immediate = setImmediate(run);
    }, Math.ceil(ms));
    return () => {
      clearTimeout(timer);
      clearImmediate(immediate);
    };
  },
};

/** One timer that can be moved. */
export class Alarm {
  readonly #clock: Clock;
  readonly #ring: () => void;
  #at = Infinity;
  #cancel: Cancel | null = null;

  constructor(clock: Clock, ring: () => void) {
    this.#clock = clock;
    this.#ring = ring;
  }

  /** Rings at `time`, and not at the time set before. `Infinity` is never. */
  set(time: number): void {
    if (time === this.#at) return;
    this.#cancel?.();
    this.#at = time;
    this.#cancel =
      time === Infinity
        ? null
        : this.#clock.after(Math.max(0, time - this.#clock.now()), () => {
            this.#at = Infinity;
            this.#ring();
          });
  }

  clear(): void {
    this.set(Infinity);
  }
}
