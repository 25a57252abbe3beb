/**
 * Gemini CLI's composer. Every prompt in the conversation is drawn just like it, so it is known by the rule that the
 * status rows have above it. The caret is no guide: it goes when the terminal loses focus.
 */
import type { Frame } from '../../terminal/frame.ts';
import { draftIn } from '../draft.ts';
import { type Composer, squash } from '../reading.ts';
import { type Rows, withoutTrailingBlanks } from '../rows.ts';

const TEXT_COLUMN = 3;
/** It scrolls beyond this, with no mark. */
const MAX_ROWS = 10;
const FOOTER_ROWS = 2;
const MARKERS = /\[Pasted\s+Text:\s+\d+\s+(?:lines|chars)(?:\s+#\d+)?\]/g;
const VIM_NORMAL_MODE = "Press 'i' for INSERT mode.";
/** These are in a colour of the theme's, and not dim. */
const PLACEHOLDERS = [
  'Type your message or @path/to/file',
  'Type your shell command',
  "Press 'Esc' for NORMAL mode.",
  VIM_NORMAL_MODE,
].map(squash);

export interface Input {
  /** The row of the rule. */
  readonly rule: number;
  readonly composer: Composer;
}

export function inputIn(frame: Frame): Input | null {
  const lines = withoutTrailingBlanks(frame.lines);
  const edgeAbove = (row: number): number => lines.findLastIndex((line, y) => y < row && /^\S/.test(line));
  const bottom = edgeAbove(lines.length);
  const top = edgeAbove(bottom);
  const rule = edgeAbove(top);
  const spans = (y: number, glyph: string): boolean => lines[y] === glyph.repeat(frame.cols);
  // With no background colour, its edges are rules too.
  const framed = (spans(top, '▄') && spans(bottom, '▀')) || (spans(top, '─') && spans(bottom, '─'));
  // `*` is YOLO mode, `!` is shell mode, and `(r:)` searches the history.
  const [, glyph] = /^ ([>*!]|\(r:\))(?: |$)/.exec(lines[top + 1] ?? '') ?? [];
  if (!framed || !spans(rule, '─') || !glyph) return null;

  const drawn = draftIn(frame, { top: top + 1, bottom, left: TEXT_COLUMN, right: 0 }, MARKERS);
  const isPlaceholder = drawn.startsWith('  ') && PLACEHOLDERS.includes(squash(drawn));
  const elsewhere = !'>*'.includes(glyph) || drawn.trim() === VIM_NORMAL_MODE || shellHasKeys(lines);
  const listed = lines.length - bottom - 1 > FOOTER_ROWS;
  return {
    rule,
    composer: {
      text: isPlaceholder ? '' : drawn,
      clipped: bottom - top - 1 >= MAX_ROWS,
      route: elsewhere ? 'elsewhere' : listed ? 'completion' : 'agent',
    },
  };
}

/** The box of a running command says when it has the keyboard, and so does the panel of background commands. */
function shellHasKeys(lines: Rows): boolean {
  const boxed = (words: string): boolean => lines.some((row) => row.startsWith('│') && row.includes(words));
  return boxed(' to unfocus)') || (boxed('(PID:') && boxed('(Focused)'));
}
