/** pi's screen: the conversation, its queue, and then the composer between two rules. Dialogs and pickers take its place. */
import type { Frame } from '../../terminal/frame.ts';
import { failure, INTERRUPTED, transcriptOf } from '../conversation.ts';
import { COLLAPSED_PASTE, type Composer, type Ending, type Reading } from '../reading.ts';
import { lastParagraph, type Rows, unwrapped, withoutTrailingBlanks } from '../rows.ts';
import { applyRules, dialogRules, type Rule, type Seen } from '../rules.ts';
import { dialogIn } from './dialog.ts';

export const MARKERS = /\[paste\s+#\d+(?:\s+(?:\+\d+\s+lines|\d+\s+chars))?\]/g;

const MORE = /[↑↓] \d+ more/;
const SPINNER = /^(?:─+ ?| )[\u2801-\u28ff]/;
const QUEUED = /^ (?:Steering|Follow-up): (.*?)(?:\.\.\.)?$/;
/** The full-screen view draws its scroll bar in the conversation's last column. */
const SCROLL_BAR = /\s*[│┃█]$/;

interface View {
  readonly seen: Seen;
  readonly spinner: boolean;
  /** There are two rules on screen, with whatever between them. */
  readonly boxed: boolean;
}

const RULES: readonly Rule<View>[] = [
  ...dialogRules('pi'),
  { name: 'pi.spinner', activity: 'working', when: ({ seen, spinner }) => seen.composer && spinner },
  { name: 'pi.status', activity: 'working', when: ({ seen }) => seen.composer && seen.signal === 'working' },
  { name: 'pi.shell_mode', activity: 'unknown', when: ({ seen }) => seen.composer?.route === 'elsewhere' },
  { name: 'pi.draft', activity: 'idle', when: ({ seen }) => seen.composer?.text },
  { name: 'pi.idle', activity: 'idle', when: ({ seen }) => seen.composer },
  { name: 'pi.picker', activity: 'unknown', when: ({ boxed }) => boxed },
];

export function read(frame: Frame): Reading {
  const { lines } = frame;
  // A draft's rows are narrower than the screen, so none of them passes for a rule.
  const rules = lines.flatMap((row, y) => (row.startsWith('──') && frame.cells(y).at(-1)?.text.trim() ? y : []));
  const [bottom = -1, top = -1] = rules.toReversed();
  const state = /\bstate=(\w+)/.exec(frame.status.program ?? '')?.[1];
  const signal = state === 'working' ? state : state && state !== 'clear' ? 'idle' : null;
  const composer = top < 0 || state === 'blocked' ? null : composerIn(frame, top, bottom);
  // A dialog for a longer text has an editor, with two rules of its own.
  const start = /^\S+ submit .*newline/.test(unwrapped(lines.slice(top + 1, bottom))) ? (rules.at(-4) ?? -1) : top;
  const dialog = composer || bottom < 0 ? null : dialogIn(lines.slice(start + 1, bottom), start >= 0);

  const above = withoutTrailingBlanks(lines.slice(0, Math.max(start, 0)).map((row) => row.replace(SCROLL_BAR, '')));
  const border = lines[top] ?? '';
  // An extension can change the spinner. With no status escape to go by, any label on the upper rule may be one.
  const isLabelled = signal === null && /[^─ ]/.test(border.replace(MORE, ''));
  const spinner = isLabelled || SPINNER.test(border) || (signal === null && SPINNER.test(above.at(-1) ?? ''));
  const rests = composer !== null && !spinner && signal !== 'working';
  const queue = rests ? { top: above.length, prompts: [] } : queueIn(above);
  const conversation = withoutTrailingBlanks(above.slice(0, queue.top));
  return applyRules(RULES, {
    seen: {
      // A tall dialog can push the queue out of view.
      pendingInput: queue.prompts.length > 0 ? 'yes' : composer ? 'no' : 'unknown',
      queued: queue.prompts,
      composer,
      dialog,
      ending: rests && state !== 'done' ? endingOf(frame, conversation) : null,
      signal,
      background: false,
      transcript: transcriptOf(frame, conversation),
    },
    spinner,
    boxed: top >= 0,
  });
}

/** The composer has the focus if the hidden cursor is on the caret that it draws. A picker's box has coloured text too. */
function composerIn(frame: Frame, top: number, bottom: number): Composer | null {
  const { cursor, lines } = frame;
  if (cursor.y <= top || cursor.y >= bottom) return null;
  const rows = lines.slice(top + 1, bottom);
  const cells = rows.flatMap((_, y) => frame.cells(top + 1 + y));
  if (!cursor.visible && !frame.cells(cursor.y).some(({ inverse }) => inverse)) return null;
  const mayBePicker = rows[0] === '' || lines[cursor.y]?.startsWith('>');
  if (mayBePicker && cells.some(({ text, color }) => text.trim() !== '' && color !== -1)) return null;

  const text = rows.join('\n').replace(MARKERS, COLLAPSED_PASTE).trim();
  const isListed = /^\s*→ /m.test(lines.slice(bottom + 1).join('\n'));
  const [above, below] = [top, bottom].map((y) => MORE.test(lines[y] ?? ''));
  const route = isListed && text !== '' ? 'completion' : text.startsWith('!') && !above ? 'elsewhere' : 'agent';
  return { text, clipped: Boolean(above || below), route };
}

/** Each queued prompt takes one row, and a hint follows the last. An extension's widgets may come after that. */
function queueIn(rows: Rows): { top: number; prompts: string[] } {
  const hint = rows.findLastIndex((row, y) => row.startsWith(' ↳ ') && QUEUED.test(rows[y - 1] ?? ''));
  if (hint < 0) return { top: rows.length, prompts: [] };
  const top = rows.slice(0, hint).findLastIndex((row) => !QUEUED.test(row)) + 1;
  return { top, prompts: rows.slice(top, hint).map((row) => row.replace(QUEUED, '$1')) };
}

/** A reply can have the same words, but not all in one colour. The status escape, where there is one, rules it out too. */
function endingOf(frame: Frame, conversation: Rows): Ending | null {
  const last = lastParagraph(conversation);
  // Advice in another colour may follow the error, so only its first row is looked at.
  const cells = last.length > 0 ? frame.cells(conversation.length - last.length).slice(0, -1) : [];
  const colours = new Set(cells.filter(({ text }) => text.trim() !== '').map(({ color }) => color));
  if (colours.size !== 1 || colours.has(-1)) return null;
  const words = unwrapped(last);
  if (words === 'Operation aborted') return INTERRUPTED;
  return words.startsWith('Error: ') ? failure(words) : null;
}
