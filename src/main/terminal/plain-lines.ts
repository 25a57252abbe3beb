/**
 * Output that is set aside unparsed, in a flood. A _plain line_ is text and colours that ends with the colours reset. Written on
 * a fresh row it changes nothing but that row, so one that scrolls away unseen never needs an emulator.
 */

const TEXT = String.raw`[^\x00-\x1f\x7f-\x9f]*`;
const STYLED = String.raw`(?:\x1b\[[\d;]*m${TEXT})*`;
const LINE = new RegExp(String.raw`${TEXT}(?:${STYLED}\x1b\[0?m${TEXT})?\r\n`, 'y');
/** What may yet become a plain line. Anything else, such as a query, must be parsed at once. */
const START_OF_LINE = new RegExp(String.raw`${TEXT}${STYLED}(?:\r|\x1b(?:\[[\d;]*)?)?$`, 'y');
/** It bounds the memory that is held, and the time that the last lines take to parse. */
const LONGEST_LINE = 300;

export class PlainLines {
  readonly #most: number;
  #pieces: { readonly text: string; readonly lines: number }[] = [];
  #count = 0;
  #unfinished = '';

  /** Lines before the last `most` may be dropped. */
  constructor(most: number) {
    this.#most = most;
  }

  /** Keeps as much of the output as is plain, and gives the rest, which must be parsed after all that is kept. */
  add(output: string): string {
    const text = this.#unfinished + output;
    let [end, lines] = [0, 0];
    for (LINE.lastIndex = 0; LINE.test(text) && LINE.lastIndex - end <= LONGEST_LINE; end = LINE.lastIndex) lines++;
    if (lines > 0) this.#keep(text.slice(0, end), lines);
    START_OF_LINE.lastIndex = end;
    const mayGoOn = text.length - end < LONGEST_LINE && START_OF_LINE.test(text);
    this.#unfinished = mayGoOn ? text.slice(end) : '';
    return mayGoOn ? '' : text.slice(end);
  }

  /** The whole lines without their ends, and last what there is of the next. */
  get lines(): string[] {
    return (this.#pieces.map(({ text }) => text).join('') + this.#unfinished).split('\r\n');
  }

  #keep(text: string, lines: number): void {
    this.#pieces.push({ text, lines });
    this.#count += lines;
    while (this.#count - (this.#pieces[0]?.lines ?? 0) >= this.#most) this.#count -= this.#pieces.shift()?.lines ?? 0;
  }
}
