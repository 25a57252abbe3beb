/**
 * Codex's hook payloads, as hook events. A failed turn is left to the screen: Codex fires no Stop for it, and its
 * hook for a failed model request does not say whether a retry follows.
 */
import type { z } from 'zod';
import { commandAsk } from '../asks.ts';
import { CallLedger } from '../call-ledger.ts';
import { summaryOf } from '../call-summary.ts';
import type { HookEvent, HookFact, HookOrigin } from '../hook-event.ts';
import { HookPayload, lifecycleFacts, maybeText, turnSucceeded } from '../hook-payload.ts';
import type { RunningAgent } from '../provider.ts';
import { UsageLog } from '../usage-log.ts';
import { formAsk, permissionAsk, proposedPlan } from './requests.ts';
import { USAGE } from './usage.ts';

export const HOOKS = [
  'SessionStart',
  'SessionEnd',
  'UserPromptSubmit',
  'PreToolUse',
  'PermissionRequest',
  'PostToolUse',
  'Stop',
  'Interrupt',
  'SubagentStart',
  'SubagentStop',
  'PreCompact',
  'PostCompact',
] as const;

const Payload = HookPayload.extend({ turn_id: maybeText, cwd: maybeText, transcript_path: maybeText });
type Payload = z.infer<typeof Payload>;

/** This tool opens its dialog with no permission hook. */
const QUESTION_TOOL = 'request_user_input';
/**
 * The tools that ask only through the permission hook, or never. Any other may open a dialog with no hook before it, as
 * `request_permissions` does, and as an MCP server can at any point of a call.
 */
const ASKS_BY_HOOK = /^(?:Bash|apply_patch|view_image|update_plan|spawn_agent|wait_agent|multi_agent_v1\w+)$/;

export function hookReader(running?: RunningAgent): (payload: unknown) => HookEvent[] {
  const calls = new CallLedger(running?.memory);
  const usage = running && new UsageLog(USAGE, running);
  return (raw) => {
    const payload = Payload.parse(raw);
    const origin = { session: payload.session_id, turn: payload.turn_id, subagent: payload.agent_id || null };
    if (!origin.subagent) usage?.follow(payload.transcript_path);
    return factsOf(payload, origin, calls, running?.cwd ?? null).map((fact) => ({ ...origin, ...fact }));
  };
}

function factsOf(payload: Payload, origin: HookOrigin, calls: CallLedger, folder: string | null): HookFact[] {
  const ifMainAgent = (fact: HookFact): HookFact[] => (origin.subagent ? [] : [fact]);
  switch (payload.hook_event_name) {
    case 'PreToolUse': {
      const asks = payload.tool_name === QUESTION_TOOL ? formAsk(payload.tool_input) : null;
      const byHook = ASKS_BY_HOOK.test(payload.tool_name);
      const subject = payload.tool_name === 'Bash' ? commandAsk(payload.tool_input)?.subject : undefined;
      const call = calls.start(payload, origin);
      return [
        {
          kind: 'call_starting',
          call,
          asks,
          subject,
          summary: summaryOf(payload),
          ...(byHook && { asksByHook: true }),
        },
      ];
    }
    case 'PermissionRequest': {
      const call = calls.ask(payload, origin);
      // Codex draws the dialog only after this hook returns, so keys must answer it and not the hook's reply.
      return [{ kind: 'call_asking', call, ask: permissionAsk(payload, call, folder), reply: null, holdsDialog: true }];
    }
    case 'PostToolUse':
      return calls.settle(payload, origin);
    case 'UserPromptSubmit':
      return ifMainAgent({ kind: 'prompt_submitted', text: payload.prompt });
    case 'Stop': {
      const mayAsk = proposedPlan(payload.transcript_path, payload.turn_id);
      return ifMainAgent({ ...turnSucceeded(payload.last_assistant_message, null), ...(mayAsk && { mayAsk }) });
    }
    case 'SubagentStart':
      return [{ kind: 'subagent_started' }];
    case 'SubagentStop':
      return [{ kind: 'subagent_ended' }];
    default:
      return origin.subagent ? [] : lifecycleFacts(payload.hook_event_name, payload.source);
  }
}
