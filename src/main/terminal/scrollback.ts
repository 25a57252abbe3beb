/**
 * The lines that have left a screen. The latest are rows of the emulator. Earlier ones are text, as far as they have been
 * saved, shown or set aside in a flood, since nothing but a view needs their cells.
 */
import type { IMarker } from '@xterm/headless';
import { dropFirstRows, type Emulator, linesOf } from './serialize.ts';

export const SCROLLBACK_LINES = 10_000;
/** So many lines always stay rows. A terminal that grows takes rows from there, and none has more. */
export const PARSED_LINES = 500;
/** Older lines go beyond this. Only a colour for nearly every cell comes to it. */
const MOST_CHARACTERS = 4 * 1024 * 1024;
/** This many become text in a few milliseconds, or in some tens if each has its own colour. */
const CELLS_AT_ONCE = 50_000;

export class Scrollback {
  readonly #xterm: Emulator;
  #earlier: readonly string[] = [];
  /** The row that follows the earlier lines. Those above it no longer count. Without it, that is the first row. */
  #join: IMarker | undefined;

  constructor(xterm: Emulator) {
    this.#xterm = xterm;
  }

  /** So few rows are not text yet that `linesBefore` takes no time to speak of. */
  get isMostlyText(): boolean {
    return this.#rows <= PARSED_LINES + 2 * this.#rowsAtOnce;
  }

  /** Makes these lines all that comes before that row of the main buffer. */
  replace(lines: readonly string[], row: number): void {
    this.#join?.dispose();
    this.#join = row > 0 ? this.#xterm._core.buffers.normal.addMarker(row) : undefined;
    this.#earlier = lines;
  }

  /** Turns some more rows into text. A line that wraps over very many of them is taken as several. */
  convertSome(): void {
    const { normal } = this.#xterm.buffer;
    let row = this.#firstRow + this.#rowsAtOnce;
    for (const last = row + this.#rowsAtOnce; row < last && normal.getLine(row)?.isWrapped; ) row++;
    this.replace(this.linesBefore(row), row);
  }

  /** Resizes the emulator. Reflow can lose the join or move it onto the screen, so the rows above the join go first. */
  resize(cols: number, rows: number): void {
    this.#dropOverflow();
    dropFirstRows(this.#xterm, this.#firstRow);
    this.replace(this.#earlier, 0);
    this.#xterm.resize(cols, rows);
    this.#dropOverflow();
  }

  /** Every line above this row of the main buffer, oldest first. */
  linesBefore(row: number): string[] {
    this.#dropOverflow();
    const lines = this.#earlier.concat(linesOf(this.#xterm, this.#xterm.buffer.normal, this.#firstRow, row));
    let length = 0;
    const tooOld = lines.findLastIndex((line) => {
      length += line.length;
      return length > MOST_CHARACTERS;
    });
    return lines.slice(tooOld + 1);
  }

  /** Keeps only the earlier lines that the rows leave room for. Once rows have been dropped, that is none. */
  #dropOverflow(): void {
    const room = SCROLLBACK_LINES - this.#rows;
    this.#earlier = room > 0 ? this.#earlier.slice(-room) : [];
  }

  get #firstRow(): number {
    return Math.max(0, this.#join?.line ?? 0);
  }

  get #rows(): number {
    return this.#xterm.buffer.normal.baseY - this.#firstRow;
  }

  get #rowsAtOnce(): number {
    return Math.ceil(CELLS_AT_ONCE / this.#xterm.cols);
  }
}
