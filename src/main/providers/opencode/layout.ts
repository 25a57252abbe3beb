/** Where things are on opencode's screen: its sidebar, a menu that floats over everything, and boxes with a left edge. */
import { widthOf } from '../../../shared/character-widths.ts';
import type { Frame } from '../../terminal/frame.ts';
import type { Rows } from '../rows.ts';

const SIDEBAR_COLUMNS = 42;
/** In a window of this width or less, the sidebar is drawn over the conversation and not beside it. */
const NARROW = 120;
const SIDEBAR_FOOT = /• OpenCode \S+$/;
/**
 * A menu's first row: its title on the left and `esc` on the right. Past a margin, the page under the menu shows too.
 */
const MENU_TITLE = /\S {2,}esc(?:\/enter)?(?: {2}|$)/;
const DIFF_VIEWER = /^ Diff .*\n─+$/;
const TOAST_TOP = 2;
const TOAST = /┃[^┃]+┃$/;

/** The conversation's scroll bar stands this far from the right, apart from any text. */
const SCROLL_BAR = { margin: 2, thumb: / +[█▀▄]$/ };

export const EDGE = '┃';

export interface Layout {
  /** The screen without its sidebar and its scroll bar. */
  readonly rows: Rows;
  /** The sidebar or the viewer of changes hides the composer, or a part of it. */
  readonly covered: boolean;
  /** A row looks like a menu's title, at the height where menus open. A row of the conversation may look so too. */
  readonly titled: boolean;
}

export function layoutOf({ lines, cols }: Frame): Layout {
  const sidebar = SIDEBAR_FOOT.test(lines.at(-2) ?? '') || hasUnsignedSidebar(lines, cols);
  const quarter = Math.floor(lines.length / 4);
  const width = sidebar && cols > NARROW ? cols - SIDEBAR_COLUMNS : cols;
  return {
    rows: lines.map((row) => withoutScrollBar(width < cols ? upToColumn(row, width) : row, width)),
    covered: (sidebar && cols <= NARROW) || DIFF_VIEWER.test(lines.slice(0, 2).join('\n')),
    titled: lines.slice(quarter, quarter + 3).some((row) => MENU_TITLE.test(row)),
  };
}

/** opencode 2's sidebar ends in the project's folder. The composer's base stops short of it, and a dialog's last row is empty. */
function hasUnsignedSidebar(lines: Rows, cols: number): boolean {
  if (cols <= NARROW) return false;
  const width = cols - SIDEBAR_COLUMNS;
  const [above = '', last = ''] = lines.slice(-3);
  const isBesideComposer = upToColumn(above, width) === `  ╹${'▀'.repeat(width - 5)}`;
  return isBesideComposer || (upToColumn(last, width) === `  ${EDGE}` && last.length > width);
}

/** A notice floats at the top right for a few seconds, between two edges of its own. */
export function withoutToast(rows: Rows): Rows {
  // Any text may be between the edges: under a transparent theme, the conversation shows through the notice's blanks.
  if (!TOAST.test(rows[TOAST_TOP] ?? '')) return rows;
  const end = rows.findIndex((row, y) => y > TOAST_TOP && !TOAST.test(row));
  return rows.map((row, y) => (y >= TOAST_TOP && (end < 0 || y < end) ? row.replace(TOAST, '').trimEnd() : row));
}

/** The rows of that notice, if one is up. */
export function toastIn(rows: Rows): Rows {
  const bare = withoutToast(rows);
  return rows.map((row, y) => row.slice(bare[y]?.length));
}

/** The top of the box whose edge runs up from row `bottom`, in this column. */
export function topOfBox(rows: Rows, bottom: number, column: number): number {
  const edge = ' '.repeat(column) + EDGE;
  return rows.findLastIndex((row, y) => y <= bottom && !row.startsWith(edge)) + 1;
}

/** A box's rows, without its edge and its margin. */
export function inside(rows: Rows): Rows {
  return rows.map((row) => row.replace(/^ *┃ {0,2}/, ''));
}

function withoutScrollBar(row: string, width: number): string {
  const isBar = /[█▀▄]$/.test(row) && widthOf(row) === width - SCROLL_BAR.margin;
  return isBar ? row.replace(SCROLL_BAR.thumb, '') : row;
}

function upToColumn(row: string, columns: number): string {
  let [kept, width] = ['', 0];
  for (const character of row) {
    width += widthOf(character);
    if (width > columns) break;
    kept += character;
  }
  return kept.trimEnd();
}
