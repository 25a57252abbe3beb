/** Prints each entry once, so that the conversation goes into scrollback, and redraws only the panel below it. */
import { panelOf, type Size, type View } from './panel.ts';
import { type Entry, entryRows } from './transcript.ts';

/** One synchronized repaint, without the terminal's own wrapping, which would upset our count of rows. */
const BEGIN = '\x1b[?2026h\x1b[?7l\x1b[?25l';
const END = '\x1b[?7h\x1b[?2026l';
const ERASE_ALL = '\x1b[H\x1b[2J\x1b[3J';
const SHOW_CURSOR = '\x1b[?25h';

export class Painter {
  #last: { entries: readonly Entry[]; printed: number; size: Size; cursorRow: number } | null = null;

  /** The output that brings the terminal up to date. `entries` only grows; a new array starts the screen afresh. */
  paint(entries: readonly Entry[], view: View, size: Size): string {
    // A resize reflows what was drawn in ways that we cannot follow, so it starts afresh too.
    const last = this.#last;
    const kept =
      last?.entries === entries && last.size.cols === size.cols && last.size.rows === size.rows ? last : null;
    const fresh = entries.slice(kept?.printed).flatMap((entry) => entryRows(entry, size.cols));
    const { rows, caret } = panelOf(view, size);
    const bottom = rows.length - 1;
    this.#last = { entries, printed: entries.length, size, cursorRow: caret?.y ?? bottom };
    return [
      BEGIN,
      kept ? erasePanel(kept.cursorRow) : ERASE_ALL,
      [...fresh, ...rows].join('\r\n'),
      caret ? `\x1b[${bottom - caret.y}A\x1b[${caret.x + 1}G${SHOW_CURSOR}` : '',
      END,
    ].join('');
  }

  /** The output that takes the panel away and leaves the conversation. */
  leave(): string {
    return `${this.#last ? erasePanel(this.#last.cursorRow) : ''}${SHOW_CURSOR}`;
  }
}

function erasePanel(cursorRow: number): string {
  return `\r\x1b[${cursorRow}A\x1b[J`;
}
