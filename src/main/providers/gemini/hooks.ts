/** Gemini CLI's hook payloads, as hook events. A sub-agent runs inside one of its parent's calls, and has no name in them. */
import { z } from 'zod';
import { summaryOf } from '../call-summary.ts';
import type { HookEvent, HookFact } from '../hook-event.ts';
import { HookPayload, maybeText, sessionStarted, turnSucceeded } from '../hook-payload.ts';
import type { RunningAgent } from '../provider.ts';
import { UsageLog, type UsageRecord } from '../usage-log.ts';
import { Call, Calls, Details } from './calls.ts';
import { plansFolder } from './requests.ts';
import { RefusedStops } from './stops.ts';

/** Gemini's pre-compaction hook is left out: it fires before every request, and no hook follows a compaction. */
export const HOOKS = [
  'SessionStart',
  'SessionEnd',
  'BeforeAgent',
  'AfterAgent',
  'BeforeTool',
  'Notification',
  'AfterTool',
] as const;

const Payload = HookPayload.extend({
  ...Call.shape,
  prompt_response: maybeText,
  notification_type: maybeText,
  details: Details,
  transcript_path: maybeText,
  tool_response: z
    .object({ error: z.object({ type: z.string() }) })
    .nullable()
    .catch(null),
});
type Payload = z.infer<typeof Payload>;

/** Gemini records what each reply's request took, but not how much the model can hold. */
const USAGE: UsageRecord = {
  marker: '"tokens"',
  shape: z
    .object({ type: z.literal('gemini'), tokens: z.object({ input: z.number().positive() }) })
    .transform(({ tokens }) => ({ context_tokens: tokens.input })),
};

export function hookReader(running?: RunningAgent): (payload: unknown) => HookEvent[] {
  const [calls, stops] = [new Calls(running?.memory), new RefusedStops(running?.memory)];
  const usage = running && new UsageLog(USAGE, running);
  return (raw) => {
    const payload = Payload.parse(raw);
    const origin = { session: payload.session_id, turn: null, subagent: null };
    usage?.follow(payload.transcript_path);
    return factsOf(payload, calls, stops).map((fact) => ({ ...origin, ...fact }));
  };
}

function factsOf(payload: Payload, calls: Calls, stops: RefusedStops): HookFact[] {
  switch (payload.hook_event_name) {
    case 'BeforeTool':
      return [
        {
          kind: 'call_starting',
          call: calls.start(payload),
          asks: null,
          asksByHook: true,
          summary: summaryOf(payload),
        },
      ];
    case 'Notification': {
      if (payload.notification_type !== 'ToolPermission' || calls.isLateNotification(payload.details)) return [];
      const { call, ask } = calls.ask(payload.details, plansFolder(payload.transcript_path, payload.session_id));
      // Gemini draws the dialog only after this hook returns, so a card answers it by keys. A request that we cannot
      // describe is reported as a starting call, so that the fence can still hold its dialog back.
      return [
        ask
          ? { kind: 'call_asking', call, ask, reply: null, holdsDialog: true, replacesDialog: true }
          : { kind: 'call_starting', call, asks: null, replacesDialog: true },
      ];
    }
    case 'AfterTool': {
      const settled = { kind: 'call_settled', call: calls.settle(payload) } as const;
      if (payload.tool_response?.error.type !== 'sandbox_expansion_required') return [settled];
      // Only the dialog for more sandbox access does not wait for its notification. It waits for this hook.
      const call = calls.stoppedBySandbox(payload);
      return [settled, { kind: 'call_starting', call, asks: null, replacesDialog: true }];
    }
    case 'BeforeAgent':
      calls.forget();
      return stops.wasRefused() ? [] : [{ kind: 'prompt_submitted', text: payload.prompt }];
    case 'AfterAgent': {
      const reply = stops.noteStop(payload.prompt_response ?? '', payload.transcript_path);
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
