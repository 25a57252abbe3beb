/**
 * Codex's hook payloads, as hook events. A failed turn is left to the screen: Codex fires no Stop for it, and its
 * hook for a failed model request does not say whether a retry follows.
 */
import type { z } from 'zod';
import { type AskReader, askOf, commandAsk, permission, questionAsk } from '../asks.ts';
import { CallLedger } from '../call-ledger.ts';
import { summaryOf } from '../call-summary.ts';
import type { Ask, HookEvent, HookFact, HookOrigin } from '../hook-event.ts';
import { HookPayload, lifecycleFacts, maybeText, type ToolCall, turnSucceeded } from '../hook-payload.ts';
import type { RunningAgent } from '../provider.ts';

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

const Payload = HookPayload.extend({ turn_id: maybeText });
type Payload = z.infer<typeof Payload>;

/** This tool opens its dialog with no permission hook. */
const QUESTION_TOOL = 'request_user_input';
/**
 * The tools that ask only through the permission hook, or never. Any other may open a dialog with no hook before it, as
 * `request_permissions` does, and as an MCP server can at any point of a call.
 */
const ASKS_BY_HOOK = /^(?:Bash|apply_patch|view_image|update_plan|spawn_agent|wait_agent|multi_agent_v1\w+)$/;

const ASKS = new Map<string, AskReader>([
  ['Bash', (input) => networkAsk(input) ?? commandAsk(input)],
  ['apply_patch', patchAsk],
]);

export function hookReader(running?: RunningAgent): (payload: unknown) => HookEvent[] {
  const calls = new CallLedger(running?.memory);
  return (raw) => {
    const payload = Payload.parse(raw);
    const origin = { session: payload.session_id, turn: payload.turn_id, subagent: payload.agent_id || null };
    return factsOf(payload, origin, calls).map((fact) => ({ ...origin, ...fact }));
  };
}

function factsOf(payload: Payload, origin: HookOrigin, calls: CallLedger): HookFact[] {
  const ifMainAgent = (fact: HookFact): HookFact[] => (origin.subagent ? [] : [fact]);
  switch (payload.hook_event_name) {
    case 'PreToolUse': {
      const asks = payload.tool_name === QUESTION_TOOL ? questionAsk(payload.tool_input) : null;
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
      return [{ kind: 'call_asking', call, ask: askOf(payload, ASKS), reply: null, holdsDialog: true }];
    }
    case 'PostToolUse':
      return calls.settle(payload, origin);
    case 'UserPromptSubmit':
      return ifMainAgent({ kind: 'prompt_submitted', text: payload.prompt });
    case 'Stop':
      return ifMainAgent(turnSucceeded(payload.last_assistant_message, null));
    case 'SubagentStart':
      return [{ kind: 'subagent_started' }];
    case 'SubagentStop':
      return [{ kind: 'subagent_ended' }];
    default:
      return origin.subagent ? [] : lifecycleFacts(payload.hook_event_name, payload.source);
  }
}

/** When a running command wants to reach a host, the hook describes the command but the dialog names only the host. */
function networkAsk({ command, description }: ToolCall['tool_input']): Ask | null {
  const [, target, host] = /^network-access ((?:[\w-]+:\/\/)?(\S+):\d+)$/.exec(String(description)) ?? [];
  return host ? permission(`Reach ${host}`, host, `${target}\n${command}`, 'text') : null;
}

/** Codex's patches already read as diffs. */
function patchAsk({ command: patch }: ToolCall['tool_input']): Ask | null {
  if (typeof patch !== 'string') return null;
  const files = patch.match(/(?<=^\*\*\* (?:Add|Update|Delete) File: ).+/gm);
  if (!files) return null;
  return permission(`Edit ${files.length === 1 ? files[0] : `${files.length} files`}`, files[0], patch, 'diff');
}
