/**
 * Character widths as the agents count them: an emoji is two cells, however many code points it has. By xterm.js's
 * Unicode 11 table alone, 👩‍💻 is four and ❤️ is one, and an agent's next repaint then lands on the wrong cells.
 */
import { Unicode11Addon } from '@xterm/addon-unicode11';
import type { IUnicodeHandling, IUnicodeVersionProvider, Terminal } from '@xterm/xterm';

const LAST_ASCII = 0x7e;
const ZERO_WIDTH_JOINER = 0x200d;
const EMOJI_SELECTOR = 0xfe0f;
/** No character before this one is drawn as an emoji by default. */
const FIRST_EMOJI = 0x231a;
/** Each half of a flag keeps its one cell. */
const WIDE_EMOJI = /^(?!\p{Regional_Indicator})\p{Emoji_Presentation}/u;
const PICTOGRAPH = /\p{Extended_Pictographic}/u;
const SKIN_TONE = /\p{Emoji_Modifier}/u;

/** xterm.js packs a character's properties: whether it joins the cell before, its width, and a state of our own. */
const JOINS = 1;
const NARROW = 1 << 1;
const WIDE = 2 << 1;
const AFTER_JOINER = 1 << 3;
/** The bits from here up count the code points that have joined the cell. */
const JOINED_SHIFT = 4;
/** The longest emoji needs nine. Any more get cells of their own, or endless accents would make one endless cell. */
const MOST_JOINED = 11;

const UNICODE_11 = unicode11();

/** One for all terminals, so that V8 sees a single `charProperties` and inlines it into xterm.js's printing loop. */
export const WIDTHS: IUnicodeVersionProvider = {
  version: UNICODE_11.version,
  wcwidth: (code) => UNICODE_11.wcwidth(code),
  charProperties: (code, preceding) =>
    code <= LAST_ASCII ? NARROW : withBoundedCell(withWholeEmoji(code, preceding), preceding),
};

export function countWidthsAsAgentsDo(unicode: IUnicodeHandling): void {
  unicode.register(WIDTHS);
  unicode.activeVersion = WIDTHS.version;
}

/** How many cells a pane gives this text. */
export function widthOf(text: string): number {
  const cellsIn = (properties: number): number => (properties & (NARROW | WIDE)) >> 1;
  let [width, preceding] = [0, 0];
  for (const character of text) {
    const properties = WIDTHS.charProperties(character.codePointAt(0) ?? 0, preceding);
    width += cellsIn(properties) - (properties & JOINS ? cellsIn(preceding) : 0);
    preceding = properties;
  }
  return width;
}

/** The properties of a character that goes into the cell before it, and leaves that cell as wide as it was. */
export function joinedTo(preceding: number): number {
  return withBoundedCell(JOINS | (preceding & (NARROW | WIDE)), preceding);
}

export function joins(properties: number): boolean {
  return (properties & JOINS) !== 0;
}

/** The add-on hands out its table only by registering it. */
function unicode11(): IUnicodeVersionProvider {
  let table!: IUnicodeVersionProvider;
  const register = (registered: IUnicodeVersionProvider): void => {
    table = registered;
  };
  new Unicode11Addon().activate({ unicode: { register } } as Terminal);
  return table;
}

function withBoundedCell(properties: number, preceding: number): number {
  if (!(properties & JOINS)) return properties;
  const joined = (preceding >> JOINED_SHIFT) + 1;
  return joined > MOST_JOINED ? NARROW | (MOST_JOINED << JOINED_SHIFT) : properties | (joined << JOINED_SHIFT);
}

function withWholeEmoji(code: number, preceding: number): number {
  if (code === ZERO_WIDTH_JOINER && preceding & WIDE) return JOINS | WIDE | AFTER_JOINER;
  if (code < FIRST_EMOJI && !(preceding & AFTER_JOINER)) return UNICODE_11.charProperties(code, preceding);
  const character = String.fromCodePoint(code);
  const continuesEmoji =
    (code === EMOJI_SELECTOR && preceding !== 0) ||
    (preceding & AFTER_JOINER && PICTOGRAPH.test(character)) ||
    (preceding & WIDE && SKIN_TONE.test(character));
  if (continuesEmoji) return JOINS | WIDE;
  return WIDE_EMOJI.test(character) ? WIDE : UNICODE_11.charProperties(code, preceding);
}
