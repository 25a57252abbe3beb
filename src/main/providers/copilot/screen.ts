/** Copilot's screen: tabs, the conversation, the queue, and the composer with its footer or else a dialog. */
import type { Frame } from '../../terminal/frame.ts';
import { failure, INTERRUPTED, promptRefused, transcriptOf } from '../conversation.ts';
import { COLLAPSED_PASTE, type Ending, type Reading } from '../reading.ts';
import { entries, lastParagraph, type Rows, unwrapped } from '../rows.ts';
import { applyRules, dialogRules, type Rule, type Seen } from '../rules.ts';
import { composerIn } from './composer.ts';
import { dialogIn } from './dialog.ts';

/** The footer's spinner, with what it says. A vim mode may stand before it. */
const STATUS = /^ (?:-- \w+ --[ ·]*)?[●◉◎○∙] (.*)/;
const PROMPT = /^ {1,2}❯ /;
/** The mark of a prompt that waits to join the running turn. */
const PENDING = /[([]pending(?: · [^)\]]*)?[)\]]$/;
/** The hints of the help panel, a picker or another tab. */
const OVERLAY = /\bclose help\b|\besc (?:to )?(?:cancel|close)$/;
const CLOCK = / +\d\d?:\d\d(?: ?[AP]M)?$/;

interface View {
  readonly seen: Seen;
  readonly status: string | undefined;
  /** Something other than the composer or a dialog takes the keys. */
  readonly isCovered: boolean;
}

const RULES: readonly Rule<View>[] = [
  ...dialogRules('copilot'),
  { name: 'copilot.loading', activity: 'unknown', when: ({ status }) => /^(?:Loading|Resuming)\b/.test(status ?? '') },
  { name: 'copilot.spinner', activity: 'working', when: ({ seen, status }) => status && !seen.background },
  { name: 'copilot.progress', activity: 'working', when: ({ seen }) => seen.composer && seen.signal === 'working' },
  { name: 'copilot.overlay', activity: 'unknown', when: ({ isCovered }) => isCovered },
  { name: 'copilot.misrouted', activity: 'unknown', when: ({ seen }) => seen.composer?.route === 'elsewhere' },
  { name: 'copilot.draft', activity: 'idle', when: ({ seen }) => seen.composer?.text },
  { name: 'copilot.idle', activity: 'idle', when: ({ seen }) => seen.composer },
];

export function read(whole: Frame): Reading {
  const frame = withoutSidebar(whole);
  const input = composerIn(frame);
  const drawn = input ? null : dialogIn(frame.lines);
  const status = input?.footer.flatMap((row) => STATUS.exec(row)?.[1] ?? [])[0];
  const background = status?.startsWith('Waiting for background') ?? false;
  // The row above the composer names the folder.
  const above = frame.lines.slice(0, input ? Math.max(input.top - 1, 0) : (drawn?.top ?? 0));
  const { conversation, queued } = queueIn(above.map((row) => row.replace(/ *┃$/, '')));
  const { progress } = frame.status;
  const hints = unwrapped(input?.footer ?? lastParagraph(frame.lines));
  return applyRules(RULES, {
    seen: {
      pendingInput: queued.length > 0 ? 'yes' : input ? 'no' : 'unknown',
      queued,
      // Ctrl+Q would keep a prompt queued until all background work has ended.
      composer: input && { ...input.composer, ...(background && { submitKey: '\r' }) },
      dialog: drawn?.dialog ?? null,
      ending: input && (!status || background) ? endingOf(conversation) : null,
      signal: progress === null || background ? null : progress === '0' ? 'idle' : 'working',
      background,
      transcript: transcriptOf(frame, conversation),
    },
    status,
    isCovered: OVERLAY.test(hints) || (frame !== whole && !frame.cursor.visible),
  });
}

/** The list of conversations, where it is open, stands left of a line that runs the height of the screen. */
function withoutSidebar(frame: Frame): Frame {
  const left = (frame.lines.at(-1) ?? '').indexOf('│') + 1;
  if (left <= 1 || !frame.lines.every((row) => row.includes('│', 1))) return frame;
  return {
    ...frame,
    cols: frame.cols - left,
    lines: frame.lines.map((row) => row.slice(row.indexOf('│') + 1)),
    cursor: { ...frame.cursor, x: frame.cursor.x - left },
    cells: (y) => frame.cells(y).slice(frame.cells(y).findIndex(({ text }) => text === '│') + 1),
  };
}

/** Prompts wait in two places: at the end of the conversation to join this turn, or in a list for turns of their own. */
function queueIn(rows: Rows): { conversation: Rows; queued: string[] } {
  const list = rows.findLastIndex((row) => /^Queued \(\d+\)/.test(row));
  const listed = (list < 0 ? [] : rows.slice(list)).flatMap((row) => /^ └ (?!\d+ More Items)(.*)/.exec(row)?.[1] ?? []);
  const conversation = (list < 0 ? rows : rows.slice(0, list))
    .filter((row) => !/^ [▄▀]+$/.test(row))
    .map((row) => (PROMPT.test(row) ? row.replace(CLOCK, '') : row));
  const pending = entriesOf(conversation)
    .filter((entry) => PROMPT.test(entry[0] ?? '') && PENDING.test(unwrapped(entry)))
    .map((entry) =>
      unwrapped(entry)
        .replace(PENDING, '')
        .replace(/^❯ |(?: └)? $/g, ''),
    );
  const queued = [...pending, ...listed].map((row) =>
    row.replace(/(?:…|\.{3})$/, '').replace(/<pasted_content .*/, COLLAPSED_PASTE),
  );
  return { conversation, queued };
}

function entriesOf(conversation: Rows): Rows[] {
  return entries(conversation, (row) => /^ \S/.test(row) || PROMPT.test(row));
}

/** A hook's refusal looks like any warning, so only one right under a prompt counts. The log tells of the others. */
function endingOf(conversation: Rows): Ending | null {
  const all = entriesOf(conversation);
  const last = unwrapped(all.at(-1) ?? []);
  if (/^● Operation cancelled by user$|^✗ Plan ready/.test(last)) return INTERRUPTED;
  if (last.startsWith('✗ ')) return failure(last.slice('✗ '.length));
  return last.startsWith('! ') && PROMPT.test(all.at(-2)?.[0] ?? '') ? promptRefused(last.slice('! '.length)) : null;
}
