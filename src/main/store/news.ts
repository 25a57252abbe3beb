/**
 * How one part of the core hears that another has changed. Nobody hears of a change until the code that made it has
 * returned or reached an `await`, so never inside a pane's lock or a transaction. Then comes, in this order:
 *
 * 1. The actions given to `first` run. They save what the next core must know before anybody has acted on it.
 * 2. What was published is delivered, oldest first, to each topic's listeners in the order in which they joined.
 *    Whatever a listener publishes goes to the back of the line.
 * 3. When the line is empty, the actions given to `afterwards` run, one at a time. The news of each comes before the next.
 *
 * All of that happens before the process reads any more input, and before the reply to the call that made the change.
 */
export class News {
  #deliveries: (() => void)[] = [];
  readonly #firsts: (() => void)[] = [];
  readonly #actions = new Set<() => void>();
  #isScheduled = false;

  deliverLater(delivery: () => void): void {
    this.#deliveries.push(delivery);
    this.#schedule();
  }

  first(action: () => void): void {
    this.#firsts.push(action);
    this.#schedule();
  }

  /** For an action that must know all the news first. Asking for the same one again meanwhile runs it once. */
  afterwards(action: () => void): void {
    this.#actions.add(action);
    this.#schedule();
  }

  /** If `work` throws, nobody hears what it published. */
  retractingOnFailure<Result>(work: () => Result): Result {
    const { length } = this.#deliveries;
    try {
      return work();
    } catch (error) {
      this.#deliveries.length = length;
      throw error;
    }
  }

  #schedule(): void {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    queueMicrotask(() => {
      for (let next = this.#next(); next; next = this.#next()) isolated(next);
      this.#isScheduled = false;
    });
  }

  #next(): (() => void) | undefined {
    if (this.#firsts.length > 0) return this.#firsts.shift();
    if (this.#deliveries.length > 0) return this.#deliveries.shift();
    const [action] = this.#actions;
    if (action) this.#actions.delete(action);
    return action;
  }
}

/** One kind of news. Its owner publishes, and anybody may listen. */
export class Topic<Item> {
  readonly #news: News;
  readonly #listeners = new Set<(item: Item) => void>();

  constructor(news: News) {
    this.#news = news;
  }

  get listenerCount(): number {
    return this.#listeners.size;
  }

  publish(item: Item): void {
    this.#news.deliverLater(() => {
      for (const listener of this.#listeners) isolated(() => listener(item));
    });
  }

  /** The part of this topic that passes a test. */
  where(test: (item: Item) => boolean): Pick<Topic<Item>, 'on'> {
    return { on: (listener, until) => this.on((item) => test(item) && listener(item), until) };
  }

  /** Without a signal, it listens for as long as the core runs. */
  on(listener: (item: Item) => void, until?: AbortSignal): void {
    if (until?.aborted) return;
    const own = (item: Item): void => listener(item);
    this.#listeners.add(own);
    until?.addEventListener('abort', () => this.#listeners.delete(own));
  }
}

/** A fault in one listener must not keep the news from the others. */
function isolated(run: () => void): void {
  try {
    run();
  } catch (error) {
    console.error(error);
  }
}
