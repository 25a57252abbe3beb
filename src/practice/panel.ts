/** The rows below the conversation, which are redrawn in place: spinner, queue, the composer or a dialog, footer. */
import stringWidth from 'string-width';
import { EMPTY_FIELD, FIELD_MARK } from '../main/providers/practice/answers.ts';
import type { Dialog } from './dialog.ts';
import type { Draft, Piece } from './draft.ts';
import { type Style, styled, truncate, wrap } from './style.ts';

export const SPINNER_MS = 100;
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const MOST_DRAFT_ROWS = 8;
const MOST_QUEUE_ROWS = 3;
/** A box's two borders, and the footer under it. */
const CHROME_ROWS = 3;
/** The columns before a box's text: the border, a space and an indent. Two more close the row. */
const GUTTER = 4;
const BOX_LABELS = { shell: 'Permission', edit: 'Permission', question: 'Question', plan: 'Plan', form: 'Form' };

export interface View {
  readonly activity: { readonly label: string; readonly elapsedMs: number } | null;
  readonly queue: readonly Piece[];
  readonly draft: Draft;
  readonly dialog: Dialog | null;
}

export interface Size {
  readonly cols: number;
  readonly rows: number;
}

export interface Panel {
  readonly rows: string[];
  readonly caret: { readonly x: number; readonly y: number } | null;
}

export function panelOf({ activity, queue, draft, dialog }: View, { cols, rows }: Size): Panel {
  // The newest are shown, since a sender looks for the row that it has just added.
  const above = queue.slice(-MOST_QUEUE_ROWS).map(({ shown }) => styled('dim', `↳ ${truncate(shown, cols - 2)}`));
  if (activity && !dialog) above.unshift(spinnerRow(activity, cols));
  const inside = { cols: cols - GUTTER - 2, rows: Math.max(1, rows - above.length - CHROME_ROWS) };
  const footer = (text: string): string => styled('dim', `  ${truncate(text, cols - 2)}`);

  if (dialog) {
    const framed = box(BOX_LABELS[dialog.request.tool], dialogRows(dialog, inside), 'yellow', cols);
    return { rows: [...above, ...framed, footer(keysOf(dialog))], caret: null };
  }
  const { lines, x, y } = layOut(draft, inside.cols);
  const height = Math.min(MOST_DRAFT_ROWS, inside.rows);
  const first = Math.max(0, y + 1 - height);
  const inView = draft.isEmpty ? [styled('dim', 'Type a prompt')] : lines.slice(first, first + height);
  const body = inView.map((line, index) => `${index === 0 ? styled('cyan', '›') : ' '} ${line}`);
  const framed = box(lines.length > height ? 'more' : null, body, 'gray', cols);
  return {
    rows: [...above, ...framed, footer('Practice agent · scripted, no model · /help')],
    caret: { x: GUTTER + x, y: above.length + 1 + y - first },
  };
}

function spinnerRow({ label, elapsedMs }: NonNullable<View['activity']>, cols: number): string {
  const glyph = SPINNER.charAt(Math.floor(elapsedMs / SPINNER_MS) % SPINNER.length);
  const text = truncate(`${label} (${Math.floor(elapsedMs / 1000)}s · Esc interrupts)`, cols - 2);
  return styled('magenta', `${glyph} ${text}`);
}

function keysOf({ words, page }: Dialog): string {
  if (words) return 'Enter sends · Esc goes back';
  return page.multiple ? 'Space or a digit ticks · Enter goes on' : 'Enter or a digit picks · Esc cancels';
}

function choiceRows({ page, highlight, ticked, words }: Dialog, cols: number): string[] {
  const labels = page.choices.map((label, index) =>
    page.multiple ? `[${ticked.has(index) ? 'x' : ' '}] ${label}` : label,
  );
  const rows = [...labels, ...(page.field ? [page.field] : [])].map((label, index) =>
    index === highlight && !words ? styled('cyan', `❯ ${index + 1}. ${label}`) : `  ${index + 1}. ${label}`,
  );
  if (!words) return rows;
  const typed = truncate(words.pieces.map(({ shown }) => shown).join(''), cols);
  return rows.with(-1, styled('cyan', words.isEmpty ? EMPTY_FIELD : `${FIELD_MARK} ${typed}`));
}

function dialogRows(dialog: Dialog, inside: Size): string[] {
  const { request, page } = dialog;
  const choices = choiceRows(dialog, inside.cols);
  const notes = [
    ...(request.host ? [styled('yellow', `! ${truncate(`Reaches ${request.host}`, inside.cols)}`)] : []),
    ...(request.reason ? [styled('dim', truncate(`Why: ${request.reason}`, inside.cols))] : []),
  ];
  const detail = page.detail.split('\n').flatMap((line) => {
    const colour = request.tool === 'edit' ? diffColour(line) : 'reset';
    return wrap(line, inside.cols).map((row) => `  ${styled(colour, row)}`);
  });
  const room = inside.rows - choices.length - 1;
  const spaced = [...notes, '', ...detail, ''];
  const shown = [spaced, [...notes, ...detail], detail].find(({ length }) => length <= room);
  return [styled('bold', request.title), ...(shown ?? [...detail.slice(0, Math.max(1, room - 1)), '…']), ...choices];
}

function diffColour(line: string): Style {
  if (line.startsWith('+')) return 'green';
  return line.startsWith('-') ? 'red' : 'dim';
}

/** The right border is placed by column, so that it stays straight where we misjudge a character's width. */
function box(label: string | null, rows: string[], colour: Style, cols: number): string[] {
  const side = styled(colour, '│');
  return [
    styled(colour, `${(label ? `╭─ ${label} ` : '╭').padEnd(cols - 1, '─')}╮`),
    ...rows.map((row) => `${side} ${row}\x1b[${cols}G${side}`),
    styled(colour, `${'╰'.padEnd(cols - 1, '─')}╯`),
  ];
}

/** Breaks a draft into lines, at spaces where it can, and finds the caret among them. */
function layOut({ pieces, caret }: Draft, width: number): { lines: string[]; x: number; y: number } {
  const shown = (from: number, to?: number): string =>
    pieces
      .slice(from, to)
      .map((piece) => piece.shown.replace('\n', ''))
      .join('');
  const starts = [0];
  let [used, afterSpace] = [0, 0];
  pieces.forEach((piece, index) => {
    const needs = stringWidth(piece.shown);
    if (used + needs > width) {
      const fits = afterSpace > (starts.at(-1) ?? 0) && stringWidth(shown(afterSpace, index)) + needs <= width;
      const start = fits ? afterSpace : index;
      starts.push(start);
      used = stringWidth(shown(start, index));
    }
    used += needs;
    if (piece.text === ' ') afterSpace = index + 1;
    if (piece.text === '\n') {
      starts.push(index + 1);
      used = 0;
    }
  });
  const y = starts.findLastIndex((start) => start <= caret);
  const lines = starts.map((start, index) => shown(start, starts[index + 1]));
  return { lines, x: stringWidth(shown(starts[y] ?? 0, caret)), y };
}
