/** The practice agent's hook payloads. The agent takes its types from here. */
import { z } from 'zod';
import { Question } from '../../../shared/decisions.ts';
import type { Ask, HookEvent, HookFact } from '../hook-event.ts';
import { reachesNetwork } from '../warnings.ts';
import { OPTIONS } from './answers.ts';

const Request = z.object({
  tool: z.enum(['shell', 'edit', 'question', 'plan', 'form']),
  title: z.string(),
  detail: z.string(),
  choices: z.array(z.string()),
  /** The label of a last choice, which opens a field for the user's own words. */
  field: z.string().optional(),
  reason: z.string().optional(),
  /** The host that a command reaches. */
  host: z.string().optional(),
  questions: z.array(Question).optional(),
});
export type PracticeRequest = z.infer<typeof Request>;

const Hook = z.discriminatedUnion('event', [
  z.object({ event: z.enum(['session_start', 'session_end', 'wake']) }),
  z.object({ event: z.literal('prompt'), text: z.string() }),
  z.object({ event: z.enum(['pre_tool', 'result']), call: z.string() }),
  z.object({ event: z.literal('permission'), call: z.string(), request: Request }),
  z.object({
    event: z.literal('stop'),
    result: z.enum(['success', 'interrupted', 'known_failure']),
    message: z.string().nullable(),
  }),
]);
export type PracticeHook = z.infer<typeof Hook>;

const Origin = z.object({ session: z.string() });

const FORMATS = { shell: 'command', edit: 'diff', question: 'text', plan: 'markdown', form: 'text' } as const;

export function hookEvents(payload: unknown): HookEvent[] {
  return [{ session: Origin.parse(payload).session, turn: null, subagent: null, ...factOf(Hook.parse(payload)) }];
}

function factOf(hook: PracticeHook): HookFact {
  switch (hook.event) {
    case 'session_start':
      return { kind: 'session_started' };
    case 'session_end':
      return { kind: 'session_ended' };
    case 'wake':
      return { kind: 'turn_started' };
    case 'prompt':
      return { kind: 'prompt_submitted', text: hook.text };
    case 'pre_tool':
      return { kind: 'call_starting', call: hook.call, asks: null };
    case 'permission':
      return { kind: 'call_asking', call: hook.call, ask: askOf(hook.request), reply: null };
    case 'result':
      return { kind: 'call_settled', call: hook.call };
    case 'stop': {
      const errorClass = hook.result === 'known_failure' ? 'server_error' : null;
      return { kind: 'turn_ended', result: hook.result, errorClass, message: hook.message, background: false };
    }
  }
}

function askOf({ tool, title, detail, choices, reason, host, questions }: PracticeRequest): Ask {
  const asked = { title, detail, subject: detail, format: FORMATS[tool] };
  if (tool === 'form') return { ...asked, kind: 'question', options: [], questions };
  if (tool === 'question') {
    return { ...asked, kind: 'question', options: choices.map((label, index) => ({ id: `${index + 1}`, label })) };
  }
  return {
    ...asked,
    kind: tool === 'plan' ? 'plan' : 'permission',
    options: choices.flatMap((label) => OPTIONS.get(label) ?? []),
    reason: reason ?? null,
    warnings: host ? [reachesNetwork(host)] : [],
  };
}
