/** The payloads of our extension, resources/preload/pi.js, as hook events. */
import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import type { Answer } from '../answer.ts';
import { type AskReader, askOf, commandAsk, editAsk, permission, writeAsk } from '../asks.ts';
import { summaryOf } from '../call-summary.ts';
import { errorClassOf } from '../conversation.ts';
import { pieceDiff } from '../diffs.ts';
import type { Ask, HookEvent, HookFact } from '../hook-event.ts';
import { maybeText, ToolCall, TURN_INTERRUPTED, turnFailed, turnSucceeded } from '../hook-payload.ts';
import { maybeAmount } from '../limits.ts';
import { isYesOrNo } from './dialog.ts';

const Payload = z.object({
  type: z.string().min(1),
  session: maybeText,
  /** The id of a tool call or of a dialog. */
  call: z.string().catch(''),
  /** For a dialog, these two are set if it opened while extensions were checking that call. */
  tool: maybeText,
  input: ToolCall.shape.tool_input,
  /** A prompt, a reply, a notice or a dialog's words. */
  text: z.string().catch(''),
  options: z.array(z.string()).catch([]),
  error: maybeText,
  aborted: z.boolean().catch(false),
  resumed: z.boolean().catch(false),
  holdsDialogs: z.boolean().catch(false),
  tokens: maybeAmount,
  window: maybeAmount,
  cost: maybeAmount,
});
type Payload = z.infer<typeof Payload>;

const Edits = z.object({ path: z.string(), edits: z.array(z.object({ oldText: z.string(), newText: z.string() })) });

const READERS = new Map<string, AskReader>([
  ['bash', commandAsk],
  ['write', writeAsk],
  ['edit', editsAsk],
]);

export function hookEvents(raw: unknown): HookEvent[] {
  const payload = Payload.parse(raw);
  const fact = factOf(payload);
  return fact ? [{ session: payload.session, turn: null, subagent: null, ...fact }] : [];
}

function factOf(payload: Payload): HookFact | null {
  const { type, call, text, error } = payload;
  switch (type) {
    case 'session_started':
      return { kind: type, ...(payload.resumed && { resumed: true }) };
    case 'session_ended':
    case 'turn_started':
    case 'compaction_started':
    case 'compaction_ended':
      return { kind: type };
    case 'prompt':
      return { kind: 'prompt_submitted', text };
    case 'prompt_dropped':
      if (error !== null) return turnFailed(errorClassOf(error), error);
      return turnFailed('prompt_refused', text || 'An extension kept the prompt from the model.');
    case 'turn_ended':
      if (payload.aborted) return TURN_INTERRUPTED;
      return error === null ? turnSucceeded(text || null, null) : turnFailed(errorClassOf(error), error);
    case 'call_starting': {
      const summary = summaryOf({ tool_name: payload.tool ?? 'a tool', tool_input: payload.input });
      return { kind: type, call, asks: null, summary, ...(payload.holdsDialogs && { asksByHook: true }) };
    }
    case 'dialog_opening':
      return { kind: 'call_asking', call, ask: dialogAsk(payload), reply: null, holdsDialog: true };
    case 'dialog_waiting': {
      const ask = dialogAsk(payload);
      return { kind: 'call_asking', call, ask, reply: (answer) => replyTo(ask, answer) };
    }
    case 'dialog_closed':
      return { kind: 'call_settled', call, isNoCall: true };
    case 'call_settled':
      return { kind: type, call };
    case 'usage': {
      // pi has a price of 0 for a model that it does not know.
      const { tokens, window, cost } = payload;
      const measures = { context_tokens: tokens, context_window: window || null, cost_usd: cost || null };
      return { kind: 'usage_reported', measures };
    }
    default:
      return null;
  }
}

/** A yes-or-no dialog about a call is a permission. Its card keeps the extension's words, since they say what Yes means. */
function dialogAsk({ text, options, tool, input }: Payload): Ask {
  // An extension may colour its words.
  const plain = (words: string): string => stripVTControlCharacters(words).trim();
  const [subject, labels] = [plain(text), options.map(plain)];
  const [title = '', ...rest] = subject.split('\n');
  const about = tool === null ? null : askOf({ tool_name: tool, tool_input: input, tool_use_id: null }, READERS);
  if (about && isYesOrNo(labels)) {
    // The card shows the command or the file already.
    const more = rest.join('\n').trim();
    const reason = `${more}\n`.startsWith(`${about.subject}\n`) ? more.slice(about.subject.length).trim() : more;
    return { ...about, title: title || about.title, subject, reason: reason || null };
  }
  return {
    kind: labels.length > 0 ? 'question' : 'other',
    title: title || 'An extension is waiting for you',
    subject,
    detail: [subject, about && !subject.includes(about.detail) && about.detail].filter(Boolean).join('\n\n'),
    format: 'text',
    options: labels.map((label, index) => ({ id: String(index + 1), label })),
  };
}

function replyTo({ options }: Ask, answer: Answer): { option: number } | null {
  const option = answer.kind === 'option' ? options.findIndex(({ id }) => id === answer.id) : -1;
  return option < 0 ? null : { option };
}

/** One call may make several replacements in its file. */
function editsAsk(input: Payload['input']): Ask | null {
  const { path, edits: [first, ...more] = [] } = Edits.safeParse(input).data ?? {};
  if (path === undefined || !first) return null;
  if (more.length === 0) return editAsk({ path, old_string: first.oldText, new_string: first.newText });
  const diffs = [first, ...more].map(({ oldText, newText }) => pieceDiff(path, oldText, newText));
  return permission(`Edit ${path}`, path, diffs.join('\n'), 'diff');
}
