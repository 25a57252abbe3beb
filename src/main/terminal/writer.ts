/** The one ordered path for everything that a pane's program reads. */
import { Alarm, type Clock } from '../../shared/clock.ts';

/** Node cannot wait for a terminal to become writable, so a full one is tried again, ever less often. */
const FIRST_RETRY_MS = 1;
const LAST_RETRY_MS = 250;
/** Far more separate writes than a person or a sane program has waiting. */
const CROWD = 10_000;

export interface Sink {
  /** How many bytes were taken, or null if none ever will be again. */
  write(bytes: Uint8Array): number | null;
}

export class Writer {
  readonly #sink: Sink;
  readonly #clock: Clock;
  readonly #drained: () => void;
  readonly #retry: Alarm;
  #waiting: Uint8Array[] = [];
  #retryMs = FIRST_RETRY_MS;

  /** `drained` is called when bytes that had to wait have all been written. */
  constructor(sink: Sink, clock: Clock, drained: () => void) {
    this.#sink = sink;
    this.#clock = clock;
    this.#drained = drained;
    this.#retry = new Alarm(clock, () => {
      this.#flush();
      if (this.idle) this.#drained();
    });
  }

  /** Every byte given so far has been written. */
  get idle(): boolean {
    return this.#waiting.length === 0;
  }

  /** The program has long stopped reading. */
  get crowded(): boolean {
    return this.#waiting.length > CROWD;
  }

  /** Writes all of `data`, after what came before it, however long that takes. */
  send(data: string | Uint8Array): void {
    this.#waiting.push(Buffer.from(data));
    if (this.#waiting.length === 1) this.#flush();
  }

  /** Writes the first byte now or nothing at all. What has been begun is always finished. */
  sendNow(data: string): boolean {
    if (!this.idle) return false;
    const bytes = Buffer.from(data);
    const taken = this.#sink.write(bytes);
    if (!taken) return false;
    if (taken < bytes.length) this.send(bytes.subarray(taken));
    return true;
  }

  dispose(): void {
    this.#waiting = [];
    this.#retry.clear();
  }

  #flush(): void {
    for (let next = this.#waiting[0]; next; next = this.#waiting[0]) {
      const taken = this.#sink.write(next);
      if (taken === null) {
        this.dispose();
        return;
      }
      this.#retryMs = taken > 0 ? FIRST_RETRY_MS : Math.min(this.#retryMs * 2, LAST_RETRY_MS);
      if (taken < next.length) {
        this.#waiting[0] = next.subarray(taken);
        this.#retry.set(this.#clock.now() + this.#retryMs);
        return;
      }
      this.#waiting.shift();
    }
  }
}
