import type { Clock } from '../../src/shared/clock.ts';

/** A clock that moves only when told to. Timers due at the same time run in the order they were set. */
export class FakeClock implements Clock {
  #now = 0;
  #timers: { at: number; run: () => void }[] = [];

  now() {
    return this.#now;
  }

  after(ms: number, run: () => void) {
    const timer = { at: this.#now + ms, run };
    this.#timers.splice(this.#timers.findLastIndex(({ at }) => at <= timer.at) + 1, 0, timer);
    return () => {
      const index = this.#timers.indexOf(timer);
      if (index >= 0) this.#timers.splice(index, 1);
    };
  }

  /** Runs every timer due within `ms`. As in Node, promises settle between one timer and the next. */
  async pass(ms: number) {
    const end = this.#now + ms;
    for (;;) {
      await promisesSettled();
      const next = this.#timers[0];
      if (!next || next.at > end) break;
      this.#timers.shift();
      this.#now = next.at;
      next.run();
    }
    this.#now = end;
  }
}

/** A tick that is queued from a promise runs only when no promise is left to. */
function promisesSettled() {
  return new Promise((settled) => queueMicrotask(() => process.nextTick(settled)));
}
