/**
 * For a full-screen program that gives a letter and its vowel signs one cell, where terminals give them several. Its row
 * then runs over the edge, and every row below lands one too low, in that repaint and the next. With wrapping off from the
 * first such sign to the end of the row, the row is only cut.
 */
import type { Screen } from './screen.ts';

/** Marks that take a cell, the viramas that join two letters into one, the Thai and Lao vowel AM, and half-width voicing. */
const JOINED_SIGN = /[\p{Mc}\u094d\u09cd\u0acd\u0b4d\u0c4d\u0d4d\u1039\u17d2]|[\u0e33\u0eb3\uff9e\uff9f]/u;
/** A control sequence, a string such as a title, any other escape, a line's end, or text. The first three may be unfinished. */
const PART = /\x1b\[[ -?]*[@-~]?|\x1b[\]PX^_][^\x07\x1b]*\x07?|\x1b[ -/]*[0-~]?|[\r\n]|[^\x1b\r\n]+/g;
const UNFINISHED_STRING = /^\x1b[\]PX^_][^\x07]*$/;
const UNFINISHED_ESCAPE = /^\x1b(?:\[[ -?]{0,256}|[ -/]{0,2})$/;
const [ENTER_FULL_SCREEN, LEAVE_FULL_SCREEN, END_REPAINT] = ['\x1b[?1049h', '\x1b[?1049l', '\x1b[?2026l'];
const ROW_ENDS = ['\r', '\n', END_REPAINT, LEAVE_FULL_SCREEN];
const [WRAP_OFF, WRAP_ON] = ['\x1b[?7l', '\x1b[?7h'];

export class RowClipper {
  readonly #screen: Screen;
  readonly #isWanted: () => boolean;
  #isClipping: boolean;
  /** The start of a sequence that the last piece ended in, so that nothing is put into its rest. */
  #unfinished = '';

  /** `isWanted` says whether such a program has the terminal now. */
  constructor(screen: Screen, isWanted: () => boolean) {
    this.#screen = screen;
    this.#isWanted = isWanted;
    // The last core may have gone in the middle of a row.
    this.#isClipping = !screen.wraps && isWanted();
  }

  /** The next piece of output, as the screen and every viewer should get it. */
  pass(piece: Buffer): Buffer {
    const [isWanted, before] = [this.#isWanted(), this.#unfinished];
    this.#unfinished = '';
    if (!isWanted && !this.#isClipping) return piece;
    let isFullScreen = this.#screen.isAlternate;
    const output = (before + piece.toString()).replace(PART, (part) => {
      this.#unfinished = unfinishedIn(part);
      if (part === ENTER_FULL_SCREEN || part === LEAVE_FULL_SCREEN) isFullScreen = part === ENTER_FULL_SCREEN;
      if (ROW_ENDS.includes(part)) return part + this.#clip(false);
      if (part.startsWith('\x1b')) return part;
      return this.#clip(isWanted && isFullScreen && (this.#isClipping || JOINED_SIGN.test(part))) + part;
    });
    return Buffer.from(output.slice(before.length));
  }

  /** The sequence that brings this about, if it is not so already. */
  #clip(isOn: boolean): string {
    if (isOn === this.#isClipping) return '';
    this.#isClipping = isOn;
    return isOn ? WRAP_OFF : WRAP_ON;
  }
}

/** A string can be megabytes long, and its first two characters say all that matters. */
function unfinishedIn(part: string): string {
  if (UNFINISHED_STRING.test(part)) return part.slice(0, 2);
  return UNFINISHED_ESCAPE.test(part) ? part : '';
}
