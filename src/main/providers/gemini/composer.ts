/**
 * Gemini CLI's composer. Every prompt in the conversation is drawn just like it, so it is known by the status rows
 * above it. The caret is no guide: it goes when the terminal loses focus.
 */
import type { Frame } from '../../terminal/frame.ts';
import { draftIn } from '../draft.ts';
import { COLLAPSED_PASTE, type Composer, squash } from '../reading.ts';
import { type Rows, withoutTrailingBlanks } from '../rows.ts';

const TEXT_COLUMN = 3;
/** The composer scrolls beyond this many rows, with no mark, or with a scroll bar in the terminal buffer. */
const MAX_ROWS = 10;
const SCROLL_BAR = / *[█▄▀]$/gm;
const FOOTER_ROWS = 2;
export const MARKERS = /\[Pasted\s+Text:\s+\d+\s+(?:lines|chars)(?:\s+#\d+)?\]/g;
/** A mention, up to the extension that makes it a picture's, if it has one. */
const MENTION = /\\?@(?:\\ |\S)+?(?:(\.(?:png|jpe?g|gif|webp|svg|bmp)\b)|(?=\s|$))/gi;
/** What Gemini draws for a picture's mention while the caret is elsewhere. */
const PICTURE = /\\?\[Image\s[^\]]{1,24}\.(?:png|jpe?g|gif|webp|svg|bmp)\]/gi;
/** Placeholders are not dim, so their words identify them. Both vim modes take a paste and Enter alike. */
const PLACEHOLDERS = [
  'Type your message or @path/to/file',
  'Type your shell command',
  "Press 'Esc' for NORMAL mode.",
  "Press 'i' for INSERT mode.",
].map(squash);
/** The row that names the approval mode, under the horizontal line. Only the full view has it. */
export const APPROVAL_MODE = /^ ?(?:\S+ to accept edits|auto-accept edits|plan \S+ to|YOLO \S|shell mode enabled)/;
/** What the minimal view has above a draft. */
const MINIMAL_STATUS = /^$|^[\u2801-\u28ff] |^Tip: |^ ?● |^ (?:Thinking|Executing Hook)|\(esc to|% used$/;

export interface Input {
  /** The first row below the status rows: the horizontal line, or else the composer's upper edge. */
  readonly top: number;
  readonly minimal: boolean;
  readonly composer: Composer;
}

export function inputIn(frame: Frame): Input | null {
  const lines = withoutTrailingBlanks(frame.lines);
  // Gemini takes the vowel signs of Indian scripts to have no width, so a row of them runs on into the next.
  const runsOn = (y: number): boolean => /\p{Mc}/u.test(lines[y - 1] ?? '') && !/^[─-▟]/.test(lines[y] ?? '');
  const edgeAbove = (row: number): number =>
    lines.findLastIndex((line, y) => y < row && /^\S/.test(line) && !runsOn(y));
  const bottom = edgeAbove(lines.length);
  const top = edgeAbove(bottom);
  const rule = edgeAbove(top);
  const spans = (y: number, glyph: string): boolean => lines[y] === glyph.repeat(frame.cols);
  // The composer's edges are half blocks, or plain lines where it has no background colour.
  const framed = (spans(top, '▄') && spans(bottom, '▀')) || (spans(top, '─') && spans(bottom, '─'));
  // `*` is YOLO mode, `!` is shell mode, and `(r:)` searches the history.
  const [, glyph] = /^ ([>*!]|\(r:\))(?: |$)/.exec(lines[top + 1] ?? '') ?? [];
  if (!framed || !glyph) return null;

  const drawn = draftIn(frame, { top: top + 1, bottom, left: TEXT_COLUMN }, MARKERS);
  const ruled = spans(rule, '─');
  const underStatus = MINIMAL_STATUS.test(lines[top - 1] ?? '') && [lines[top - 2], lines[top - 3]].includes('');
  if (!ruled && !underStatus && !isPlaceholder(drawn)) return null;

  const full = ruled && APPROVAL_MODE.test(lines[rule + 1] ?? '');
  // A completion list is below the composer or, in the alternate buffer, above it in the approval mode's place.
  const listed = lines.length - bottom - 1 > (full ? FOOTER_ROWS : 0) || (ruled && !full && /^\/|@/.test(drawn));
  const elsewhere = !'>*'.includes(glyph) || shellHasKeys(lines.filter((row) => row.startsWith('│')));
  return {
    top: ruled ? rule : top,
    minimal: !full,
    composer: composerOf(drawn, bottom - top - 1, elsewhere ? 'elsewhere' : listed ? 'completion' : 'agent'),
  };
}

export function composerOf(drawn: string, rows: number, route: Composer['route']): Composer {
  const clipped = rows >= MAX_ROWS;
  return { text: isPlaceholder(drawn) ? '' : asDrawn(clipped ? drawn.replace(SCROLL_BAR, '') : drawn), clipped, route };
}

/** With `ui.escapePastedAtSymbols`, Gemini puts a backslash before each pasted `@`. */
export function asDrawn(text: string): string {
  return text
    .replace(MARKERS, COLLAPSED_PASTE)
    .replace(PICTURE, COLLAPSED_PASTE)
    .replace(MENTION, (mention, extension) => (extension ? COLLAPSED_PASTE : mention))
    .replace(/\\(\s*@)/g, '$1');
}

function isPlaceholder(drawn: string): boolean {
  return drawn.startsWith('  ') && PLACEHOLDERS.includes(squash(drawn));
}

/** The box of a running command says when it has the keyboard, and so does the panel of background commands. */
export function shellHasKeys(boxed: Rows): boolean {
  const says = (words: string): boolean => boxed.some((row) => row.includes(words));
  return says(' to unfocus)') || (says('(PID:') && says('(Focused)'));
}
