/** Runs jobs in the order in which they were given. A job begins when the one before has ended, even in failure. */
export class OneAtATime {
  #last: Promise<unknown> = Promise.resolve();

  run<Result>(job: () => Result | Promise<Result>): Promise<Result> {
    const done = this.#last.then(job);
    this.#last = done.catch(() => {});
    return done;
  }
}
