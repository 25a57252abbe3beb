/** The text in the composer, and the caret in it. */
import type { Key } from './keys.ts';

/** A longer paste shows as a marker, as it does in real agents. */
const COLLAPSE_ABOVE = 800;

const graphemes = new Intl.Segmenter();

/** What the caret steps over: one character, or a whole collapsed paste. */
export interface Piece {
  readonly text: string;
  readonly shown: string;
}

export class Draft {
  pieces: Piece[] = [];
  caret = 0;

  get isEmpty(): boolean {
    return this.pieces.length === 0;
  }

  edit(key: Key): void {
    if (key.name === 'text' || key.name === 'paste') this.#insert(key.text);
    else if (key.name === 'newline') this.#insert('\n');
    else if (key.name === 'backspace') this.#deleteBackTo(Math.max(0, this.caret - 1));
    else if (key.name === 'delete_word') this.#deleteBackTo(this.#wordStart());
    else if (key.name === 'delete') this.pieces.splice(this.caret, 1);
    else if (key.name === 'clear') this.take();
    else this.caret = this.#destination(key.name);
  }

  /** Empties the draft and gives what it held. */
  take(): Piece {
    const { pieces } = this;
    this.pieces = [];
    this.caret = 0;
    return { text: pieces.map(({ text }) => text).join(''), shown: pieces.map(({ shown }) => shown).join('') };
  }

  #insert(text: string): void {
    const pieces =
      text.length > COLLAPSE_ABOVE
        ? [{ text, shown: `⟦pasted ${text.length} chars⟧` }]
        : Array.from(graphemes.segment(text), ({ segment }) => ({ text: segment, shown: segment.replace('\t', '  ') }));
    this.pieces.splice(this.caret, 0, ...pieces);
    this.caret += pieces.length;
  }

  #deleteBackTo(start: number): void {
    this.pieces.splice(start, this.caret - start);
    this.caret = start;
  }

  #destination(key: Key['name']): number {
    const [start, end] = this.#lineAround(this.caret);
    const sameColumn = ([from, to]: [number, number]): number => Math.min(from + this.caret - start, to);
    switch (key) {
      case 'left':
        return Math.max(0, this.caret - 1);
      case 'right':
        return Math.min(this.pieces.length, this.caret + 1);
      case 'home':
        return start;
      case 'end':
        return end;
      case 'up':
        return start === 0 ? start : sameColumn(this.#lineAround(start - 1));
      case 'down':
        return end === this.pieces.length ? end : sameColumn(this.#lineAround(end + 1));
      default:
        return this.caret;
    }
  }

  #lineAround(at: number): [start: number, end: number] {
    const start = this.pieces.findLastIndex(({ text }, index) => index < at && text === '\n') + 1;
    const end = this.pieces.findIndex(({ text }, index) => index >= at && text === '\n');
    return [start, end < 0 ? this.pieces.length : end];
  }

  #wordStart(): number {
    const blanks = this.pieces.slice(0, this.caret).map(({ text }) => text.trim() === '');
    return blanks.slice(0, blanks.lastIndexOf(false) + 1).lastIndexOf(true) + 1;
  }
}
