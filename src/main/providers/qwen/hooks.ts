/**
 * Qwen Code's hook payloads, as hook events. A call is approved first and meets its pre-tool hooks afterwards, so it can
 * draw a dialog at two points. The usual one, for a question or a plan too, waits for `PermissionRequest`. The other
 * comes when a pre-tool hook of the user's says to ask, and waits for `PreToolUse`. The fence holds both hooks.
 */
import { z } from 'zod';
import type { Memory } from '../../store/memory.ts';
import { type AskReader, askOf, commandAsk, editAsk, planAsk, writeAsk } from '../asks.ts';
import { CallLedger } from '../call-ledger.ts';
import { summaryOf } from '../call-summary.ts';
import { errorClassOf } from '../conversation.ts';
import type { HookEvent, HookFact } from '../hook-event.ts';
import { HookPayload, lifecycleFacts, maybeText, ToolCall, turnFailed, turnSucceeded } from '../hook-payload.ts';
import { maybeAmount } from '../limits.ts';
import type { RunningAgent } from '../provider.ts';
import { formAsk } from './forms.ts';

export const HOOKS = [
  'SessionStart',
  'SessionEnd',
  'UserPromptSubmit',
  'PermissionRequest',
  'PreToolUse',
  'PostToolUse',
  'PostToolUseFailure',
  'PostToolBatch',
  'Stop',
  'StopFailure',
  'SubagentStart',
  'SubagentStop',
  'PreCompact',
  'PostCompact',
] as const;

/** `tool_use_id` differs between one call's hooks. `tool_call_id` is the model's own, and a request has neither. */
const Call = ToolCall.extend({ tool_call_id: maybeText });
type Call = z.infer<typeof Call>;

const Payload = HookPayload.extend({
  ...Call.shape,
  agent_type: maybeText,
  prompt_id: maybeText,
  permission_mode: maybeText,
  submitted_prompt: maybeText,
  timestamp: maybeText,
  stop_hook_active: z.boolean().catch(false),
  tool_calls: z.array(Call).catch([]),
  background_tasks: z.array(z.object({ status: maybeText })).catch([]),
  error: z.string().catch(''),
  error_details: z.string().catch(''),
  input_tokens: maybeAmount,
  context_limit: maybeAmount,
});
type Payload = z.infer<typeof Payload>;

const ASKS = new Map<string, AskReader>([
  ['run_shell_command', commandAsk],
  ['edit', editAsk],
  ['write_file', writeAsk],
  ['ask_user_question', formAsk],
  ['exit_plan_mode', planAsk],
]);

/** A request is known by its tool and input alone, since the hooks that follow it may name no turn, or another agent. */
const ANYONE = { session: null, turn: null, subagent: null };

export function hookReader(running?: RunningAgent): (payload: unknown) => HookEvent[] {
  const requests = new CallLedger(running?.memory);
  const mainAgent = new MainAgent(running?.memory);
  return (raw) => {
    const payload = Payload.parse(raw);
    const main = { session: payload.session_id, turn: null, subagent: null };
    // A turn that a sub-agent's report starts has no prompt hook, and shares its `prompt_id` with the next turn. Its end
    // is named by its time, so that it is not taken for the last turn's once more.
    const turn = payload.hook_event_name === 'Stop' && !payload.stop_hook_active ? payload.timestamp : null;
    const subagent = payload.agent_id || (mainAgent.isHousekeeping(payload) ? 'housekeeping' : null);
    const isSentBack = mainAgent.isSentBack(payload);
    mainAgent.hear(payload);
    if (isSentBack) return [];
    return [
      ...workFacts(payload, requests).map((fact) => ({ ...main, subagent, ...fact })),
      // These hooks are never a sub-agent's, but one that follows a sub-agent's report can still bear its id.
      ...mainAgentFacts(payload).map((fact) => ({ ...main, turn, ...fact })),
    ];
  };
}

/** What the main agent last said of itself, by which the hooks that only look like its own are known. */
class MainAgent {
  #last = { promptId: null as string | null, mode: null as string | null, hasStopped: false };

  constructor(memory?: Memory) {
    if (memory) this.#last = memory.keep('main agent', () => this.#last);
  }

  hear({ hook_event_name: event, prompt_id: promptId, prompt, permission_mode: mode }: Payload): void {
    if (event === 'Stop' || event === 'StopFailure') this.#last = { ...this.#last, mode, hasStopped: true };
    if (event !== 'UserPromptSubmit') return;
    this.#last = prompt === '' ? { ...this.#last, mode } : { promptId, mode, hasStopped: false };
  }

  /** When a stop hook sends Qwen back to work, its words come as a prompt, under the id of the prompt before. */
  isSentBack({ hook_event_name: event, prompt_id: id, submitted_prompt: typed }: Payload): boolean {
    return event === 'UserPromptSubmit' && this.#last.hasStopped && id === this.#last.promptId && typed === null;
  }

  /** After a turn, Qwen updates its memory with an agent that has no id and runs in YOLO mode. Its calls are no turn. */
  isHousekeeping({ permission_mode: mode }: Payload): boolean {
    return mode === 'yolo' && (this.#last.hasStopped || this.#last.mode !== 'yolo');
  }
}

function workFacts(payload: Payload, requests: CallLedger): HookFact[] {
  const unnamed = (call: Call): ToolCall => ({ ...call, tool_use_id: null });
  const answered = (call: Call): HookFact[] => requests.settle(unnamed(call), ANYONE);
  const ended = ({ tool_call_id: call }: Call): HookFact[] => (call ? [{ kind: 'call_settled', call }] : []);
  switch (payload.hook_event_name) {
    case 'PermissionRequest': {
      const call = requests.start(unnamed(payload), ANYONE);
      return [
        { kind: 'call_starting', call, asks: null, asksByHook: true },
        { kind: 'call_asking', call, ask: askOf(payload, ASKS), reply: null, holdsDialog: true },
      ];
    }
    case 'PreToolUse': {
      const call = payload.tool_call_id ?? payload.tool_use_id ?? '';
      // The row of a running call has a command, or else the tool's name less its MCP server's.
      const subject = commandAsk(payload.tool_input)?.subject ?? payload.tool_name.split('__').at(-1);
      return [{ kind: 'call_starting', call, asks: null, subject, summary: summaryOf(payload) }, ...answered(payload)];
    }
    case 'PostToolUse':
    case 'PostToolUseFailure':
      return ended(payload);
    case 'PostToolBatch':
      // This hook is the only news of a call that was denied.
      return payload.tool_calls.flatMap((call) => [...answered(call), ...ended(call)]);
    case 'SubagentStart': {
      // A sub-agent's id is its type and then the id of the call that started it.
      const call = payload.agent_id?.slice(`${payload.agent_type}-`.length) ?? '';
      return [{ kind: 'subagent_started' }, { kind: 'call_running', call }];
    }
    case 'SubagentStop':
      return [{ kind: 'subagent_ended' }];
    default:
      return [];
  }
}

function mainAgentFacts(payload: Payload): HookFact[] {
  const { prompt, last_assistant_message: message, input_tokens: tokens, context_limit: limit } = payload;
  switch (payload.hook_event_name) {
    case 'UserPromptSubmit':
      // It also fires, with no prompt, whenever tools' results go to the model.
      return prompt === '' ? [] : [{ kind: 'prompt_submitted', text: prompt }];
    case 'Stop': {
      const measures = { context_tokens: tokens, context_window: limit };
      const background = payload.background_tasks.some(({ status }) => status === 'running');
      return [...(tokens ? [{ kind: 'usage_reported', measures } as const] : []), turnSucceeded(message, background)];
    }
    case 'StopFailure':
      // Qwen's own class for a used-up plan is `billing_error`, so its words are read too.
      return [turnFailed(errorClassOf(`${payload.error} ${payload.error_details}`), message)];
    default:
      return lifecycleFacts(payload.hook_event_name, payload.source);
  }
}
