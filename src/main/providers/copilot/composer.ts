/** Copilot's composer, in either of its frames, and the footer below it. */
import type { Frame } from '../../terminal/frame.ts';
import { draftIn, holdsCursor } from '../draft.ts';
import type { Composer } from '../reading.ts';
import { type Rows, unwrapped, withoutTrailingBlanks } from '../rows.ts';

/** A long paste, a paste that was saved to a file, and an attachment, as it is drawn and as its hook names it. */
export const MARKERS =
  /\[Paste\s+#\d+(?:\s+-\s+\d+\s+lines)?\]|\[Saved\s+pasted\s+content\s+to\s+workspace\s+\([^)]+\)\s+id=\d+\]|\[(?:📷|📄|image:|file:)\s[^\]]+\]/g;

/** The second frame is for terminals without true colour. Both start in column 0, where no quoted text can. */
const FRAMES = [
  // A row of the conversation whose width Copilot misjudged can run over the upper edge.
  { top: /^╻/, first: /^┃/, rest: /^┃/, bottom: /^╹▀{8,}$/ },
  { top: /^─{8,}$/, first: /^[❯!]/, rest: /^(?: {2}|$)/, bottom: /^─{8,}$/ },
];
const LEFT = 2;
/** A taller draft scrolls, with no mark to say so. The limit depends on the height, and is never below this share of it. */
const SCROLLS_FROM = { share: 1 / 3, rows: 8 };
const SHELL_MODE = /(?:^| · )Shell(?: ·|$)|\bexit shell mode\b/;

export interface DrawnComposer {
  readonly top: number;
  readonly composer: Composer;
  readonly footer: Rows;
}

export function composerIn(frame: Frame): DrawnComposer | null {
  const lines = withoutTrailingBlanks(frame.lines);
  const style = FRAMES.find((each) => lines.some((row) => each.bottom.test(row)));
  if (!style) return null;
  const bottom = lines.findLastIndex((row) => style.bottom.test(row));
  const top = lines.findLastIndex((row, y) => y < bottom && style.top.test(row));
  const [first = '', ...rest] = lines.slice(top + 1, bottom);
  // The user's own status line may be part of the footer, but a dialog's box may not.
  const footer = lines.slice(bottom + 1);
  if (top < 0 || footer.length === 0 || footer.some((row) => /^[╭╰]─{8}/.test(row))) return null;
  if (!style.first.test(first) || !rest.every((row) => style.rest.test(row))) return null;

  const area = { top: top + 1, bottom, left: LEFT };
  const text = withoutSuggestion(frame, draftIn(frame, area, MARKERS));
  const hints = unwrapped(footer);
  const [, mode] = /^-- (INSERT|NORMAL) --/.exec(hints) ?? [];
  const elsewhere = first.startsWith('!') || SHELL_MODE.test(hints) || !holdsCursor(frame, area);
  const composer: Composer = {
    text,
    clipped: bottom - area.top >= Math.min(SCROLLS_FROM.rows, Math.floor(frame.lines.length * SCROLLS_FROM.share)),
    route: elsewhere ? 'elsewhere' : 'agent',
    ...(mode && { vimMode: mode === 'INSERT' ? 'insert' : 'normal' }),
  };
  return { top, composer, footer };
}

/** The rest of a slash command's name, or a hint of its arguments, is drawn from the caret on, in another colour. */
function withoutSuggestion({ cursor, cells }: Frame, text: string): string {
  if (!/^\/[^\n]*$/.test(text) || cursor.x <= LEFT) return text;
  const row = cells(cursor.y);
  const after = row.slice(cursor.x).filter((cell) => cell.text.trim() !== '');
  const isSuggested = after.length > 0 && after.every(({ color }) => color !== row[LEFT]?.color);
  return isSuggested ? text.slice(0, cursor.x - LEFT).trimEnd() : text;
}
