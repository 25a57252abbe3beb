/** Claude Code's screen: the conversation, a row for notices, the composer between two rules, and the footer. */
import type { Frame } from '../../terminal/frame.ts';
import { failure, INTERRUPTED, promptRefused, transcriptOf } from '../conversation.ts';
import { draftIn, holdsCursor } from '../draft.ts';
import { COLLAPSED_PASTE, type Composer, type Ending, type Reading } from '../reading.ts';
import {
  dedented,
  entries,
  indentOf,
  lastParagraph,
  paragraphs,
  type Rows,
  unwrapped,
  withoutTrailingBlanks,
} from '../rows.ts';
import { applyRules, dialogRules, type Rule, type Seen } from '../rules.ts';
import { liveDialog, parkedDialog } from './dialog.ts';
import { screenReaderView } from './screen-reader.ts';
import { MARKERS, refusalIn } from './wording.ts';

/** A horizontal line above or below the composer. It may carry a label, such as `↑ 20 more`. */
const RULE = /^─.*─$/;
/** Each entry of the conversation starts with a glyph in column 0. Text that the agent quotes is indented. */
const ENTRY = /^[^\s\p{L}\p{N}](?:\s|$)/u;
const STATUS = /^[·✢✳✶✻✽*] /;
const SPINNING = /^. [^·]*…|\bretrying\b/i;
/** With reduced motion the spinner is the bullet of a reply, and only its clock tells the two apart. */
const STILL_SPINNER = /^[●⏺] [^(]*… \((?:[^)]* · )?\d+[smh]\b/;
const AWAITING_AGENTS = /^. Waiting for \d+ background/;
/** The footer's "esc to interrupt", which names whichever key the user has bound and may be cut short. */
const INTERRUPT_HINT = /(?:^|· )\S+(?: \S+)? to int|esc to int/;
/** A command that has run for some seconds, in the short form of a call and in the full one. */
const RUNNING_COMMAND = [/^ {2}⎿\s+\$ (.+?)(?:…| \(\d+[smh][^()]*\))?$/, /^[●⏺ ] Bash\((.+?)…?\)?$/];
const QUEUED_HINT = /^ {2}⎿\s+Queued\b/;
/** The start of a command, a mention or an emoji: what opens a completion list. */
const COMPLETABLE = /^\s*\/|(?:^|\s)[@:/]\S*/;
const FAILURE =
  /^(?:API Error|Please run \/login|Invalid API key|Credit balance|You.ve (?:hit|reached) your)|^[\w -]{0,30}limit reached/;

interface View {
  readonly seen: Seen;
  /** A request waits, and its dialog is held back while the user types. */
  readonly deferred: boolean;
  readonly spinner: boolean;
  readonly footer: string;
  /** The main agent rests, and the title is busy only with its background agents. */
  readonly resting: boolean;
  readonly overlay: boolean;
}

const RULES: readonly Rule<View>[] = [
  { name: 'claude.parked_dialog', activity: 'blocked', when: ({ seen }) => seen.dialog && seen.composer },
  ...dialogRules('claude'),
  { name: 'claude.overlay', activity: 'unknown', when: ({ overlay }) => overlay },
  { name: 'claude.deferred_dialog', activity: 'blocked', when: ({ deferred }) => deferred },
  { name: 'claude.spinner', activity: 'working', when: ({ seen, spinner }) => seen.composer && spinner },
  { name: 'claude.interrupt_hint', activity: 'working', when: ({ footer }) => INTERRUPT_HINT.test(footer) },
  {
    name: 'claude.title',
    activity: 'working',
    when: ({ seen, resting }) => seen.composer && seen.signal === 'working' && !resting,
  },
  { name: 'claude.draft', activity: 'idle', when: ({ seen }) => seen.composer?.text },
  { name: 'claude.misrouted', activity: 'unknown', when: ({ seen }) => seen.composer?.route === 'elsewhere' },
  { name: 'claude.idle', activity: 'idle', when: ({ seen }) => seen.composer },
];

export function read(frame: Frame): Reading {
  const box = composerBox(frame);
  const above = withoutNotices(frame, frame.lines.slice(0, box?.top));
  const drawn = box ? parkedDialog(above) : liveDialog(frame);
  const flat = box || drawn ? null : screenReaderView(frame);
  if (flat) {
    const seen = { ...flat.seen, signal: signalOf(frame) };
    return applyRules(RULES, { ...flat, seen, deferred: false, resting: false, overlay: false });
  }
  const waiting = box && !drawn ? deferralHeight(above) : 0;
  const menu = box && !drawn && !waiting && COMPLETABLE.test(box.composer.text) ? menuHeight(above) : 0;
  const { settled, status, queued } = conversationIn(
    frame,
    above.slice(0, drawn?.top ?? above.length - waiting - menu),
  );
  const footer = unwrapped(box?.footer ?? []);
  const spinner = SPINNING.test(status) || STILL_SPINNER.test(status);
  const ending = spinner || drawn ? null : endingOf(settled.at(-1) ?? []);
  // A draft hides the footer's hints. Otherwise `↓ to manage` follows any `esc to interrupt`, so that is in view too.
  const listsAgents = box?.footer.some((row) => /^ {2}◯ /.test(row)) ?? false;
  const resting = AWAITING_AGENTS.test(status) || (listsAgents && (ending !== null || /↓ to manage/.test(footer)));
  const pending = queued.length > 0 || box?.queueHint;
  return applyRules(RULES, {
    seen: {
      pendingInput: pending ? 'yes' : box ? 'no' : 'unknown',
      queued,
      composer: box && (menu > 0 ? { ...box.composer, route: 'completion' } : box.composer),
      dialog: drawn?.dialog ?? null,
      ending,
      signal: signalOf(frame),
      background:
        AWAITING_AGENTS.test(status) || /\/tasks\b(?! to see)|↓ to manage|\b\d+ (?:shell|background)/.test(footer),
      running: runningIn(settled),
      transcript: transcriptOf(frame, settled.flat().map(withoutBlink)),
    },
    deferred: waiting > 0,
    spinner,
    footer,
    resting,
    overlay: !box && isOverlay(frame.lines),
  });
}

/** Whether a picker or a page covers the composer. A short window cuts its hint off, but not its upper edge. */
function isOverlay(lines: Rows): boolean {
  const hint = unwrapped(lastParagraph(lines));
  return /\besc to \w|Showing detailed transcript/i.test(hint) || lines.some((row) => /^▔{8}/.test(row));
}

interface ComposerBox {
  /** The row of the upper rule. */
  readonly top: number;
  readonly composer: Composer;
  readonly queueHint: boolean;
  readonly footer: Rows;
}

function composerBox(frame: Frame): ComposerBox | null {
  const { lines, cols } = frame;
  const isRule = (row: string): boolean => RULE.test(row) && row.length > cols / 2;
  const bottom = lines.findLastIndex(isRule);
  const top = lines.findLastIndex((row, y) => y < bottom && isRule(row));
  const [first, ...rest] = lines.slice(top + 1, bottom);
  const footer = withoutTrailingBlanks(lines.slice(bottom + 1));
  if (top < 0 || first === undefined || [...rest, ...footer].some((row) => /^\S/.test(row))) return null;
  // Once the composer has scrolled, its prompt glyph is out of view.
  const clipped = /[↑↓] \d+ more/.test(`${lines[top]}${lines[bottom]}`);
  if (!/^[❯!](?:\s|$)/.test(first) && !(clipped && !/^\S/.test(first))) return null;

  const area = { top: top + 1, bottom, left: 2 };
  const text = draftIn(frame, area, MARKERS);
  const focused = holdsCursor(frame, area);
  if (footer.length === 0 && (!focused || text === '')) return null;
  const shell = first.startsWith('!') || /^\s*! for shell mode/.test(footer.length === 1 ? unwrapped(footer) : '');
  // Vim's normal mode has no indicator, and takes a paste and its Enter as insert mode does.
  const vim = footer.some((row) => /^ {2}-- INSERT --/.test(row)) ? ({ vimMode: 'insert' } as const) : {};
  return {
    top,
    composer: { text, clipped, route: focused && !shell ? 'agent' : 'elsewhere', ...vim },
    queueHint: text === '' && /^.\sPress up to edit queued/.test(first),
    footer,
  };
}

/** Blanks the passing notices, which are set flush against a right margin of two columns. */
function withoutNotices({ cols }: Frame, rows: Rows): Rows {
  const isNotice = (row: string, y: number): boolean =>
    row.length === cols - 2 && indentOf(row) > (y === rows.length - 1 ? 4 : 7) && y >= rows.length - 4;
  return rows.map((row, y) => (isNotice(row, y) ? '' : row));
}

/** The number of rows, right above the composer, that say that a dialog is held back. */
function deferralHeight(above: Rows): number {
  if (/^ {2}Waiting for [\w ]+…$/.test(above.at(-1) ?? '')) return 1;
  const notice = above.findLastIndex((row) => row.startsWith('Claude has a question for you'));
  return notice < 0 || above.slice(notice).some((row) => ENTRY.test(row)) ? 0 : above.length - notice;
}

/** The height of an open completion list. It reaches the row right above the composer, which is otherwise blank. */
function menuHeight(above: Rows): number {
  const rows = above.slice(above.findLastIndex((row) => !/^ {2}[❯ ] /.test(row)) + 1);
  return rows.some((row) => /^ {2}[❯ ] \S/.test(row)) ? rows.length : 0;
}

interface Conversation {
  readonly settled: readonly Rows[];
  /** The newest entry, if it is a spinner or the summary of a turn. */
  readonly status: string;
  readonly queued: readonly string[];
}

function conversationIn(frame: Frame, rows: Rows): Conversation {
  const settled = entries(rows, (row) => ENTRY.test(row));
  const queued: string[] = [];
  let status = '';
  let y = rows.length;
  for (let entry = settled.at(-1); entry; entry = settled.at(-1)) {
    y -= entry.length;
    const [head = ''] = entry;
    const [own = [], note = []] = entries(entry, (row) => /^ {2}⎿|^$/.test(row));
    // Only the last of several queued prompts says that it is queued.
    const waits = QUEUED_HINT.test(note[0] ?? '') || (queued.length > 0 && isGreyedOut(frame, y));
    if (head.startsWith('❯') && waits) queued.unshift(queuedText(own));
    else if (status === '' && (STATUS.test(head) || STILL_SPINNER.test(head))) status = unwrapped(own);
    else break;
    settled.pop();
  }
  return { settled, status, queued };
}

/** Until a prompt is sent, its text is drawn in the same grey as its glyph. */
function isGreyedOut(frame: Frame, y: number): boolean {
  const [glyph, , text] = frame.cells(y);
  return glyph?.color !== -1 && glyph?.color === text?.color;
}

function queuedText(rows: Rows): string {
  const text = rows.filter((row) => !/^ {2}… \+\d+ lines?$/.test(row)).map((row) => row.slice(2));
  return text.join('\n').replace(MARKERS, COLLAPSED_PASTE).replace(/…$/, '');
}

/** The commands that are running. Only under those does Claude offer to run a command in the background. */
function runningIn(conversation: readonly Rows[]): string[] {
  return paragraphs(conversation.flat())
    .filter((rows) => /^ {5}\(\S.* to run in background\)$/.test(rows.at(-1) ?? ''))
    .flatMap((rows) =>
      RUNNING_COMMAND.flatMap((form) => rows.slice(0, 2).flatMap((row) => form.exec(row)?.[1] ?? [])).slice(-1),
    );
}

/** The bullet of a running tool blinks. macOS has the second form. */
function withoutBlink(row: string): string {
  return row.replace(/^[●⏺]/, ' ');
}

function endingOf(entry: Rows): Ending | null {
  const refusal = entry[0]?.startsWith('∷') ? refusalIn(dedented(entry.map((row) => row.slice(2)))) : null;
  if (refusal !== null) return promptRefused(refusal);
  const outcome = entry.findLastIndex((row) => /^(?:∷| {2}⎿)\s/.test(row));
  if (outcome < 0) return null;
  const rows = withoutTrailingBlanks(entry.slice(outcome));
  if (rows.includes('')) return null;
  const message = unwrapped(rows).slice(2);
  if (/^Interrupted\b/.test(message)) return INTERRUPTED;
  // An error counts only under a prompt or a notice. Under a tool call, the same words would be the tool's output.
  const isOwn = /^[∷❯]/.test(entry[0] ?? '') && !entry.slice(0, outcome).includes('');
  return isOwn && (FAILURE.test(message) || /\bAPI Error\b/.test(message)) ? failure(message) : null;
}

function signalOf({ title, status }: Frame): Reading['signal'] {
  if (/^[◐◑◒◓\u2801-\u28ff] /.test(title)) return 'working';
  if (title.startsWith('✳')) return 'idle';
  if (status.progress === null) return null;
  return status.progress === '3' ? 'working' : 'idle';
}
