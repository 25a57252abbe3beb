/** Kimi Code's hook payloads, as hook events. Kimi waits for only some of its hooks, so the rest can come late. */
import { z } from 'zod';
import { type AskReader, askOf, commandAsk, editAsk, planAsk, questionAsk, writeAsk } from '../asks.ts';
import { CallLedger } from '../call-ledger.ts';
import { errorClassOf } from '../conversation.ts';
import type { HookEvent, HookFact, HookOrigin } from '../hook-event.ts';
import {
  HookPayload,
  maybeText,
  sessionStarted,
  TURN_INTERRUPTED,
  turnFailed,
  turnSucceeded,
} from '../hook-payload.ts';
import { TurnCount } from './turn-count.ts';

export const HOOKS = [
  'SessionStart',
  'SessionEnd',
  'UserPromptSubmit',
  'TurnStarted',
  'PreToolUse',
  'PermissionRequest',
  'PermissionResult',
  'PostToolUse',
  'PostToolUseFailure',
  'Stop',
  'StopFailure',
  'Interrupt',
  'SubagentStart',
  'SubagentStop',
  'PreCompact',
  'PostCompact',
] as const;

const PromptParts = z.array(z.object({ text: maybeText })).transform((parts) => parts.map(({ text }) => text).join(''));

const Payload = HookPayload.extend({
  source: maybeText,
  prompt: z.union([z.string(), PromptParts]).catch(''),
  is_steer: z.boolean().catch(false),
  turn_id: z.number().nullable().catch(null),
  origin_kind: maybeText,
  origin_name: maybeText,
  tool_call_id: maybeText,
  display: z.object({ plan: z.string() }).nullable().catch(null),
  error_type: maybeText,
  error_message: maybeText,
}).transform((payload) => ({ ...payload, tool_use_id: payload.tool_call_id }));
type Payload = z.infer<typeof Payload>;

/** Opens its dialog with no permission hook. */
const QUESTION_TOOL = 'AskUserQuestion';

/** Stands for whichever sub-agent or side question a hook may have come from, where Kimi does not say. */
const UNIDENTIFIED = 'unidentified';

const ASKS = new Map<string, AskReader>([
  ['Bash', commandAsk],
  ['Edit', editAsk],
  ['Write', writeAsk],
  ['ExitPlanMode', planAsk],
]);

export function hookReader(): (payload: unknown) => HookEvent[] {
  const calls = new CallLedger();
  let turns = new TurnCount();
  let session: string | null = null;
  return (raw) => {
    const payload = Payload.parse(raw);
    const { hook_event_name: event, session_id, agent_id } = payload;
    if (event === 'SessionStart' && session_id !== session) [session, turns] = [session_id, new TurnCount()];
    // `/new` ends the old session after it has started the next.
    if (event === 'SessionEnd' && session !== null && session_id !== session) return [];
    const agent = agent_id ?? (event === 'PreToolUse' && turns.isShared ? UNIDENTIFIED : 'main');
    // Stop has no turn number and each agent counts its own, so the numbers identify no turn.
    const origin = { session: session_id, turn: null, subagent: agent === 'main' ? null : agent };
    return [...callFacts(payload, origin, calls), ...turnFacts(payload, turns)].map((fact) => ({ ...origin, ...fact }));
  };
}

function callFacts(payload: Payload, origin: HookOrigin, calls: CallLedger): HookFact[] {
  switch (payload.hook_event_name) {
    case 'PreToolUse': {
      const asks = payload.tool_name === QUESTION_TOOL ? questionAsk(payload.tool_input) : null;
      return [{ kind: 'call_starting', call: calls.start(payload, origin), asks }];
    }
    case 'PermissionRequest': {
      const call = calls.ask(payload, origin);
      if (calls.isSettled(call)) return [];
      return [
        {
          kind: 'call_asking',
          call,
          ask: payload.display ? planAsk(payload.display) : askOf(payload, ASKS),
          reply: null,
        },
      ];
    }
    case 'PermissionResult':
    case 'PostToolUse':
    case 'PostToolUseFailure':
      return calls.settle(payload, origin);
    default:
      return [];
  }
}

function turnFacts(payload: Payload, turns: TurnCount): (HookFact & Partial<HookOrigin>)[] {
  const ending = (fact: HookFact, turn: number | null = null): (HookFact & Partial<HookOrigin>)[] => {
    const whose = turns.ended(turn);
    return whose === 'superseded' ? [] : [{ ...fact, subagent: whose === 'main' ? null : UNIDENTIFIED }];
  };
  switch (payload.hook_event_name) {
    case 'SessionStart':
      return [sessionStarted(payload.source)];
    case 'SessionEnd':
      return [{ kind: 'session_ended' }];
    case 'UserPromptSubmit':
      if (!payload.is_steer) turns.prompted();
      return [{ kind: 'prompt_submitted', text: payload.prompt }];
    case 'TurnStarted':
      if (payload.origin_kind === 'user') turns.promptedTurnStarted(payload.turn_id);
      else if (payload.origin_name === 'subagent') turns.subagentStarted('TurnStarted');
      else if (turns.unpromptedTurnStarted(payload.turn_id)) return [{ kind: 'turn_started' }];
      return [];
    case 'Stop':
      return ending(turnSucceeded(null, turns.isShared ? null : false));
    case 'StopFailure':
      return ending(turnFailed(errorClassOf(`${payload.error_type} ${payload.error_message}`), payload.error_message));
    case 'Interrupt':
      return ending(TURN_INTERRUPTED, payload.turn_id);
    case 'SubagentStart':
      turns.subagentStarted('SubagentStart');
      return [{ kind: 'subagent_started', subagent: UNIDENTIFIED }];
    case 'SubagentStop':
      turns.subagentReported();
      return [{ kind: 'subagent_ended', subagent: UNIDENTIFIED }];
    case 'PreCompact':
      return [{ kind: 'compaction_started' }];
    case 'PostCompact':
      return [{ kind: 'compaction_ended' }];
    default:
      return [];
  }
}
