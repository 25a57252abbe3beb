/** The text that somebody put in a composer, apart from what the agent draws there by itself. */
import type { Cell, Frame } from '../terminal/frame.ts';
import { COLLAPSED_PASTE } from './reading.ts';

export interface TextArea {
  readonly top: number;
  /** The row after the last. */
  readonly bottom: number;
  /** The columns that the prompt glyph and any border take on the left. */
  readonly left: number;
  /**
   * What a row ends in: a `margin` of one column that is kept for scroll marks, or a `border`, whose column varies where
   * the agent and the terminal disagree on a letter's width.
   */
  readonly right?: 'margin' | 'border';
}

/** A slash command's argument hint is drawn two spaces past it, with the caret between, in a colour rather than dim. */
const ARGUMENT_HINT = /^(\/\S+) {2}[<[]/;

export function holdsCursor({ cursor }: Frame, { top, bottom }: TextArea): boolean {
  return cursor.y >= top && cursor.y < bottom;
}

/** `markers` matches what the agent draws for a long paste or an image. It must be global, and allow for wrapping. */
export function draftIn(frame: Frame, area: TextArea, markers: RegExp): string {
  const rows: Cell[][] = [];
  for (let y = area.top; y < area.bottom; y++) {
    const cells = frame.cells(y);
    const ends = { margin: cells.length - 1, border: cells.findLastIndex(isInk) };
    rows.push(cells.slice(area.left, area.right && ends[area.right]));
  }
  const text = withoutGhost(frame, area, rows)
    .map((cells) => textOf(cells).trimEnd())
    .join('\n');
  const [, command] = ARGUMENT_HINT.exec(text) ?? [];
  const hinted = command && frame.cursor.y === area.top && [0, 1].includes(frame.cursor.x - area.left - command.length);
  return (hinted ? command : text).replace(markers, COLLAPSED_PASTE).trimEnd();
}

/** Drops a placeholder or a suggested completion, which is dim from the caret on. The caret's cell may be inverse. */
function withoutGhost({ cursor, cols, cells }: Frame, area: TextArea, rows: Cell[][]): Cell[][] {
  const y = cursor.y - area.top;
  const row = rows[y];
  if (!row) return rows;
  const isTyped = (cell: Cell): boolean => isInk(cell) && !cell.dim;
  // A placeholder shows only in an empty composer, so the draft is empty whatever else is drawn. Any other text is left
  // over from letters whose width the agent misjudged, and so failed to erase.
  const [first, second] = row;
  if (y === 0 && cursor.x === area.left && first && isInk(first) && first.dim && second?.dim) return [];
  if (rows.slice(y + 1).some((cells) => cells.some(isTyped))) return rows;

  let end = row.findLastIndex(isTyped) + 1;
  if (row[end - 1]?.inverse && row.slice(end).some(isInk)) end--;
  const ghost = row.findIndex((cell, x) => x >= end && isInk(cell));
  const wideCells = cols - cells(cursor.y).length;
  if (ghost < 0 || area.left + ghost + wideCells < cursor.x) return rows;
  return [...rows.slice(0, y), row.slice(0, ghost)];
}

function isInk(cell: Cell): boolean {
  return cell.text.trim() !== '';
}

function textOf(cells: readonly Cell[]): string {
  return cells.map((cell) => cell.text).join('');
}
