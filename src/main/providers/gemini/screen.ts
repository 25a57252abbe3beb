/**
 * Gemini CLI's screen: the conversation, and then a dialog or else panels, the status rows, the composer and the footer.
 * No rule reads the title, which says Ready behind the trust dialog, and can go on saying Working after a turn.
 */
import type { Frame } from '../../terminal/frame.ts';
import { failure, INTERRUPTED, transcriptOf } from '../conversation.ts';
import type { Ending, Reading } from '../reading.ts';
import { entries, type Rows, unwrapped } from '../rows.ts';
import { judge, type Rule, type Seen } from '../rules.ts';
import { inputIn } from './composer.ts';
import { dialogIn, lastBox } from './dialog.ts';

/** A passing hint, and under it the spinner or the hooks that ran in the last 3 s. */
const STATUS_ROWS = 2;
/** The spinner can be switched off, and the words after it can be pushed out of a narrow window. */
const AT_WORK = /\(esc to|^ {1,2}Thinking\.\.\.|Shell awaiting input/;
/** The status row's, or that of a compaction or a resume. The agent's words start in column 2. */
const SPINNER = /^ ?[\u2801-\u28ff] /;
const TOOL_SPINNER = /[⊶⊷]/;
const ENTRY = /^[▄▀✦╭╰✕ℹ⚠]/;
const QUEUE_HEADING = '  Queued (press ↑ to edit):';
const FAILURE_NOTE = /^ℹ +This request failed/;

interface View {
  readonly seen: Seen;
  readonly box: boolean;
  readonly working: boolean;
}

const RULES: readonly Rule<View>[] = [
  { name: 'gemini.permission', activity: 'blocked', when: ({ seen }) => seen.dialog?.kind === 'permission' },
  { name: 'gemini.question', activity: 'blocked', when: ({ seen }) => seen.dialog?.kind === 'question' },
  { name: 'gemini.plan', activity: 'blocked', when: ({ seen }) => seen.dialog?.kind === 'plan' },
  { name: 'gemini.trust', activity: 'blocked', when: ({ seen }) => seen.dialog?.kind === 'trust' },
  { name: 'gemini.dialog', activity: 'blocked', when: ({ seen }) => seen.dialog },
  { name: 'gemini.picker', activity: 'unknown', when: ({ seen, box }) => box && !seen.composer },
  { name: 'gemini.spinner', activity: 'working', when: ({ working }) => working },
  { name: 'gemini.misrouted', activity: 'unknown', when: ({ seen }) => seen.composer?.route === 'elsewhere' },
  // Prompts also wait while it starts, or connects its MCP servers.
  { name: 'gemini.queue', activity: 'working', when: ({ seen }) => seen.queued.length > 0 },
  { name: 'gemini.crowded', activity: 'unknown', when: ({ seen }) => seen.composer && seen.pendingInput === 'unknown' },
  { name: 'gemini.draft', activity: 'idle', when: ({ seen }) => seen.composer?.text },
  { name: 'gemini.idle', activity: 'idle', when: ({ seen }) => seen.composer },
];

export function read(frame: Frame): Reading {
  const input = inputIn(frame);
  const { conversation, queued, working } = input
    ? aboveRule(frame, input.rule)
    : { ...NO_PANELS, conversation: frame.lines };
  // A setting keeps the composer under a dialog. At work, the last box is a tool's, whatever it has printed.
  const box = working ? null : lastBox(conversation);
  const dialog = box && dialogIn(box);
  // In a low window, a tall draft pushes the status rows and the queue out of view.
  const seesQueue = input !== null && input.rule >= STATUS_ROWS;
  const atRest = input !== null && !dialog && !/^[✦⏲✋]/.test(frame.title);
  return judge(RULES, {
    seen: {
      pendingInput: queued.length > 0 ? 'yes' : seesQueue ? 'no' : 'unknown',
      queued,
      composer: input?.composer ?? null,
      dialog,
      ending: input && endingOf(conversation),
      signal: working ? 'working' : atRest ? 'idle' : null,
      background: false,
      transcript: transcriptOf(
        frame,
        conversation.map((row) => row.replace(TOOL_SPINNER, '')),
      ),
    },
    box: box !== null,
    working,
  });
}

interface Above {
  readonly conversation: Rows;
  readonly queued: readonly string[];
  readonly working: boolean;
}

const NO_PANELS = { queued: [], working: false };

/** Takes the queue, the to-do list, which has a rule of its own, and the status rows off the end. */
function aboveRule(frame: Frame, rule: number): Above {
  const rows = frame.lines.slice(0, rule);
  const status = Math.max(rule - STATUS_ROWS, 0);
  const entry = rows.findLastIndex((row) => ENTRY.test(row));
  const queue = rows.findIndex((row, y) => y > entry && row === QUEUE_HEADING && frame.cells(y)[2]?.dim);
  const toDos = rows.findIndex((row, y) => y > entry && row.startsWith('─') && rows[y + 1]?.startsWith(' Todo '));
  const listed = queue < 0 ? [] : rows.slice(queue + 1, status);
  const end = listed.findIndex((row) => !row.startsWith('    '));
  return {
    conversation: rows.slice(0, Math.min(...[queue, toDos, status].filter((y) => y >= 0))),
    queued: (end < 0 ? listed : listed.slice(0, end)).map((row) => row.trim().replace(/…$/, '')),
    working:
      rows.slice(entry + 1).some((row) => SPINNER.test(row)) || rows.slice(status).some((row) => AT_WORK.test(row)),
  };
}

function endingOf(conversation: Rows): Ending | null {
  const said = entries(conversation, (row) => /^\S/.test(row)).map(unwrapped);
  const last = said.at(-1) ?? '';
  if (last === 'ℹ Request cancelled.') return INTERRUPTED;
  if (FAILURE_NOTE.test(last)) return failure(said.at(-2) ?? '');
  return last.startsWith('✕ [API Error') ? failure(last) : null;
}
