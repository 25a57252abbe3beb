/** Gemini CLI's hook payloads, as hook events. A sub-agent runs inside one of its parent's calls, and has no name in them. */
import { z } from 'zod';
import type { HookEvent, HookFact } from '../hook-event.ts';
import { HookPayload, maybeText, sessionStarted, turnSucceeded } from '../hook-payload.ts';
import { Calls } from './calls.ts';
import { Call, Details } from './details.ts';

/** Its hook before a compaction fires before every request, and none follows. */
export const HOOKS = [
  'SessionStart',
  'SessionEnd',
  'BeforeAgent',
  'AfterAgent',
  'BeforeTool',
  'Notification',
  'AfterTool',
] as const;

const NO_REPLY = '[no response text]';

const Payload = HookPayload.extend({
  ...Call.shape,
  source: maybeText,
  prompt: z.string().catch(''),
  prompt_response: maybeText,
  notification_type: maybeText,
  details: Details,
});
type Payload = z.infer<typeof Payload>;

export function hookReader(): (payload: unknown) => HookEvent[] {
  const calls = new Calls();
  return (raw) => {
    const payload = Payload.parse(raw);
    const origin = { session: payload.session_id, turn: null, subagent: null };
    return factsOf(payload, calls).map((fact) => ({ ...origin, ...fact }));
  };
}

function factsOf(payload: Payload, calls: Calls): HookFact[] {
  switch (payload.hook_event_name) {
    case 'BeforeTool':
      return [{ kind: 'call_starting', call: calls.start(payload), asks: null, asksByHook: true }];
    case 'Notification': {
      if (payload.notification_type !== 'ToolPermission') return [];
      const { call, ask } = calls.ask(payload.details);
      // This hook holds its dialog back too. So a card answers by keys, and the fence can hold what no card describes.
      return [
        ask
          ? { kind: 'call_asking', call, ask, reply: null, holdsDialog: true, takesTurns: true }
          : { kind: 'call_starting', call, asks: null, takesTurns: true },
      ];
    }
    case 'AfterTool':
      return [{ kind: 'call_settled', call: calls.settle(payload) }];
    case 'BeforeAgent':
      calls.forget();
      return [{ kind: 'prompt_submitted', text: payload.prompt }];
    case 'AfterAgent': {
      const reply = payload.prompt_response === NO_REPLY ? null : payload.prompt_response;
      return [{ ...turnSucceeded(reply, null), mayHaveFailed: true }];
    }
    case 'SessionStart':
      return [sessionStarted(payload.source)];
    case 'SessionEnd':
      return [{ kind: 'session_ended' }];
    default:
      return [];
  }
}
