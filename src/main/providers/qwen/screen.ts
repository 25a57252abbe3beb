/**
 * Qwen Code's screen: the conversation, then a spinner and the queue, and then the composer with its footer. While a tool
 * waits for the user the composer is gone, and a box takes the place of all three. Its words are translated, so the
 * rules go by shape wherever a wrong reading would be a false ready.
 */
import type { Frame } from '../../terminal/frame.ts';
import { failure, INTERRUPTED, promptRefused, transcriptOf } from '../conversation.ts';
import type { Ending, Reading } from '../reading.ts';
import { entries, lastParagraph, type Rows, unwrapped, withoutTrailingBlanks } from '../rows.ts';
import { applyRules, dialogRules, type Rule, type Seen } from '../rules.ts';
import { inputIn } from './composer.ts';
import { boxedDialog, toolDialog, withoutScrollBar } from './dialog.ts';

const SPINNER = /^ {2}[\u2801-\u28ff](?: |$)|^ {2}\(Esc to cancel\)/;
const WAITING = /^ {2}⠏ Waiting for user/;
const BOX = /^ {2,3}[╭│╰]/;
/** A call's row has `o` while its pre-tool hooks run, and this spinner once it is past them. */
const RUNNING = /^ {2}[⊶⊷]\uFE0E? (?:Shell )?(.+?)(?: [([].*| (?:\d+[hms] ?)+)?$/;
const TOOL_SPINNER = /[⊶⊷]/;
const ENTRY = /^ {2}[>◆●✕✓x?o⊶⊷-]\uFE0E? /;
const QUEUE_NOTE = /^ {2}(?:Ctrl\+Q |\.\.\. \(\+\d+ more\)|Attachments:)/;

interface View {
  readonly seen: Seen;
  readonly box: boolean;
  readonly waits: boolean;
  readonly working: boolean;
}

const RULES: readonly Rule<View>[] = [
  ...dialogRules('qwen'),
  { name: 'qwen.waiting', activity: 'blocked', when: ({ waits }) => waits },
  { name: 'qwen.picker', activity: 'unknown', when: ({ box }) => box },
  { name: 'qwen.spinner', activity: 'working', when: ({ working }) => working },
  { name: 'qwen.misrouted', activity: 'unknown', when: ({ seen }) => seen.composer?.route === 'elsewhere' },
  { name: 'qwen.queue', activity: 'working', when: ({ seen }) => seen.pendingInput === 'yes' },
  { name: 'qwen.draft', activity: 'idle', when: ({ seen }) => seen.composer?.text },
  { name: 'qwen.idle', activity: 'idle', when: ({ seen }) => seen.composer },
];

export function read(frame: Frame): Reading {
  const lines = withoutTrailingBlanks(frame.lines);
  const found = inputIn(frame);
  const below = lines.slice(found ? found.bottom + 1 : 0);
  const box = BOX.test(lines.at(-1) ?? '');
  // After a change of size, an old copy of the composer can stand above what has replaced it.
  const input = box || below.some((row) => WAITING.test(row)) ? null : found;
  const footer = input ? below.join('\n') : '';
  const upper = lines.slice(
    0,
    box
      ? Math.max(
          lines.findLastIndex((row) => /^ {2,3}╭/.test(row)),
          0,
        )
      : input?.top,
  );

  const spinner = box ? -1 : upper.findLastIndex((row) => SPINNER.test(row));
  const waits = !input && spinner >= 0 && (WAITING.test(upper[spinner] ?? '') || frame.title.startsWith('✳'));
  const working = !waits && !box && (spinner >= 0 || (input !== null && /^[◐✳]/.test(frame.title)));
  const queue = box ? [] : queueRows(upper, spinner, input !== null);
  const queued = queue.filter((row) => !QUEUE_NOTE.test(row)).map((row) => row.trim().replace(/…$/, ''));
  const conversation = withoutScrollBar(upper.slice(0, spinner >= 0 ? spinner : upper.length - queue.length));
  const dialog = box ? boxedDialog(lines.slice(upper.length)) : waits ? toolDialog(conversation) : null;
  // The scroll bar's thumb is at its foot unless the user has scrolled back.
  const scrolledBack =
    upper.some((row) => row.endsWith('█')) && upper.findLast((row) => /[█│]$/.test(row))?.endsWith('│');

  return applyRules(RULES, {
    seen: {
      pendingInput: queued.length > 0 || /⏳\s*\d/.test(footer) ? 'yes' : input || waits ? 'no' : 'unknown',
      // At rest, a prompt only passes through the queue on its way to a turn of its own.
      queued: spinner >= 0 ? queued : [],
      composer: input?.composer ?? null,
      dialog,
      ending: input && !scrolledBack ? endingOf(conversation) : null,
      signal: working ? 'working' : input ? 'idle' : null,
      background: /· ?\d+ (?:local agent|shell|monitor|workflow)s?\b(?! paused)/.test(footer),
      running: conversation.flatMap((row) => RUNNING.exec(row)?.[1] ?? []),
      transcript: transcriptOf(
        frame,
        conversation.map((row) => row.replace(TOOL_SPINNER, '')),
      ),
    },
    box,
    waits,
    working,
  });
}

/** The queue is a paragraph of its own below the spinner, and touches the composer where there is one. */
function queueRows(upper: Rows, spinner: number, hasComposer: boolean): Rows {
  if (hasComposer && upper.at(-1) === '') return [];
  if (spinner < 0) return hasComposer ? lastParagraph(upper) : [];
  const gap = upper.indexOf('', spinner);
  return gap < 0 ? [] : upper.slice(gap).filter((row) => /^ {2}[^\s▸]/.test(row));
}

function endingOf(conversation: Rows): Ending | null {
  const all = entries(conversation, (row) => ENTRY.test(row)).map((entry) => unwrapped(entry).replaceAll('\uFE0E', ''));
  const last = all.at(-1) ?? '';
  const [, words] = /^✕ UserPromptSubmit operation blocked by hook: (.*?)(?: Original prompt:.*)?$/.exec(last) ?? [];
  if (words !== undefined) return promptRefused(words);
  if (last.startsWith('✕ [API Error')) return failure(last);
  // The rows of the calls that an interrupt cancelled come after its note.
  return all.findLast((entry) => !entry.startsWith('- ')) === '● Request cancelled.' ? INTERRUPTED : null;
}
