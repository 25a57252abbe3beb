/** The terminal emulator behind every pane, shown or not. It alone answers the program's queries. */
import { EventEmitter } from 'node:events';
import xterm from '@xterm/headless';
import type { SavedScreen } from '../../shared/agents.ts';
import { countWidthsAsAgentsDo } from '../../shared/character-widths.ts';
import { countsClusters, followClusterMode } from '../../shared/cluster-widths.ts';
import { guardParser } from '../../shared/parser-guards.ts';
import { answerColourQueries } from './colours.ts';
import type { Cell, Frame } from './frame.ts';
import { PlainLines } from './plain-lines.ts';
import { PARSED_LINES, SCROLLBACK_LINES, Scrollback } from './scrollback.ts';
import { type Emulator, isOnFreshLastRow, screenOf, scrolledOff, withoutBlankEnd } from './serialize.ts';

/** A read this long may be part of a flood. */
const LONG_READ = 1024;
/** A title or a status is read again with every frame, and a program can make it megabytes long. */
const LONGEST_LABEL = 1000;
const HYPERLINK = 8;

interface ScreenEvents {
  /** The answer to a query, for the program's input. */
  reply: [data: string];
  notification: [notice: ProgramNotice];
  /** The scrollback has been erased. */
  cleared: [];
}

/** All that a screen shows and remembers. */
export interface Snapshot extends Pick<SavedScreen, 'cols' | 'rows' | 'title' | 'ansi'> {
  /** The lines that come before `ansi`, oldest first. */
  readonly scrollback?: readonly string[];
}

const NO_STATUS: Frame['status'] = { program: null, progress: null };

export class Screen extends EventEmitter<ScreenEvents> {
  readonly #xterm: Emulator;
  readonly #scrollback: Scrollback;
  /** The latest output of a flood, which the emulator has not had. Whatever looks at the emulator first calls `#catchUp`. */
  #unparsed: PlainLines | null = null;
  #title = '';
  #status = NO_STATUS;

  constructor(cols: number, rows: number) {
    super();
    this.#xterm = new xterm.Terminal({
      cols,
      rows,
      scrollback: SCROLLBACK_LINES,
      allowProposedApi: true,
      logLevel: 'off',
    }) as Emulator;
    this.#scrollback = new Scrollback(this.#xterm);
    countWidthsAsAgentsDo(this.#xterm.unicode);
    followClusterMode(this.#xterm);
    guardParser(this.#xterm);
    // Nothing here reads links, and xterm.js would keep each one for as long as its row lasts.
    this.#xterm.parser.registerOscHandler(HYPERLINK, () => true);
    this.#xterm.onData((data) => this.emit('reply', data));
    this.#xterm.onTitleChange((title) => {
      this.#title = title.slice(0, LONGEST_LABEL);
    });
    this.#followClearing();
    this.#followStatus();
    this.#followNotices();
    answerColourQueries(this.#xterm.parser, (data) => this.emit('reply', data));
  }

  /** A screen that shows what was saved. */
  static restore({ cols, rows, title, ansi, scrollback = [] }: Snapshot): Screen {
    const screen = new Screen(cols, rows);
    screen.#scrollback.replace(scrollback.slice(0, -PARSED_LINES), 0);
    screen.write(scrolledOff(scrollback.slice(-PARSED_LINES), rows) + ansi);
    screen.#title = title;
    return screen;
  }

  /** A screen for a new program, which begins under these lines or, with `inView` off, has them as its scrollback. */
  static after(lines: readonly string[], cols: number, rows: number, { inView }: { inView: boolean }): Screen {
    const shown = inView ? lines.slice(-rows) : [];
    const scrollback = lines.slice(0, lines.length - shown.length);
    return Screen.restore({ cols, rows, title: '', scrollback, ansi: shown.map((line) => `${line}\r\n`).join('') });
  }

  get size(): { cols: number; rows: number } {
    return { cols: this.#xterm.cols, rows: this.#xterm.rows };
  }

  /** The program has said that it is part-way through a repaint (mode 2026). */
  get repainting(): boolean {
    return this.#xterm.modes.synchronizedOutputMode;
  }

  /** A full-screen program has the screen, and its vowel signs get cells of their own. */
  get couldCountClusters(): boolean {
    return this.#xterm.buffer.active.type === 'alternate' && !countsClusters(this.#xterm);
  }

  /** The output so far has stopped inside an escape sequence, whose first half no snapshot would have. */
  get isMidSequence(): boolean {
    this.#catchUp();
    return this.#xterm._core._inputHandler._parser.currentState !== 0;
  }

  write(data: string): void {
    let rest = data;
    if (!this.#unparsed && data.length >= LONG_READ && this.#xterm.buffer.normal.baseY === SCROLLBACK_LINES) {
      const lineEnd = data.indexOf('\n') + 1;
      this.#parse(data.slice(0, lineEnd));
      rest = data.slice(lineEnd);
      if (lineEnd > 0 && isOnFreshLastRow(this.#xterm))
        this.#unparsed = new PlainLines(SCROLLBACK_LINES + this.#xterm.rows);
    }
    rest = this.#unparsed?.add(rest) ?? rest;
    if (rest === '') return;
    this.#catchUp();
    this.#parse(rest);
  }

  resize(cols: number, rows: number): void {
    this.#catchUp();
    this.#scrollback.resize(cols, rows);
  }

  /** A program that is killed leaves its title and status behind, and they must not be taken for the next one's. */
  forgetSignals(): void {
    this.#title = '';
    this.#status = NO_STATUS;
  }

  frame(): Frame {
    this.#catchUp();
    const { cols, rows, modes, _core: core } = this.#xterm;
    const buffer = this.#xterm.buffer.active;
    const row = (y: number): xterm.IBufferLine | undefined => buffer.getLine(buffer.baseY + y);
    return {
      cols,
      lines: Array.from({ length: rows }, (_, y) => row(y)?.translateToString(true, 0, cols).trimEnd() ?? ''),
      cursor: { x: buffer.cursorX, y: buffer.cursorY, visible: !core.coreService.isCursorHidden },
      title: this.#title,
      status: this.#status,
      bracketedPaste: modes.bracketedPasteMode,
      cells: (y) => cellsOf(row(y), cols),
    };
  }

  /** Output that brings a fresh terminal of this size to the same state. */
  serialize({ scrollback }: { scrollback: boolean }): string {
    this.#catchUp();
    if (!scrollback) return this.#serializeFrom(this.#xterm.buffer.normal.baseY);
    const snapshot = this.snapshot();
    return scrolledOff(snapshot.scrollback, snapshot.rows) + snapshot.ansi;
  }

  /** Does a part of the work of a snapshot, which could otherwise stall the core. True once the rest is quick. */
  prepareSnapshot(): boolean {
    this.#catchUp();
    if (!this.#scrollback.isMostlyText) this.#scrollback.convertSome();
    return this.#scrollback.isMostlyText;
  }

  snapshot(): Required<Snapshot> {
    this.#catchUp();
    const { normal } = this.#xterm.buffer;
    // A line that begins in the scrollback and ends on the screen stays one line.
    let first = normal.baseY;
    while (first > Math.max(0, normal.baseY - PARSED_LINES) && normal.getLine(first)?.isWrapped) first--;
    return {
      ...this.size,
      title: this.#title,
      scrollback: this.#scrollback.linesBefore(first),
      ansi: this.#serializeFrom(first),
    };
  }

  /** Every line of the scrollback and the main screen, down to the last that has something on it. */
  lines(): string[] {
    this.#catchUp();
    return withoutBlankEnd(this.#scrollback.linesBefore(this.#xterm.buffer.normal.length));
  }

  dispose(): void {
    this.#xterm.dispose();
  }

  /** Parses at once. xterm.js's own `write` waits for a timer, and then holds the event loop for 12 ms at a time. */
  #parse(data: string): void {
    this.#xterm._core.writeSync(data);
  }

  /** Gives the emulator the last of the lines that were set aside. The others go into the scrollback as text. */
  #catchUp(): void {
    if (!this.#unparsed) return;
    const { lines } = this.#unparsed;
    this.#unparsed = null;
    const parsed = PARSED_LINES + this.#xterm.rows;
    const isAllNew = lines.length > SCROLLBACK_LINES + this.#xterm.rows;
    // The rows that stay in the scrollback must become text too, which can take longer than parsing.
    if (isAllNew || (lines.length > 2 * parsed && this.#scrollback.isMostlyText)) {
      const { baseY, cursorY } = this.#xterm.buffer.normal;
      const before = isAllNew ? [] : this.#scrollback.linesBefore(baseY + cursorY);
      this.#scrollback.replace(before.concat(lines.splice(0, lines.length - parsed)), baseY + cursorY);
    }
    this.#parse(lines.join('\r\n'));
  }

  #serializeFrom(row: number): string {
    const { program, progress } = this.#status;
    return [
      screenOf(this.#xterm, row),
      program === null ? '' : `\x1b]7501;${program}\x07`,
      progress === null ? '' : `\x1b]9;4;${progress}\x07`,
    ].join('');
  }

  /** Each handler only looks, and leaves the erasing to xterm.js. */
  #followClearing(): void {
    const { parser, buffer } = this.#xterm;
    const cleared = (): false => {
      this.#scrollback.replace([], 0);
      this.emit('cleared');
      return false;
    };
    for (const erase of [{ final: 'J' }, { prefix: '?', final: 'J' }])
      parser.registerCsiHandler(erase, ([part]) => part === 3 && buffer.active.type === 'normal' && cleared());
    parser.registerEscHandler({ final: 'c' }, cleared);
  }

  #followNotices(): void {
    for (const [code, read] of [
      [9, noticeOfOsc9],
      [777, noticeOfOsc777],
    ] as const) {
      this.#xterm.parser.registerOscHandler(code, (payload) => {
        const notice = read(payload);
        if (notice) this.emit('notification', notice);
        return notice !== null;
      });
    }
  }

  #followStatus(): void {
    this.#xterm.parser.registerOscHandler(7501, (program) => {
      this.#status = { ...this.#status, program: program.slice(0, LONGEST_LABEL) };
      return true;
    });
    this.#xterm.parser.registerOscHandler(9, (payload) => {
      const [, progress] = /^4;(\d)/.exec(payload) ?? [];
      if (progress) this.#status = { ...this.#status, progress };
      return true;
    });
  }
}

function cellsOf(line: xterm.IBufferLine | undefined, cols: number): Cell[] {
  const cells: Cell[] = [];
  for (let x = 0; x < cols; x++) {
    const cell = line?.getCell(x);
    if (!cell || cell.getWidth() === 0) continue;
    cells.push({
      text: cell.getChars() || ' ',
      dim: cell.isDim() !== 0,
      bold: cell.isBold() !== 0,
      inverse: cell.isInverse() !== 0,
      color: cell.getFgColor(),
    });
  }
  return cells;
}

/** A notification, which any program can ask for with OSC 9 or OSC 777. */
export interface ProgramNotice {
  /** Empty for OSC 9, which has none. */
  readonly title: string;
  readonly body: string;
}

/** More than a notification has room for. */
const LONGEST_TEXT = 500;

/** ConEmu gave `9;1` to `9;12` other meanings, such as progress and the working folder. */
function noticeOfOsc9(payload: string): ProgramNotice | null {
  return /^([1-9]|1[0-2])(;|$)/.test(payload) ? null : notice('', payload);
}

function noticeOfOsc777(payload: string): ProgramNotice | null {
  const [action, title = '', ...body] = payload.split(';');
  return action === 'notify' ? notice(title, body.join(';')) : null;
}

function notice(title: string, body: string): ProgramNotice | null {
  return title || body ? { title: clipped(title), body: clipped(body) } : null;
}

function clipped(text: string): string {
  return text.slice(0, LONGEST_TEXT).toWellFormed();
}
