/** Claude Code's hook payloads, as hook events. */
import { z } from 'zod';
import type { Memory } from '../../store/memory.ts';
import { askOf, commandAsk } from '../asks.ts';
import { CallLedger } from '../call-ledger.ts';
import { summaryOf } from '../call-summary.ts';
import type { HookEvent, HookFact, HookOrigin } from '../hook-event.ts';
import { HookPayload, lifecycleFacts, maybeText, ToolCall, turnFailed, turnSucceeded } from '../hook-payload.ts';
import type { RunningAgent } from '../provider.ts';
import { ASKS } from './asks.ts';
import { answerable, Suggestions, withForm } from './replies.ts';
import { Measure } from './usage.ts';
import { refusalIn } from './wording.ts';

export const HOOKS = [
  'SessionStart',
  'SessionEnd',
  'UserPromptSubmit',
  'PreToolUse',
  'PermissionRequest',
  'PostToolUse',
  'PostToolUseFailure',
  'PostToolBatch',
  'Stop',
  'StopFailure',
  'Interrupt',
  'SubagentStart',
  'SubagentStop',
  'PreCompact',
  'PostCompact',
] as const;

const Payload = HookPayload.extend({
  prompt_id: maybeText,
  agent_type: maybeText,
  reason: z.string().catch(''),
  tool_response: z.object({ agentId: z.string() }).nullable().catch(null),
  permission_suggestions: Suggestions,
  tool_calls: z.array(ToolCall).catch([]),
  background_tasks: z.array(z.unknown()).nullable().catch(null),
  measure: Measure.nullable().catch(null),
  error: z.enum(['rate_limit', 'authentication_failed', 'server_error', 'unknown']).catch('unknown'),
});
type Payload = z.infer<typeof Payload>;

/** Claude reports background work to its model as if it were a prompt. */
const SYNTHETIC_PROMPT = /^\s*<(task-notification|teammate-message)[\s>]/;
const PASTE_TAG = /<pasted_content\b[^>]*>\n?|\n?<\/pasted_content\b[^>]*>/g;

export function hookReader(running?: RunningAgent): (payload: unknown) => HookEvent[] {
  const calls = new CallLedger(running?.memory);
  const interruptedAgents = foregroundAgents(running?.memory);
  return (raw) => {
    const payload = Payload.parse(raw);
    const origin = { session: payload.session_id, turn: payload.prompt_id, subagent: payload.agent_id || null };
    const facts = [...workFacts(payload, origin, calls), ...(origin.subagent ? [] : mainAgentFacts(payload))];
    return [
      ...interruptedAgents(payload).map((subagent) => ({ ...origin, subagent, kind: 'subagent_ended' }) as const),
      ...facts.map((fact) => ({ ...origin, ...fact })),
    ];
  };
}

/**
 * An interrupt ends the sub-agents that the main agent waits for, and no hook reports that. This follows them through
 * every payload, and gives their ids when the payload is an interrupt.
 */
function foregroundAgents(memory?: Memory): (payload: Payload) => string[] {
  let awaited = null as Set<string> | null;
  if (memory) ({ awaited } = memory.keep('foreground agents', () => ({ awaited })));
  return ({ hook_event_name: event, agent_id: agent, tool_name: tool, tool_response: response }) => {
    if (agent) {
      if (event === 'SubagentStart') awaited?.add(agent);
      if (event === 'SubagentStop') awaited?.delete(agent);
      return [];
    }
    if (event === 'PreToolUse' && tool === 'Agent') awaited ??= new Set();
    // If a sub-agent still runs once its call has returned, it is in the background, where an interrupt leaves it.
    if (response) awaited?.delete(response.agentId);
    const ended = event === 'Interrupt' ? [...(awaited ?? [])] : [];
    if (event === 'Interrupt' || event === 'PostToolBatch') awaited = null;
    return ended;
  };
}

/** The facts that count whether the main agent or a sub-agent reports them. */
function workFacts(payload: Payload, origin: HookOrigin, calls: CallLedger): HookFact[] {
  switch (payload.hook_event_name) {
    case 'PreToolUse': {
      // An open question would take a paste as its answer, so it is a decision before it can be drawn.
      const question = payload.tool_name === 'AskUserQuestion' ? askOf(payload, ASKS) : null;
      const asks = question && !origin.subagent ? withForm(question, payload) : question;
      const subject = commandAsk(payload.tool_input)?.subject;
      return [
        { kind: 'call_starting', call: calls.start(payload, origin), asks, subject, summary: summaryOf(payload) },
      ];
    }
    case 'ToolRun':
      return payload.tool_use_id ? [{ kind: 'call_running', call: payload.tool_use_id }] : [];
    case 'PermissionRequest': {
      const ask = askOf(payload, ASKS);
      const call = calls.ask(payload, origin);
      // Claude draws a sub-agent's dialog only after this hook returns, so keys must answer it and not the hook's
      // reply.
      if (origin.subagent) return [{ kind: 'call_asking', call, ask, reply: null, holdsDialog: true }];
      return [{ kind: 'call_asking', call, ...answerable(ask, payload) }];
    }
    case 'PostToolUse':
    case 'PostToolUseFailure':
      return calls.settle(payload, origin);
    case 'PostToolBatch': {
      // This hook is the only news of a call that a hook or a rule denied.
      const open = payload.tool_calls.filter((call) => !calls.isSettled(call.tool_use_id ?? ''));
      return open.flatMap((call) => calls.settle(call, origin));
    }
    case 'SubagentStart':
      return [{ kind: 'subagent_started' }];
    case 'SubagentStop':
      // Compaction and prompt suggestions also fire this hook, with an empty type and no `SubagentStart` before it.
      return payload.agent_type === '' ? [] : [{ kind: 'subagent_ended' }];
    default:
      return [];
  }
}

function mainAgentFacts(payload: Payload): HookFact[] {
  const { prompt, last_assistant_message: message, background_tasks: tasks } = payload;
  switch (payload.hook_event_name) {
    case 'UserPromptSubmit':
      if (SYNTHETIC_PROMPT.test(prompt)) return [{ kind: 'turn_started' }];
      return [{ kind: 'prompt_submitted', text: prompt.replace(PASTE_TAG, '') }];
    case 'PromptDropped': {
      const words = refusalIn(payload.reason);
      return words === null ? [] : [turnFailed('prompt_refused', words)];
    }
    case 'Stop':
      return [turnSucceeded(message, tasks && tasks.length > 0)];
    case 'Measure':
      return payload.measure ? [{ kind: 'usage_reported', measures: payload.measure }] : [];
    case 'StopFailure':
      return [turnFailed(payload.error, message)];
    default:
      return lifecycleFacts(payload.hook_event_name, payload.source);
  }
}
