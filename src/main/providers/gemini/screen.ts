/**
 * Gemini CLI's screen: the conversation, and then a dialog or else panels, the status rows, the composer and the footer.
 * The title decides no rule alone: it says Ready behind the trust dialog, and can go on saying Working after a turn.
 */
import type { Frame } from '../../terminal/frame.ts';
import { failure, INTERRUPTED, promptRefused, transcriptOf } from '../conversation.ts';
import type { Ending, Reading } from '../reading.ts';
import { entries, type Rows, unwrapped } from '../rows.ts';
import { applyRules, dialogRules, type Rule, type Seen } from '../rules.ts';
import { dialogIn } from './dialog.ts';
import { drawnParts } from './layout.ts';
import { screenReaderParts } from './screen-reader.ts';

const TOOL_SPINNER = /[⊶⊷]/;
const FAILURE_NOTE = /^ℹ This request failed/;
/** What Gemini adds around a hook's verdict. */
const HOOK_NOTE = /^(?:⚠ Hook\(s\) |ℹ Conversation context has been cleared|ℹ Some internal tool attempts failed)/;
/** The lower edge of a prompt, or the prompt itself where it has no background colour. */
const PROMPT = /^[▀>]/;

interface View {
  readonly seen: Seen;
  readonly box: boolean;
  readonly working: boolean;
}

const RULES: readonly Rule<View>[] = [
  ...dialogRules('gemini'),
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
  const drawn = drawnParts(frame);
  const parts = drawn.composer || drawn.box ? drawn : screenReaderParts(frame);
  const { conversation, box, queued, seesQueue, working, composer, scrolledBack } = parts;
  const dialog = box && dialogIn(box);
  const atRest = composer !== null && !dialog && !/^[✦⏲✋]/.test(frame.title);
  return applyRules(RULES, {
    seen: {
      pendingInput: queued.length > 0 ? 'yes' : seesQueue ? 'no' : 'unknown',
      queued,
      composer,
      dialog,
      ending: composer && !scrolledBack ? endingOf(conversation, working) : null,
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

function endingOf(conversation: Rows, working: boolean): Ending | null {
  const all = entries(conversation, (row) => /^\S/.test(row)).map(unwrapped);
  const said = all.filter((entry) => !FAILURE_NOTE.test(entry) && !HOOK_NOTE.test(entry));
  const last = said.at(-1) ?? '';
  const [, verdict, words = ''] = /^[⚠ℹ] Agent execution (blocked|stopped): ?(.*)/.exec(last) ?? [];
  // When a stop hook sends Gemini back to work, it draws the words of a refused prompt, and a failure's note too.
  if (verdict === 'blocked') return working ? null : promptRefused(words);
  if (verdict === 'stopped') return stoppedEnding(words, said.slice(0, -1));
  if (last === 'ℹ Request cancelled.') return INTERRUPTED;
  return last.startsWith('✕ [API Error') || FAILURE_NOTE.test(all.at(-1) ?? '') ? failure(last) : null;
}

/**
 * The ending after a hook said `continue: false`. About a tool that interrupts the turn, about the prompt it is a
 * refusal, and after the reply it changes nothing.
 */
function stoppedEnding(words: string, before: readonly string[]): Ending | null {
  const cause = before.findLast((entry) => !/^[ℹ⚠]/.test(entry)) ?? '';
  // A tool's call is known by its box, or by the hook's words if the call never ran and so left no box.
  if (cause.startsWith('╰') || words.startsWith('Agent execution stopped by hook')) return INTERRUPTED;
  return PROMPT.test(cause) ? promptRefused(words) : null;
}
