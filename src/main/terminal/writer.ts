/** The one ordered path for everything that a pane's program reads. */
import { Alarm, type Clock } from '../../shared/clock.ts';

/** Node cannot wait for a terminal to become writable, so a full one is tried again, ever less often. */
const FIRST_RETRY_MS = 1;
const LAST_RETRY_MS = 250;
/** Far more input than a person or a sane program ever has waiting. */
const BACKLOG = { writes: 10_000, bytes: 16 * 1024 * 1024 };
const LINE_BREAKS = [0x0a, 0x0d];

export interface Sink {
  /** How many bytes were taken, or null if none ever will be again. */
  write(bytes: Uint8Array): number | null;
}

/** How an automatic write goes on, if the terminal does not take all of it at once. */
export interface Pacing {
  /** Asked before each piece, since another program may have come to read the terminal. False drops the rest. */
  gate?(): boolean;
  /**
   * With this, a line break is written only once all before it has been read. A shell that inherits what is unread then
   * never finds a command along with the line break that would run it.
   */
  readonly isRead?: (() => boolean) | undefined;
  /** Called when the last byte has been written, and so never if the rest was dropped. */
  finished?(): void;
}

export class Writer {
  readonly #sink: Sink;
  readonly #clock: Clock;
  readonly #drained: () => void;
  readonly #retry: Alarm;
  #waiting: Uint8Array[] = [];
  #waitingBytes = 0;
  #retryMs = FIRST_RETRY_MS;
  #advancedAt = -Infinity;
  /** The pacing of the first waiting entry, if that entry is the rest of a `sendNow`. */
  #pacing: Pacing = {};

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

  /** When some of the bytes that had to wait were last written. */
  get advancedAt(): number {
    return this.#advancedAt;
  }

  /** So much input waits that the program must have stopped reading long ago. */
  get isBacklogged(): boolean {
    return this.#waiting.length >= BACKLOG.writes || this.#waitingBytes >= BACKLOG.bytes;
  }

  /** Writes all of `data`, after what came before it, however long that takes. */
  send(data: string | Uint8Array): void {
    const bytes = Buffer.from(data);
    this.#waiting.push(bytes);
    this.#waitingBytes += bytes.length;
    if (this.#waiting.length === 1) this.#flush();
  }

  /** The automatic write: the first byte goes now, or nothing does. What has been begun is finished, unless its gate closes. */
  sendNow(data: string, pacing: Pacing = {}): boolean {
    if (!this.idle || pacing.gate?.() === false) return false;
    const bytes = Buffer.from(data);
    const taken = this.#sink.write(pacing.isRead ? firstLineOf(bytes) : bytes);
    if (!taken) return false;
    if (taken === bytes.length) {
      pacing.finished?.();
    } else {
      this.#pacing = pacing;
      this.send(bytes.subarray(taken));
    }
    return true;
  }

  dispose(): void {
    this.#waiting = [];
    this.#waitingBytes = 0;
    this.#retry.clear();
  }

  #flush(): void {
    for (let next = this.#waiting[0]; next; next = this.#waiting[0]) {
      const taken = this.#writeSome(next);
      if (taken === null) {
        this.dispose();
        return;
      }
      this.#waitingBytes -= taken;
      if (taken > 0) this.#advancedAt = this.#clock.now();
      this.#retryMs = taken > 0 ? FIRST_RETRY_MS : Math.min(this.#retryMs * 2, LAST_RETRY_MS);
      if (taken < next.length) {
        this.#waiting[0] = next.subarray(taken);
        this.#retry.set(this.#clock.now() + this.#retryMs);
        return;
      }
      this.#waiting.shift();
      this.#pacing.finished?.();
      this.#pacing = {};
    }
  }

  /** Says how many of these bytes are done with, whether written or dropped. */
  #writeSome(bytes: Uint8Array): number | null {
    // Asked first, so that the gate also vouches for who has read it.
    const isRead = this.#pacing.isRead?.();
    if (this.#pacing.gate?.() === false) {
      this.#pacing = {};
      return bytes.length;
    }
    if (isRead === undefined) return this.#sink.write(bytes);
    return isRead ? this.#sink.write(firstLineOf(bytes)) : 0;
  }
}

/** Up to the next line break, not counting one at the very start. */
function firstLineOf(bytes: Uint8Array): Uint8Array {
  const end = bytes.findIndex((byte, index) => index > 0 && LINE_BREAKS.includes(byte));
  return end === -1 ? bytes : bytes.subarray(0, end);
}
