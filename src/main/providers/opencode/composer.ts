/** opencode's composer: a box on a base of half blocks, with the draft above the names of the agent and the model. */
import type { Frame } from '../../terminal/frame.ts';
import { holdsCursor } from '../draft.ts';
import { COLLAPSED_PASTE, type Composer } from '../reading.ts';
import { type Rows, unwrapped } from '../rows.ts';
import { EDGE, inside, topOfBox } from './layout.ts';

/** The composer's lower edge. The last one on screen is real: a quoted one has the real one, or a dialog, below it. */
const BASE = /^ +╹▀{8,}$/;
const BOX_ROW = /^ +┃/;
/** The completion list stands on the composer, with a margin of one column to the composer's two. */
const COMPLETION = /^ +┃ \S/;
export const MARKERS = /\[\s*(?:Pasted\s+~\s*\d+\s+lines|(?:Image|PDF)\s+\d+)\s*\]/g;
const PLACEHOLDER = /^(?:Ask anything|Run a command)… ".*"$/;
const TEXT_OFFSET = '┃  '.length;

export interface ComposerBox {
  /** Its first row, or that of the completion list. */
  readonly top: number;
  readonly composer: Composer;
  readonly focused: boolean;
  /** The row under the base. */
  readonly footer: string;
}

export function composerIn(frame: Frame, rows: Rows): ComposerBox | null {
  const drawnBase = rows.findLastIndex((row) => BASE.test(row));
  // A theme with a transparent composer leaves the base's row blank.
  const base = drawnBase >= 0 ? drawnBase : rows.findLastIndex((row) => BOX_ROW.test(row)) + 1;
  const footer = rows[base + 1];
  const left = rows[base] === '' ? (rows[base - 1]?.indexOf(EDGE) ?? -1) : (rows[drawnBase]?.indexOf('╹') ?? -1);
  if (left < 0 || !footer || rows.slice(base + 1).some((row) => row.startsWith('  ┃'))) return null;

  const top = topOfBox(rows, base - 1, left);
  const listed = rows.slice(top, base).findLastIndex((row) => COMPLETION.test(row)) + 1;
  const [margin, ...body] = inside(rows.slice(top + listed, base));
  const gap = body.lastIndexOf('');
  const names = unwrapped(body.slice(gap + 1));
  if (margin !== '' || gap < 1 || names === '') return null;

  const area = { top: top + listed + 1, bottom: top + listed + 1 + gap, left: left + TEXT_OFFSET };
  const focused = frame.cursor.visible && holdsCursor(frame, area) && frame.cursor.x >= area.left;
  // Without its base, only the cursor tells the composer from a box in the conversation.
  if (drawnBase < 0 && !focused) return null;
  const lines = body.slice(0, gap);
  // The placeholder is in the muted colour that the footer ends in.
  const muted = frame.cells(base + 1)[footer.length - 1]?.color;
  const isPlaceholder = PLACEHOLDER.test(unwrapped(lines)) && frame.cells(area.top)[area.left]?.color === muted;
  const drawn = isPlaceholder ? '' : lines.join('\n').replace(MARKERS, COLLAPSED_PASTE);
  const composer: Composer = {
    // Blank lines count, since words may have scrolled out of view above them.
    text: drawn.trimEnd() || drawn,
    clipped: lines.length >= Math.max(6, Math.floor(rows.length / 3)),
    route: !focused || names === 'Shell' ? 'elsewhere' : listed > 0 ? 'completion' : 'agent',
  };
  return { top, composer, focused, footer };
}
