/**
 * One terminal's output on its way to one view. A view never holds the program back: what it cannot take yet waits
 * here, and a view that falls too far behind skips to the screen as it is now.
 */
import { Alarm, type Clock } from '../../shared/clock.ts';
import type { Terminal } from './terminal.ts';

/** In characters. A snapshot with its scrollback is about this long, so beyond it skipping is the shorter way. */
const MOST_WAITING = 512 * 1024;
/** The page parses a batch without a break, and keys wait meanwhile. */
const LONGEST_BATCH = 32 * 1024;
/** Far more than anyone can read, and it leaves the page time for its other terminals. */
const CHARACTERS_PER_MS = 4096;
/** A glimpse redraws every row, and keys for the other terminals wait meanwhile. */
const GLIMPSE_GAP_MS = 200;
/** A flood is over once this little comes in this long. */
const CALM = { characters: 32 * 1024, withinMs: 300 };
/** A full reset, which in xterm.js leaves a hidden cursor hidden. */
const RESET = '\x1bc\x1b[?25h';

type Progress =
  /** The view gets every character, in order. */
  | { kind: 'following'; waiting: string[]; length: number }
  /** It gets glimpses of the screen, with no scrollback, until the flood is over. */
  | { kind: 'skipping'; lately: number; changed: boolean }
  /** It gets a snapshot next. `length` is how much output has come while that is being prepared. */
  | { kind: 'lost'; length: number };

export class Feed {
  readonly #terminal: Terminal;
  readonly #send: (data: string) => void;
  readonly #clock: Clock;
  readonly #nextTurn: Alarm;
  readonly #calmCheck: Alarm;
  #progress: Progress = { kind: 'lost', length: 0 };
  #hidden = true;
  #awaitingView = false;
  #restsUntil = 0;

  /** Sends nothing until it is shown. */
  constructor(terminal: Terminal, send: (data: string) => void, clock: Clock) {
    this.#terminal = terminal;
    this.#send = send;
    this.#clock = clock;
    this.#nextTurn = new Alarm(clock, () => this.#advance());
    this.#calmCheck = new Alarm(clock, () => this.#checkCalm());
    terminal.on('output', this.#take).on('frame', this.#noteFrame);
  }

  show(cols: number, rows: number): void {
    const { size } = this.#terminal;
    const missed = this.#progress.kind === 'following' && this.#progress.length > 0;
    // What the view missed was written for the old size.
    if (missed && (cols !== size.cols || rows !== size.rows)) this.#progress = { kind: 'lost', length: 0 };
    this.#terminal.resize(cols, rows);
    this.#hidden = false;
    if (this.#progress.kind === 'skipping') this.#skip(true);
    this.#advance();
  }

  hide(): void {
    this.#hidden = true;
    this.#calmCheck.clear();
  }

  /** The view has parsed what it was sent last. */
  acknowledge(): void {
    this.#awaitingView = false;
    this.#advance();
  }

  dispose(): void {
    this.#terminal.off('output', this.#take).off('frame', this.#noteFrame);
    this.#nextTurn.clear();
    this.#calmCheck.clear();
  }

  readonly #take = (data: string): void => {
    const progress = this.#progress;
    if (progress.kind === 'skipping') progress.lately += data.length;
    if (progress.kind === 'skipping' || (progress.kind === 'lost' && this.#hidden)) return;
    if (progress.kind === 'following') progress.waiting.push(data);
    progress.length += data.length;
    if (progress.length <= MOST_WAITING) this.#advance();
    else this.#skip(true);
  };

  readonly #noteFrame = (): void => {
    if (this.#progress.kind !== 'skipping') return;
    this.#progress.changed = true;
    this.#advance();
  };

  #skip(changed: boolean): void {
    this.#progress = { kind: 'skipping', lately: 0, changed };
    if (!this.#hidden) this.#calmCheck.set(this.#clock.now() + CALM.withinMs);
  }

  #checkCalm(): void {
    if (this.#progress.kind !== 'skipping') return;
    if (this.#progress.lately > CALM.characters) this.#skip(this.#progress.changed);
    else this.#progress = { kind: 'lost', length: 0 };
    this.#advance();
  }

  #advance(): void {
    if (this.#hidden || this.#awaitingView) return;
    const progress = this.#progress;
    if (this.#clock.now() < this.#restsUntil) {
      this.#nextTurn.set(this.#restsUntil);
    } else if (progress.kind === 'lost' && !this.#terminal.screen.prepareSnapshot()) {
      this.#nextTurn.set(this.#clock.now());
    } else if (progress.kind === 'lost') {
      this.#progress = { kind: 'following', waiting: [], length: 0 };
      this.#deliver(RESET + this.#terminal.screen.serialize({ scrollback: true }), 0);
    } else if (progress.kind === 'skipping' && progress.changed) {
      progress.changed = false;
      this.#deliver(RESET + this.#terminal.screen.serialize({ scrollback: false }), GLIMPSE_GAP_MS);
    } else if (progress.kind === 'following' && progress.length > 0) {
      const batch = takeBatch(progress.waiting);
      progress.length -= batch.length;
      this.#deliver(batch, Math.floor(batch.length / CHARACTERS_PER_MS));
    }
  }

  #deliver(data: string, restMs: number): void {
    this.#awaitingView = true;
    this.#restsUntil = this.#clock.now() + restMs;
    this.#send(data);
  }
}

function takeBatch(waiting: string[]): string {
  let [batch, count] = ['', 0];
  while (count < waiting.length && batch.length < LONGEST_BATCH) batch += waiting[count++];
  waiting.splice(0, count);
  return batch;
}
