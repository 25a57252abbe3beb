/**
 * A pane's lock is a stretch of code with no `await` inside. Waiting for the right moment is the hard part: by the time
 * an awaited promise resumes, the moment may have passed. So a step checks and acts in one call, and is called again on
 * every change until it has a result.
 */
import { Alarm, type Clock } from '../../shared/clock.ts';

/** Gives a result, throws, or gives undefined to be called again. `wakeAt` asks for a call at a time of its choosing. */
export type Step<Result> = (now: number, wakeAt: (time: number) => undefined) => Result | undefined;

export class Lock {
  readonly #clock: Clock;
  readonly #attempts = new Set<() => void>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** The step's result, or undefined at the deadline. The step never runs at or after it. */
  until<Result>(deadline: number, step: Step<Result>): Promise<Result | undefined> {
    const { promise, resolve, reject } = Promise.withResolvers<Result | undefined>();
    const finish = (): void => {
      this.#attempts.delete(attempt);
      alarm.clear();
    };
    const attempt = (): void => {
      const now = this.#clock.now();
      let next = deadline;
      const wakeAt = (time: number): undefined => {
        next = Math.min(next, time);
      };
      try {
        const result = now < deadline ? step(now, wakeAt) : undefined;
        if (result === undefined && now < deadline) {
          this.#attempts.add(attempt);
          alarm.set(next);
          return;
        }
        resolve(result);
      } catch (error) {
        reject(error);
      }
      finish();
    };
    const alarm = new Alarm(this.#clock, attempt);
    attempt();
    return promise;
  }

  pause(ms: number): Promise<undefined> {
    return this.until<never>(this.#clock.now() + ms, () => undefined);
  }

  /** Something that a step may be waiting for has changed. Never call this from inside a step. */
  changed(): void {
    for (const attempt of [...this.#attempts]) attempt();
  }
}
