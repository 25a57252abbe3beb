/** Codex's screen: the conversation, a status row, pending prompts or a completion list, the composer and the footer. */
import type { Frame } from '../../terminal/frame.ts';
import { failure, INTERRUPTED, promptRefused, transcriptOf } from '../conversation.ts';
import { COLLAPSED_PASTE, type Ending, type Reading } from '../reading.ts';
import { entries, lastParagraph, type Rows, unwrapped, withoutTrailingBlanks } from '../rows.ts';
import { applyRules, dialogRules, type Rule, type Seen } from '../rules.ts';
import { composerBand, MARKERS } from './composer.ts';
import { dialogIn } from './dialog.ts';

/** Each entry of the conversation starts with a glyph in column 0. Text that the agent quotes is indented. */
const ENTRY = /^[^\s\p{L}\p{N}] /u;
/** The status row: words, then a running time. A narrow window cuts off the rest. With animations off it has no bullet. */
const STATUS = /^(?:[•◦] |\p{L}).*\((?:\d+[hm] )*\d+s(?: • (?:\S.{0,30} to int|[\w ]*…$)| ?•?…$)/u;
/** A key's name and its use, which a narrow window cuts short. The footer also has the conversation's title, in any words. */
const INTERRUPT_HINT = /(?:\besc|\bf\d+|[+^⌃⌥] ?\S+) to int(?:errupt(?: |$)|[erupt]*(?:…|$))/;
/** What a hook of the user's did or said. */
const HOOK_NOTE = /^(?:• )?(?:Blocked by hook|Hook \w+)$|^↳ Hook\b/;
const HOOK_REFUSAL = /^(?:• )?(?:Blocked by hook|Hook stopped)$/;
/** The warning at the right, above the composer, when little usage is left. */
const LIMIT_NOTE = /^ {5,}⚠ .*\blimit: /;
const RUNNING = /^(?: {4}▸|[•◦]) Running (.+?)…?$/;
const PENDING = /^• (?:Queued follow-up|Messages to be submitted)/;

interface View {
  readonly seen: Seen;
  /** The title or the status escape says that the user is needed. */
  readonly needsUser: boolean;
  readonly statusRow: boolean;
  readonly footer: string;
  readonly picker: boolean;
  /** The composer is drawn before the session is up, with no model line under it and no word of its state. */
  readonly starting: boolean;
}

const RULES: readonly Rule<View>[] = [
  ...dialogRules('codex'),
  { name: 'codex.blocked_signal', activity: 'blocked', when: ({ needsUser }) => needsUser },
  { name: 'codex.picker', activity: 'unknown', when: ({ picker }) => picker },
  { name: 'codex.starting', activity: 'unknown', when: ({ starting }) => starting },
  { name: 'codex.status_row', activity: 'working', when: ({ seen, statusRow }) => seen.composer && statusRow },
  { name: 'codex.interrupt_hint', activity: 'working', when: ({ footer }) => INTERRUPT_HINT.test(footer) },
  { name: 'codex.signal', activity: 'working', when: ({ seen }) => seen.composer && seen.signal === 'working' },
  { name: 'codex.draft', activity: 'idle', when: ({ seen }) => seen.composer?.text },
  { name: 'codex.misrouted', activity: 'unknown', when: ({ seen }) => seen.composer?.route === 'elsewhere' },
  { name: 'codex.idle', activity: 'idle', when: ({ seen }) => seen.composer },
];

export function read(frame: Frame): Reading {
  const band = composerBand(frame);
  const drawn = band ? null : dialogIn(frame.lines);
  const above = frame.lines.slice(0, Math.max(0, band?.top ?? drawn?.top ?? frame.lines.length));
  const list = band ? completionTop(frame, above, band.composer.text) : null;
  const { settled, statusRow, queued } = conversationIn(above.slice(0, list ?? above.length));
  const state = stateOf(frame);
  // A dialog hides the pending prompts, but none can be pending before the folder is trusted.
  const inView = band?.composer.route === 'agent' || drawn?.dialog.kind === 'trust';
  return applyRules(RULES, {
    seen: {
      pendingInput: queued.length > 0 ? 'yes' : inView ? 'no' : 'unknown',
      queued,
      composer: band && (list === null ? band.composer : { ...band.composer, route: 'completion' }),
      dialog: drawn?.dialog ?? null,
      ending: statusRow || drawn ? null : endingOf(settled),
      signal: state === 'blocked' ? null : state,
      background: /\b\d+ background terminals? running/.test(
        unwrapped([...lastParagraph(above), ...(band?.footer ?? [])]),
      ),
      // `running` needs the status escape. Without that, nothing shows that Codex is putting off a command's dialog
      // while somebody types.
      ...(state === 'working' && frame.status.program !== null && { running: runningIn(settled.flat(), statusRow) }),
      transcript: transcriptOf(frame, settled.flat()),
    },
    needsUser: state === 'blocked',
    statusRow: statusRow !== null,
    starting: frame.status.program === null && /^ *\? for shortcuts(?: +[A-Z]+)?$/.test(band?.footer.join('') ?? ''),
    footer: band?.footer.at(-1) ?? '',
    picker: !band && /\benter\b/i.test(unwrapped(lastParagraph(frame.lines))) && !frame.cursor.visible,
  });
}

/** The first row of an open completion list: one that ends in its own hint, or has a pointer that is not dim. */
function completionTop(frame: Frame, above: Rows, draft: string): number | null {
  if (draft === '') return null;
  const last = lastParagraph(above);
  const top = withoutTrailingBlanks(above).length - last.length;
  if (/^ {2}(?:enter\/tab insert|Press enter to insert)/.test(last.at(-1) ?? '')) {
    const heading = above.lastIndexOf('  Mentions');
    return heading < 0 ? top : heading;
  }
  const pointer = above.findLastIndex((row) => row.startsWith('› /'));
  return draft.startsWith('/') && pointer >= top && !frame.cells(pointer)[0]?.dim ? top : null;
}

interface Conversation {
  readonly settled: readonly Rows[];
  readonly statusRow: string | null;
  readonly queued: readonly string[];
}

function conversationIn(rows: Rows): Conversation {
  const said = rows.filter((row) => !LIMIT_NOTE.test(row));
  const settled = entries(said, (row) => ENTRY.test(row) || STATUS.test(row));
  const queued: string[] = [];
  while (isPending(settled.at(-1) ?? [])) queued.unshift(...pendingIn(settled.pop() ?? []));
  const [head = ''] = settled.at(-1) ?? [];
  const statusRow = STATUS.test(head) ? head : null;
  if (statusRow) settled.pop();
  return { settled, statusRow, queued };
}

/** Whether this entry lists queued prompts. A long list may have pushed its own heading off the screen. */
function isPending(entry: Rows): boolean {
  const [head = ''] = entry;
  const rows = withoutTrailingBlanks(entry);
  return (PENDING.test(head) || !ENTRY.test(head)) && !rows.includes('') && rows.some((row) => row.startsWith('  ↳ '));
}

function pendingIn(entry: Rows): string[] {
  const hint = entry.findLastIndex((row) => /^ {4}\S+ edit last queued/.test(row));
  return entries(hint < 0 ? entry : entry.slice(0, hint), (row) => row.startsWith('  ↳ '))
    .filter(([head]) => head?.startsWith('  ↳ '))
    .map((rows) => rows.map((row) => row.slice('  ↳ '.length)).join('\n'))
    .map((text) => text.trimEnd().replace(/\n?…$/, '').replace(MARKERS, COLLAPSED_PASTE));
}

/**
 * The commands of this turn that are running. Codex draws a `Running` row after the permission hooks, and if the
 * command is not yet approved it draws `Reviewing` or signals that it needs the user at the same time. An interrupted
 * turn leaves its `Running` rows behind, so earlier turns do not count.
 */
function runningIn(conversation: Rows, statusRow: string | null): string[] {
  if (statusRow === null || /^(?:\S )?Reviewing\b/.test(statusRow)) return [];
  const turn = conversation.slice(conversation.findLastIndex((row) => /^[›■] /.test(row)) + 1);
  return turn.flatMap((row) => RUNNING.exec(row)?.[1] ?? []);
}

function endingOf(settled: readonly Rows[]): Ending | null {
  const message = unwrapped(settled.at(-1) ?? []);
  if (!message.startsWith('■ ')) return refusalIn(settled);
  return /^■ (?:Conversation|Model) interrupted/.test(message) ? INTERRUPTED : failure(message);
}

/**
 * A prompt that a hook refused. A hook that blocks a call or a stop is drawn the same, but not right after the prompt.
 */
function refusalIn(settled: readonly Rows[]): Ending | null {
  const prompt = settled.findLastIndex(([head = '']) => !HOOK_NOTE.test(head));
  const [head = ''] = settled[prompt] ?? [];
  if (ENTRY.test(head) && !head.startsWith('› ')) return null;
  const [, ...rows] = settled.slice(prompt + 1).find(([note = '']) => HOOK_REFUSAL.test(note)) ?? [];
  const said = rows.filter((row) => !/^ *Worked for /.test(row)).map((row) => row.replace(/^ {2}└/, ''));
  return rows.length > 0 ? promptRefused(unwrapped(said)) : null;
}

/** The status escape is believed before the title, which can be switched off and flashes idle between queued turns. */
function stateOf({ status, title }: Frame): 'working' | 'idle' | 'blocked' | null {
  const [, state] = /(?:^|:)state=(\w+)/.exec(status.program ?? '') ?? [];
  if (state === 'working' || state === 'blocked') return state;
  if (/^\[ [!.] \] Action Required/.test(title)) return 'blocked';
  if (state === 'idle' || state === 'done' || state === 'error') return 'idle';
  if (/^[\u2801-\u28ff] /.test(title)) return 'working';
  return title === '' ? null : 'idle';
}
