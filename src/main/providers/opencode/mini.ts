/**
 * The screen of `opencode --mini`. The conversation scrolls by as plain output, above a live area that holds the
 * composer and a status row, or a dialog. Nothing frames that area, but its blanks are painted in a colour.
 */
import type { Frame } from '../../terminal/frame.ts';
import { transcriptOf } from '../conversation.ts';
import { holdsCursor } from '../draft.ts';
import { type Composer, type Dialog, UNRECOGNISED } from '../reading.ts';
import { type Rows, withoutTrailingBlanks } from '../rows.ts';
import type { Seen } from '../rules.ts';
import { dialogIn } from './dialog.ts';

/** The agent's name in capitals, or `SHELL`. */
const STATUS_ROW = /^ [^\sa-z]{2,}(?: [^\sa-z]+)*(?: {2}|$)/;
const BUSY = /^ \S.*? {2}(?:[■⬝]{4}|\[⋯\])|\binterrupt\b/;
const QUEUED = /\b\d+ queued\b/;
const PLACEHOLDER = /^(?:Ask anything|Run a command)\.\.\. "/;
const MAX_DRAFT_ROWS = 6;
const DIALOG_MARGIN = 2;
const SCROLL_BAR = / *[█▀▄]$/;
/** A dialog's scroll bar stands within this many columns of the right edge. */
const SCROLL_BAR_MARGIN = 5;

export function miniIn(frame: Frame): { readonly seen: Seen; readonly busy: boolean } | null {
  const rows = withoutTrailingBlanks(frame.lines);
  const margin = marginIn(frame, rows);
  if (margin < 0) return null;
  const last = rows.at(-1) ?? '';
  const status = STATUS_ROW.test(last) && rows.at(-2) === '' ? last : null;
  const composer = status ? composerIn(frame, rows, margin + 1, status) : commandIn(frame, rows, margin + 1);
  const dialog = composer ? null : dialogBelow(frame, rows, margin);
  if (!composer && !dialog) return null;
  const { rule, activity, ...unseen } = UNRECOGNISED;
  const pendingInput = status === null ? 'unknown' : QUEUED.test(status) ? 'yes' : 'no';
  const transcript = transcriptOf(frame, rows.slice(0, margin));
  return { seen: { ...unseen, pendingInput, composer, dialog, transcript }, busy: BUSY.test(status ?? '') };
}

/**
 * The blank row that opens the live area, or -1. A reply's rows may be painted too, so the result can be too high. That
 * errs on the safe side: some of the reply is taken for a draft.
 */
function marginIn(frame: Frame, rows: Rows): number {
  const isPlain = (y: number): boolean => {
    const end = frame.cells(y).at(-1);
    return end?.text === ' ' && end.color === -1;
  };
  const lastPlain = rows.findLastIndex((_, y) => isPlain(y));
  return rows.findIndex((row, y) => y > lastPlain && row === '');
}

function composerIn(frame: Frame, rows: Rows, top: number, status: string): Composer | null {
  const area = { top, bottom: rows.length - 2, left: 0 };
  if (!frame.cursor.visible || !holdsCursor(frame, area)) return null;
  const lines = rows.slice(top, area.bottom);
  // The placeholder is in the muted colour that the status row ends in.
  const muted = frame.cells(rows.length - 1)[status.length - 1]?.color;
  const isPlaceholder = PLACEHOLDER.test(lines.join(' ')) && frame.cells(top)[0]?.color === muted;
  const drawn = isPlaceholder ? '' : lines.join('\n');
  const clipped = lines.length >= MAX_DRAFT_ROWS;
  return {
    // A reply under way leaves blank rows too, so they count only where words may have scrolled out of view above them.
    text: drawn.trim() || (clipped ? drawn : ''),
    clipped,
    route: status.startsWith(' SHELL') ? 'elsewhere' : 'agent',
  };
}

/** The list that completes a slash command takes the status row's place. */
function commandIn({ cursor }: Frame, rows: Rows, top: number): Composer | null {
  const text = rows[top] ?? '';
  const isTyped = cursor.visible && cursor.y === top && text.startsWith('/') && rows[top + 1] === '';
  return isTyped ? { text, clipped: false, route: 'completion' } : null;
}

/** A dialog is worded as in the full interface, but has a blank row under its title. */
function dialogBelow(frame: Frame, rows: Rows, margin: number): Dialog | null {
  const first = rows.findIndex((row, y) => y > margin && row !== '');
  const own = rows.map((_, y) => y).slice(first - 1);
  if (first < 0 || own.some((y) => /^ ?\S/.test(rows[y] ?? ''))) return null;
  const kept = rows[first]?.includes('△ Permission') ? own.filter((y) => y !== first + 1) : own;
  return dialogIn({
    rows: kept.map((y) => withoutScrollBar(frame, y).slice(DIALOG_MARGIN)),
    editing: frame.cursor.visible,
    asksForReason: true,
    cells: (y) => frame.cells(kept[y] ?? 0),
  });
}

/** A scroll bar shows in a page's first frame even where all of it fits, and would make that frame another dialog. */
function withoutScrollBar(frame: Frame, y: number): string {
  const row = frame.lines[y] ?? '';
  const edge = frame.cells(y).slice(-SCROLL_BAR_MARGIN);
  return edge.some(({ text }) => SCROLL_BAR.test(text)) ? row.replace(SCROLL_BAR, '') : row;
}
