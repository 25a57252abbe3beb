/** Takes Gemini CLI's screen apart: inline or in a buffer of its own, in the full view or the minimal one. */
import type { Frame } from '../../terminal/frame.ts';
import type { Composer } from '../reading.ts';
import { type Rows, withoutTrailingBlanks } from '../rows.ts';
import { type Input, inputIn } from './composer.ts';
import { lastBox } from './dialog.ts';

/** The status rows: a passing hint, and under it the spinner or the hooks that ran in the last 3 s. */
const STATUS_ROWS = 2;
/** Words that show work when the spinner is switched off. A narrow window can push them out and leave the spinner. */
const AT_WORK = /\(esc to|^ {1,2}Thinking\.\.\.|Shell awaiting input|^Tip: /;
/** A hint with no room on the right is drawn over the spinner, as a tip is. */
const COVERED = /^(?:\? for shortcuts|press tab twice)/;
/** The spinner of the status row, a compaction or a resume. The agent's words start in column 2. */
const SPINNER = /^ ?[\u2801-\u28ff] /;
const ENTRY = /^[▄▀✦╭╰✕ℹ⚠>]/;
const QUEUE_HEADING = '  Queued (press ↑ to edit):';
const QUEUEING_AT_START = /^ℹ +(?:Initializing\.\.\.|Waiting for MCP servers)/;
const SCROLL_BAR = /[█▄▀]$/;

export interface Parts {
  /** Each entry starts in the first column, and its other rows are indented. */
  readonly conversation: Rows;
  /** The user has scrolled up, so the conversation's newest entry is out of view. */
  readonly scrolledBack: boolean;
  /** The inside of the dialog or menu that is open. */
  readonly box: Rows | null;
  readonly queued: readonly string[];
  /** A queued prompt would be in view. */
  readonly seesQueue: boolean;
  readonly working: boolean;
  readonly composer: Composer | null;
}

export const NO_PARTS: Parts = {
  conversation: [],
  scrolledBack: false,
  box: null,
  queued: [],
  seesQueue: false,
  working: false,
  composer: null,
};

export function drawnParts(drawn: Frame): Parts {
  const barred = drawn.lines.map((_, y) => hasScrollBar(drawn, y));
  const frame = { ...drawn, lines: drawn.lines.map((row, y) => (barred[y] ? row.slice(0, -1).trimEnd() : row)) };
  const input = inputIn(frame);
  if (!input) return { ...NO_PARTS, conversation: frame.lines, box: lastBox(frame.lines) };

  const above = aboveInput(frame, input);
  const end = withoutTrailingBlanks(above.conversation).length - 1;
  return {
    ...above,
    scrolledBack: barred.includes(true) && barred.lastIndexOf(true) < end,
    // With one setting the composer stays under a dialog, so a box above it may be one. While Gemini works, the last
    // box is a tool's, whatever that tool has printed.
    box: above.working ? null : lastBox(above.conversation),
    composer: input.composer,
  };
}

/** The scroll bar is in the last column. A row of one repeated block is a prompt's edge instead. */
function hasScrollBar({ lines, cells }: Frame, y: number): boolean {
  const row = lines[y] ?? '';
  return SCROLL_BAR.test(row) && !/^(.)\1+$/.test(row) && SCROLL_BAR.test(cells(y).at(-1)?.text ?? '');
}

/** Splits the conversation from what follows it: the queue, the to-do list under its own line, and the status rows. */
function aboveInput(frame: Frame, input: Input): Pick<Parts, 'conversation' | 'queued' | 'seesQueue' | 'working'> {
  const rows = frame.lines.slice(0, input.top);
  const status = Math.max(input.top - STATUS_ROWS, 0);
  const entry = rows.findLastIndex((row) => ENTRY.test(row));
  const queue = rows.findIndex((row, y) => y > entry && row === QUEUE_HEADING && frame.cells(y)[2]?.dim);
  const toDos = rows.findIndex((row, y) => y > entry && row.startsWith('─') && rows[y + 1]?.startsWith(' Todo '));
  const listed = queue < 0 ? [] : rows.slice(queue + 1, status);
  const end = listed.findIndex((row) => !row.startsWith('    '));
  const working =
    rows.slice(entry + 1).some((row) => SPINNER.test(row)) ||
    rows.slice(status).some((row) => AT_WORK.test(row) || mayHideWork(row, frame));
  // The minimal view draws no queue, so there may be one until the agent has started and is at rest.
  const hidesQueue = input.minimal && (working || QUEUEING_AT_START.test(rows[entry] ?? ''));
  return {
    conversation: rows.slice(0, Math.min(...[queue, toDos, status].filter((y) => y >= 0))),
    queued: (end < 0 ? listed : listed.slice(0, end)).map((row) => row.trim().replace(/…$/, '')),
    // In a low window, a tall draft pushes the status rows and the queue out of view.
    seesQueue: input.top >= STATUS_ROWS && !hidesQueue,
    working,
  };
}

/**
 * Whether a hint or a long list of hooks may cover the spinner. Hooks' names also stay for 3 s after a turn, so the
 * title decides: it starts with `◇` at rest.
 */
function mayHideWork(row: string, { cols, title }: Frame): boolean {
  const crowded = COVERED.test(row) || (row.includes('Executing Hook') && row.length >= cols);
  return crowded && !title.startsWith('◇');
}
