/** Kimi Code's screen: the conversation, a spinner, panels, the composer's box or a dialog, and the footer. */
import type { Tristate } from '../../../shared/state.ts';
import type { Frame } from '../../terminal/frame.ts';
import { failure, INTERRUPTED, promptRefused, transcriptOf } from '../conversation.ts';
import { terminalOnly } from '../dialog.ts';
import { draftIn, holdsCursor } from '../draft.ts';
import { COLLAPSED_PASTE, type Composer, type Dialog, type Ending, type Reading } from '../reading.ts';
import { entries, lastParagraph, type Rows, unwrapped, withoutTrailingBlanks } from '../rows.ts';
import { applyRules, dialogRules, type Rule, type Seen } from '../rules.ts';
import { dialogIn, isReview, REVIEW_RULE, updateOffer } from './dialog.ts';

/**
 * Kimi's own lines and boxes start in column 1, and its spinner in column 2. Quoted text starts in column 3 or later.
 */
const RULE = /^ ─{8,}$/;
const SPINNER = /^ {2}[🌑-🌘\u2801-\u28ff](?: |$)/u;
const PROMPT = /^ ✨/;
export const MARKERS = /\[(?:paste|image|video)\s+#\d+[\s\w+×()]{0,40}\]/g;
const REFUSAL = /^ ● UserPromptSubmit hook blocked$/;
const SURVEY = /^ ● (?:How is Kimi doing|Feedback: \w+ · |Thanks for your feedback!)/;
/** How the footer ends. */
const CONTEXT = /\bcontext: (\d{1,3})%(?: \([\w./]+\))?$/;
/** The full-screen mode's sign that the newest rows are out of view. */
const SCROLLED = / ↓ Jump to bottom\b/;

/**
 * After a hook has refused a prompt, Kimi goes on as if its turn ran, and queues for ever whatever Enter submits. Ctrl+S
 * sends it, through the same hooks. Where Kimi is truly at rest, as after a resume, it ignores Ctrl+S and takes the Enter.
 */
const SUBMIT_AFTER_REFUSAL = '\x13\r';
const STALLED_QUEUE = terminalOnly(
  'other',
  'Kimi Code has stopped with prompts in its queue',
  'A hook refused the prompt before them. Press Ctrl+S in the terminal to send them.',
);

interface View {
  readonly seen: Seen;
  readonly review: boolean;
  readonly picker: boolean;
  readonly spinner: boolean;
  /** Panels reach the top of the screen, so a spinner would be out of view. */
  readonly crowded: boolean;
}

const RULES: readonly Rule<View>[] = [
  { name: REVIEW_RULE, activity: 'blocked', when: ({ seen, review }) => seen.dialog && review },
  ...dialogRules('kimi'),
  { name: 'kimi.picker', activity: 'unknown', when: ({ picker }) => picker },
  { name: 'kimi.spinner', activity: 'working', when: ({ seen, spinner }) => seen.composer && spinner },
  { name: 'kimi.progress', activity: 'working', when: ({ seen }) => seen.composer && seen.signal === 'working' },
  { name: 'kimi.queue', activity: 'working', when: ({ seen, crowded }) => crowded && seen.queued.length > 0 },
  { name: 'kimi.crowded', activity: 'unknown', when: ({ seen, crowded }) => crowded && seen.signal === null },
  { name: 'kimi.misrouted', activity: 'unknown', when: ({ seen }) => seen.composer?.route === 'elsewhere' },
  { name: 'kimi.draft', activity: 'idle', when: ({ seen }) => seen.composer?.text },
  { name: 'kimi.idle', activity: 'idle', when: ({ seen }) => seen.composer },
];

export function read(frame: Frame): Reading {
  const input = inputIn(frame);
  const { above, queued } = panelsIn(withoutSurvey(frame.lines.slice(0, input?.top ?? 0)));
  const spinner = above.findLastIndex((row) => SPINNER.test(row));
  const conversation = spinner < 0 ? above : above.slice(0, spinner);
  const { progress } = frame.status;
  const signal = progress === null ? null : progress === '0' ? 'idle' : 'working';
  const isAtEnd = spinner < 0 && !conversation.some((row) => SCROLLED.test(row));
  const sincePrompt = conversation.slice(conversation.findLastIndex((row) => PROMPT.test(row)) + 1);
  const stalled = isAtEnd && signal !== 'working' && sincePrompt.some((row) => REFUSAL.test(row));
  const composer = input?.composer ? { ...input.composer, ...(stalled && { submitKey: SUBMIT_AFTER_REFUSAL }) } : null;
  const stalledQueue = composer && stalled && queued.length > 0 ? STALLED_QUEUE : null;
  const dialog = input ? (input.dialog ?? stalledQueue) : updateOffer(frame.lines);
  const hint = withoutTrailingBlanks(frame.lines).at(-1) ?? '';
  const [, percent] = CONTEXT.exec(input?.footer.at(-1) ?? '') ?? [];
  return applyRules(RULES, {
    seen: {
      pendingInput: queued.length > 0 ? 'yes' : composer || dialog ? steering(conversation, spinner >= 0) : 'unknown',
      queued,
      composer,
      dialog,
      ending: isAtEnd && composer ? endingOf(conversation) : null,
      signal,
      background: /\[\d+ \w+ running/.test(unwrapped(input?.footer ?? [])),
      ...(percent && { contextPercent: Number(percent) }),
      transcript: transcriptOf(frame, conversation),
    },
    review: input?.review ?? false,
    picker: input ? !composer && input.footer.length > 0 : /^ +↑↓ .*\bEsc\b|^ +↑↓ line\b/.test(hint),
    spinner: spinner >= 0,
    crowded: composer !== null && above.every((row) => row === ''),
  });
}

/** What takes the keys, at the foot of the screen. With neither a composer nor a dialog, it is a picker. */
interface Input {
  readonly top: number;
  readonly footer: Rows;
  readonly composer?: Composer;
  readonly dialog?: Dialog | null;
  readonly review?: boolean;
}

function inputIn(frame: Frame): Input | null {
  const lines = withoutTrailingBlanks(frame.lines);
  const bottom = lines.findLastIndex((row) => RULE.test(row) || /^ ╰─.*╯$/.test(row));
  if (bottom < 0) return null;
  if (lines[bottom]?.endsWith('╯')) return composerIn(frame, lines, bottom);
  const footer = lines.slice(bottom + 1);
  if (footer.some((row) => /^ [╭│]/.test(row))) return null;
  const top = lines.findLastIndex((row, y) => y < bottom && RULE.test(row));
  const rows = lines.slice(top + 1, bottom);
  const dialog = dialogIn({ rows, whole: top >= 0, cells: (y) => frame.cells(top + 1 + y) });
  return { top: Math.max(top, 0), footer, dialog, review: isReview(rows) };
}

function composerIn(frame: Frame, lines: Rows, bottom: number): Input | null {
  const border = lines.findLastIndex((row, y) => y < bottom && !/^ │.*│$/.test(row));
  const upper = lines[border] ?? '';
  const [, glyph] = /^ │ ([>!]) /.exec(lines[border + 1] ?? '') ?? [];
  const below = lines.slice(bottom + 1);
  const footer = below.filter((row) => !row.startsWith(' │'));
  if (!/^ [╭├].*[╮┤]$/.test(upper) || !glyph || footer.length === 0) return null;

  const area = { top: border + 1, bottom, left: 5, right: 'border' } as const;
  const sidePanel = upper.startsWith(' ├');
  const elsewhere = sidePanel || glyph === '!' || !holdsCursor(frame, area);
  const composer: Composer = {
    text: draftIn(frame, area, MARKERS),
    clipped: /[↑↓] \d/.test(`${upper}${lines[bottom]}`),
    route: elsewhere ? 'elsewhere' : footer.length < below.length ? 'completion' : 'agent',
  };
  const top = sidePanel ? lines.findLastIndex((row, y) => y < border && row.startsWith(' ╭')) : border;
  return { top: Math.max(top, 0), footer, composer };
}

/**
 * Drops the feedback survey above the composer. It is no dialog: only a typed digit answers it, and a paste closes it.
 */
function withoutSurvey(rows: Rows): Rows {
  const top = rows.findLastIndex((row) => !row.startsWith('   '));
  return SURVEY.test(rows[top] ?? '') ? withoutTrailingBlanks(rows.slice(0, top)) : rows;
}

/** Takes the to-do list and the queue off the end. Each is a rule and an unbroken run of indented rows. */
function panelsIn(rows: Rows): { above: Rows; queued: string[] } {
  const outside = rows.findLastIndex((row) => !RULE.test(row) && !row.startsWith('   '));
  const top = outside < 0 ? 0 : rows.findIndex((row, y) => y > outside && RULE.test(row));
  if (top < 0) return { above: rows, queued: [] };
  const queued = rows
    .slice(top)
    .filter((row) => row.startsWith('   ❯ '))
    .map((row) => row.slice('   ❯ '.length).replace(/…$/, '').replace(MARKERS, COLLAPSED_PASTE));
  return { above: rows.slice(0, top), queued };
}

/**
 * Whether a prompt may be waiting. One that is sent into a running turn is drawn at once, with nothing to say whether
 * the model has it yet. So two prompts with no reply under them leave that unknown.
 */
function steering(conversation: Rows, working: boolean): Tristate {
  const [earlier = [], latest = []] = entries(conversation, (row) => /^ \S/.test(row)).slice(-2);
  const isBarePrompt = (entry: Rows): boolean =>
    PROMPT.test(entry[0] ?? '') && !entry.some((row) => /^ {3}\S/.test(row));
  return working && isBarePrompt(earlier) && isBarePrompt(latest) ? 'unknown' : 'no';
}

/** A refusal is an entry of its own. Any other notice hangs directly under the last entry, and wraps to column 1. */
function endingOf(conversation: Rows): Ending | null {
  const [heading = '', ...words] = entries(conversation, (row) => /^ \S/.test(row)).at(-1) ?? [];
  if (REFUSAL.test(heading)) return promptRefused(unwrapped(words));
  const notices = lastParagraph(conversation).slice(1);
  if (notices.at(-1) === '   Interrupted by user') return INTERRUPTED;
  const error = notices.findLastIndex((row) => /^ {3}Error: \[[\w.]+\]/.test(row));
  return error < 0 ? null : failure(unwrapped(notices.slice(error)));
}
