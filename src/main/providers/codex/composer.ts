/** Codex's composer: a shaded band where the terminal tells its colours, and otherwise a band between two rules. */
import type { Frame } from '../../terminal/frame.ts';
import { draftIn, holdsCursor } from '../draft.ts';
import type { Composer } from '../reading.ts';
import { lastParagraph, type Rows, withoutTrailingBlanks } from '../rows.ts';

export const MARKERS = /\[(?:Pasted\s+Content\s+\d+\s+chars|Image\s+#\d+)\](?: #\d+)?/g;
const RULE = /^─.*─$/;
const PROMPT = /^[›!](?: |$)/;
/** The vim mode's name, at the right of the footer, alone or among other notes. */
const VIM_MODE = /(?: {2}|[·|] |Vim: )(INSERT|NORMAL|REPLACE|(?<=Vim: )\w+)(?:$| {2}| [·|] )/;
/** The footer names the model, the folder and the conversation, wrapped over up to three rows, and then has a row of hints. */
const FOOTER_ROWS = 4;

interface ComposerBand {
  /** The rule or the blank row above the text. */
  readonly top: number;
  readonly composer: Composer;
  readonly footer: Rows;
}

export function composerBand(frame: Frame): ComposerBand | null {
  const lines = withoutTrailingBlanks(frame.lines);
  const first = lines.findLastIndex((row) => /^\S/.test(row) && !RULE.test(row));
  const prompt = lines[first] ?? '';
  const upper = lines[first - 1] ?? '';
  if (!PROMPT.test(prompt) || (upper !== '' && !RULE.test(upper))) return null;

  const bottom = upper === '' ? shadedBottom(frame, lines, first) : lines.findLastIndex((row) => RULE.test(row));
  if (bottom <= first) return null;
  const footer = lines.slice(bottom + 1);
  const band = { top: first - 1, footer };
  // Browsing the conversation takes the cursor away, but opens only from an empty composer, so there is no draft.
  if (footer.some((row) => /^ {2}Browsing\b/.test(row))) {
    return { ...band, composer: { text: '', clipped: false, route: 'elsewhere' } };
  }

  const area = { top: first, bottom, left: 2, right: 'margin' } as const;
  // A past prompt starts with the same glyph but is dim, and a list's pointer is the same glyph but has no cursor.
  if (!frame.cursor.visible || !holdsCursor(frame, area) || frame.cells(first)[0]?.dim) return null;
  const text = draftIn(frame, area, MARKERS);
  if (text === '' && footer.length === 0) return null;
  const marked = [first, bottom - 1].some((y) => /[↑↓]/.test(frame.cells(y).at(-1)?.text ?? ''));
  const route = prompt.startsWith('!') ? 'elsewhere' : 'agent';
  return { ...band, composer: { text, clipped: marked || footer.length === 0, route, ...vimModeIn(footer) } };
}

/** The replace mode counts as insert mode, since Esc leaves both alike. */
function vimModeIn(footer: Rows): Pick<Composer, 'vimMode'> {
  const [, mode] = footer.map((row) => VIM_MODE.exec(row)).findLast(Boolean) ?? [];
  return mode ? { vimMode: mode.toLowerCase() === 'normal' ? 'normal' : 'insert' } : {};
}

/** Shading is not text, so the band ends at the blank row above the footer, unless a tall draft has pushed that off. */
function shadedBottom({ cursor }: Frame, lines: Rows, first: number): number {
  const { length } = lastParagraph(lines);
  const gap = lines.length - length - 1;
  if (length <= FOOTER_ROWS && gap > first && (gap > cursor.y || !cursor.visible)) return gap;
  return Math.max(lines.length, cursor.y + 1);
}
