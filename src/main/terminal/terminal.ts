/**
 * A program, its screen and its keyboard. Each read is parsed before the next is made, so output never piles up here:
 * the kernel holds back a program that floods, and other panes get their turn after each piece.
 */
import { EventEmitter } from 'node:events';
import { Alarm, type Clock } from '../../shared/clock.ts';
import { COUNT_CLUSTERS } from '../../shared/cluster-widths.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { Frame } from './frame.ts';
import { type Program, Pty, type Running } from './pty.ts';
import { type ProgramNotice, Screen } from './screen.ts';
import { Writer } from './writer.ts';

/** One repaint can come in several reads. This much silence ends it. */
const QUIET_MS = 3;
/** Output that never pauses is still read this often. */
const LONGEST_FRAME_MS = 100;
/** A program that notifies in a loop must not bury the desktop or the event log. */
const NOTICE_LIMIT = { count: 3, withinMs: 10_000 };
/** A program that waits for a resize to end has drawn by then. */
const REDRAW_MS = 250;
/** More than a terminal can hold, so that a program that floods does not keep a core from starting. */
const CATCH_UP_READS = 32;
const ERASE_SCROLLBACK = '\x1b[3J';
const FULL_SCREEN = '\x1b[?1049h';

interface TerminalEvents {
  frame: [frame: Frame];
  /** Output that has just been read, before the time that it takes to parse. */
  read: [bytes: Buffer];
  resized: [size: { cols: number; rows: number }];
  /** Output that has just been parsed, so that a snapshot and what follows it neither overlap nor miss. */
  output: [data: string];
  /** The user pressed a key or clicked. */
  typed: [data: string | Uint8Array];
  /** Input that had to wait has all been written. */
  drained: [];
  notification: [notice: ProgramNotice];
  exit: [code: number];
}

export class Terminal extends EventEmitter<TerminalEvents> {
  readonly screen: Screen;
  /** Protected, so that whoever is handed a terminal cannot write automatically. See `GuardedTerminal`. */
  protected readonly writer: Writer;
  readonly #pty: Pty | null;
  readonly #clock: Clock;
  readonly #nextFrame: Alarm;
  readonly #restoreSize: Alarm;
  #noticeTimes: number[] = [];
  #closed = false;
  #wantsClusters = (): boolean => false;
  /** When the oldest output came that no frame shows yet. Null while the last frame shows all of it. */
  #unframedSince: number | null = null;

  /** Given only a size, a terminal runs no program and shows what is passed to `print`. */
  constructor(
    program: Pick<Program, 'cols' | 'rows'> & (Program | Running | object),
    clock: Clock,
    screen = new Screen(program.cols, program.rows),
  ) {
    super();
    this.#clock = clock;
    this.#nextFrame = new Alarm(clock, () => this.#takeFrame());
    this.#restoreSize = new Alarm(clock, () => this.#pty?.resize(this.size.cols, this.size.rows));
    this.screen = screen;
    const on = { output: (piece: Buffer) => this.#take(piece), exit: (code: number) => this.emit('exit', code) };
    this.#pty = 'command' in program || 'fd' in program ? new Pty(program, on) : null;
    // The last core may have stopped half-way through a resize or a redraw.
    if ('fd' in program) this.#pty?.resize(screen.size.cols, screen.size.rows);
    this.writer = new Writer(this.#pty ?? { write: () => null }, clock, () => this.emit('drained'));
    // A program that floods queries and reads no answers must not grow our memory.
    this.screen.on('reply', (data) => this.writer.isBacklogged || this.writer.send(data));
    this.screen.on('notification', (notice) => this.#notify(notice));
  }

  get pid(): number {
    return this.#pty?.pid ?? 0;
  }

  /** The program and its terminal, while that is open. */
  get running(): Running | null {
    return this.#pty?.running ?? null;
  }

  get size(): { cols: number; rows: number } {
    return this.screen.size;
  }

  /** The last frame shows all the output there has been. */
  get settled(): boolean {
    return this.#unframedSince === null;
  }

  /** The last frame shows all the output, and no more waits in the kernel. Whatever does wait there is read. */
  isCurrent(): boolean {
    return this.settled && !this.#pty?.readNow();
  }

  /** Takes in what the program printed while no core was reading, as far as the kernel has it. A frame follows. */
  catchUp(): void {
    for (let reads = 0; reads < CATCH_UP_READS; reads++) if (!this.#pty?.readNow()) break;
    this.print('');
  }

  /** No input waits in our writer for room in the kernel. */
  get hasWrittenAll(): boolean {
    return this.writer.idle;
  }

  /** When our writer last got on with the input that waits in it. */
  get inputAdvancedAt(): number {
    return this.writer.advancedAt;
  }

  /** The program has read every byte that the kernel was given. A frozen program has not. */
  hasReadInput(): boolean {
    return !this.#pty?.hasWaitingInput();
  }

  /** The terminal hands over whole lines, which no agent asks of it. */
  isInLineMode(): boolean {
    return this.#pty?.isInLineMode() ?? false;
  }

  /** Notes the processes that read the keyboard now, and gives a way to ask whether they all still do. */
  watchReaders(): () => boolean {
    return this.#pty?.watchReaders() ?? ((): boolean => false);
  }

  foregroundGroup(): number | null {
    return this.#pty?.foregroundGroup() ?? null;
  }

  /** The user's own keyboard and mouse. */
  type(data: string | Uint8Array): void {
    if (this.writer.isBacklogged) {
      throw new Refusal('conflict', 'The program has not read its earlier input, so this was not typed.');
    }
    if (isTyping(data)) this.emit('typed', data);
    this.writer.send(data);
  }

  resize(cols: number, rows: number): void {
    if (cols === this.size.cols && rows === this.size.rows) return;
    this.emit('resized', { cols, rows });
    this.screen.resize(cols, rows);
    this.#pty?.resize(cols, rows);
    this.print('');
  }

  /** Has the program draw its whole screen again. Only a change of size does that, so it loses a row for a moment. */
  redraw(): void {
    this.#pty?.resize(this.size.cols, this.size.rows - 1);
    this.#restoreSize.set(this.#clock.now() + REDRAW_MS);
  }

  /** A full screen that is drawn while `isWanted` gives a letter and its vowel signs one cell. */
  countClustersWhile(isWanted: () => boolean): void {
    this.#wantsClusters = isWanted;
  }

  /** Drops the scrollback, here and for every viewer. The live screen stays, since its program would not redraw it. */
  clear(): void {
    this.print(ERASE_SCROLLBACK);
  }

  /** Stops reading, and leaves the program running for another core. `close` then ends nothing. */
  release(): void {
    this.#pty?.release();
  }

  /** Ends every process on this terminal. */
  async close({ isShell = false } = {}): Promise<void> {
    this.#closed = true;
    this.#nextFrame.clear();
    this.#restoreSize.clear();
    this.writer.dispose();
    await this.#pty?.end({ isShell });
    this.screen.dispose();
  }

  #notify(notice: ProgramNotice): void {
    const now = this.#clock.now();
    this.#noticeTimes = this.#noticeTimes.filter((time) => now - time < NOTICE_LIMIT.withinMs);
    if (this.#noticeTimes.length >= NOTICE_LIMIT.count) return;
    this.#noticeTimes.push(now);
    this.emit('notification', notice);
  }

  print(text: string): void {
    this.#take(Buffer.from(text));
  }

  #take(piece: Buffer): void {
    if (this.#closed) return;
    const bytes = this.#wantsClusters() ? this.#withClusterMode(piece) : piece;
    this.emit('read', bytes);
    const data = bytes.toString();
    this.#unframedSince ??= this.#clock.now();
    const latest = this.#unframedSince + LONGEST_FRAME_MS;
    this.screen.write(data);
    this.emit('output', data);
    this.#nextFrame.set(this.screen.repainting ? latest : Math.min(latest, this.#clock.now() + QUIET_MS));
  }

  /** The program may have taken the full screen before it was known for what it is. */
  #withClusterMode(piece: Buffer): Buffer {
    const start = this.screen.couldCountClusters && !this.screen.isMidSequence ? COUNT_CLUSTERS : '';
    return Buffer.from(start + piece.toString().replaceAll(FULL_SCREEN, FULL_SCREEN + COUNT_CLUSTERS));
  }

  #takeFrame(): void {
    this.#unframedSince = null;
    this.emit('frame', this.screen.frame());
  }
}

/** Focus reports, and SGR mouse reports of the wheel (64 and up) or of motion with no button down. */
const PASSIVE_REPORTS = /\x1b\[(?:[IO]|<(?:35|39|43|47|51|55|59|63|6[4-9]|[7-9]\d);\d+;\d+[Mm])/g;

/** Whether input from the window could change a composer or answer a dialog. Looking at a pane does neither. */
export function isTyping(data: string | Uint8Array): boolean {
  return Buffer.from(data).toString('latin1').replace(PASSIVE_REPORTS, '') !== '';
}
