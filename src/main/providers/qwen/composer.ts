/** Qwen Code's composer: the rows between two lines that span the screen. Everything else that it draws is indented. */
import type { Cell, Frame } from '../../terminal/frame.ts';
import { draftIn } from '../draft.ts';
import { COLLAPSED_PASTE, type Composer, squash } from '../reading.ts';

const TEXT_COLUMN = 2;
/** The composer scrolls beyond this many rows, with no mark. */
const MAX_ROWS = 10;
const MARKERS = /\[Pasted\s+Content\s+\d+\s+chars\](?:\s+#\d+)?/g;
/** The upper line may carry the conversation's name. */
const UPPER_LINE = /^─+(?: .+ ──)?$/;
/** Drawn after a caret that is at the end of its row. */
const ZERO_WIDTH_SPACE = /\u200B/g;
const PLACEHOLDERS = ['Type your message or @path/to/file', "Press 'i' for INSERT mode and 'Esc' for NORMAL mode."].map(
  squash,
);
/** Words of the footer that have a placeholder's colour, in any language. */
const FOOTER_HINT = /[(（]shift|-- (?:INSERT|NORMAL)|Ctrl\+Q/i;
/** The list of agents below the footer has the keyboard, and drops a paste. */
const PANEL_HAS_KEYS = /^ {2}▸ /;
const TEAM_TABS = /^ +Main +│/;

export interface Input {
  /** The rows of its upper and its lower line. */
  readonly top: number;
  readonly bottom: number;
  readonly composer: Composer;
}

export function inputIn(frame: Frame): Input | null {
  const { lines } = frame;
  const bottom = lines.findLastIndex((row) => /^\S/.test(row));
  const top = lines.findLastIndex((row, y) => y < bottom && UPPER_LINE.test(row));
  // `*` is YOLO mode, `!` is shell mode, and `(r:)` searches the history.
  const [, glyph] = /^([>*!]|\(r:\))(?:\s|$)/.exec(lines[top + 1] ?? '') ?? [];
  if (top < 0 || lines[bottom] !== '─'.repeat(frame.cols) || !glyph) return null;

  const footer = lines.slice(bottom + 1);
  const drawn = draftIn(frame, { top: top + 1, bottom, left: TEXT_COLUMN }, MARKERS).replace(ZERO_WIDTH_SPACE, '');
  const isPlaceholder = drawn.startsWith('  ') && PLACEHOLDERS.includes(squash(drawn));
  const isEmpty = isPlaceholder || isGhost(frame, top + 1, bottom);
  // A team member's tab has a composer like the main one, but for its placeholder.
  const isMembers = isEmpty && !isPlaceholder && footer.some((row) => TEAM_TABS.test(row));
  const elsewhere = !'>*'.includes(glyph) || isMembers || footer.some((row) => PANEL_HAS_KEYS.test(row));
  const attached = /^ {2}Attachments:/.test(lines[top - 1] ?? '') ? COLLAPSED_PASTE : '';
  const [, mode] = /^ {2}-- (INSERT|NORMAL) --/m.exec(footer.join('\n')) ?? [];
  const composer: Composer = {
    text: attached + (isEmpty ? '' : drawn.trimEnd()),
    clipped: bottom - top - 1 >= MAX_ROWS,
    route: elsewhere ? 'elsewhere' : 'agent',
    ...(mode && { vimMode: mode === 'INSERT' ? 'insert' : 'normal' }),
  };
  return { top, bottom, composer };
}

export function asDrawn(text: string): string {
  return text.replace(MARKERS, COLLAPSED_PASTE);
}

/** A translated placeholder or a suggested prompt is not dim. Past the caret, it has the colour of the footer's hints. */
function isGhost(frame: Frame, top: number, bottom: number): boolean {
  const { cursor } = frame;
  if (cursor.visible && (cursor.x !== TEXT_COLUMN || cursor.y !== top)) return false;
  const rows = Array.from({ length: bottom - top }, (_, y) => frame.cells(top + y).slice(TEXT_COLUMN));
  const [, ...rest] = rows.flat();
  const ink = rest.filter(({ text }) => text.trim() !== '');
  const hint = hintCell(frame, bottom);
  return hint !== undefined && hint.color !== -1 && ink.length > 0 && ink.every(({ color }) => color === hint.color);
}

function hintCell(frame: Frame, bottom: number): Cell | undefined {
  const y = frame.lines.findLastIndex((row, at) => at > bottom && FOOTER_HINT.test(row));
  if (y < 0) return undefined;
  const cells = frame.cells(y);
  // One letter for each cell, so that a place in the text is a place in the row.
  return cells[
    cells
      .map(({ text }) => text[0] ?? ' ')
      .join('')
      .search(FOOTER_HINT)
  ];
}
