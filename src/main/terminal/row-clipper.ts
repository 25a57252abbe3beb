/**
 * For a program that gives a letter and its vowel signs one cell, where terminals give them several. Its row then runs over
 * the edge, and every row below lands one too low, in that repaint and the next. With wrapping off, the row is only cut.
 */
import type { Screen } from './screen.ts';

/** Marks, the Thai and Lao vowel AM, and half-width voicing signs. */
const JOINED_SIGN = /[\p{M}\u0e33\u0eb3\uff9e\uff9f]/u;
/** A row ends with its line or its repaint. Splitting by this keeps each end with its row. */
const AFTER_ROW = /(?<=[\r\n]|\x1b\[\?2026l)/;
const ROW_END = /(?:[\r\n]|\x1b\[\?2026l)$/;
const SEQUENCE = '\x1b[';
const [WRAP_OFF, WRAP_ON] = ['\x1b[?7l', '\x1b[?7h'];

export class RowClipper {
  readonly #screen: Pick<Screen, 'isMidSequence'>;
  #isClipping = false;
  /** Says whether such a program has the terminal now. */
  isWanted = (): boolean => false;

  constructor(screen: Pick<Screen, 'isMidSequence'>) {
    this.#screen = screen;
  }

  /** The next piece of output, as the screen and every viewer should get it. */
  pass(piece: Buffer): Buffer {
    const isWanted = this.isWanted();
    if (!isWanted && !this.#isClipping) return piece;
    const rows = piece
      .toString()
      .split(AFTER_ROW)
      .map((row, index) => {
        const safeAt = index === 0 && this.#screen.isMidSequence ? row.indexOf(SEQUENCE) : 0;
        const begun = isWanted ? this.#begin(row, safeAt) : row;
        if (!this.#isClipping || !ROW_END.test(row)) return begun;
        this.#isClipping = false;
        return begun + WRAP_ON;
      });
    return Buffer.from(rows.join(''));
  }

  /** `safeAt` is the first place in the row that is inside no escape sequence, or -1. */
  #begin(row: string, safeAt: number): string {
    if (this.#isClipping || safeAt < 0 || !JOINED_SIGN.test(row)) return row;
    this.#isClipping = true;
    return row.slice(0, safeAt) + WRAP_OFF + row.slice(safeAt);
  }
}
