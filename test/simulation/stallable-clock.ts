import type { Clock } from '../../src/shared/clock.ts';

/** The timers of one process, which can be stopped. Those that fall due meanwhile run, in order, once it goes on. */
export class StallableClock implements Clock {
  readonly #world: Clock;
  readonly #overdue = new Set<() => void>();
  stalledUntil = 0;

  constructor(world: Clock) {
    this.#world = world;
  }

  get isStalled() {
    return this.now() < this.stalledUntil || this.#overdue.size > 0;
  }

  now() {
    return this.#world.now();
  }

  after(ms: number, run: () => void) {
    const timer = () => run();
    const cancel = this.#world.after(ms, () => {
      if (!this.isStalled) return run();
      this.#overdue.add(timer);
      this.#catchUp();
    });
    return () => {
      cancel();
      this.#overdue.delete(timer);
    };
  }

  stall(ms: number) {
    if (!this.isStalled) this.stalledUntil = this.now() + ms;
  }

  /** One timer at a time, so that promises settle between them. */
  #catchUp() {
    this.#world.after(Math.max(0, this.stalledUntil - this.now()), () => {
      const [next] = this.#overdue;
      if (this.#overdue.delete(next)) next();
    });
  }
}
