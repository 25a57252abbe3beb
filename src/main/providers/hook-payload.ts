/** The fields that the agents' hook payloads share. Only the event's name is required, since versions differ. */
import { z } from 'zod';
import type { HookFact } from './hook-event.ts';
import type { ErrorClass } from './reading.ts';

/** A text field that reads as null when it is missing or of another type. */
export const maybeText = z.string().nullable().catch(null);

export const ToolCall = z.object({
  tool_name: z.string().catch('a tool'),
  tool_input: z.record(z.string(), z.unknown()).catch({}),
  tool_use_id: maybeText,
});
export type ToolCall = z.infer<typeof ToolCall>;

export const HookPayload = ToolCall.extend({
  hook_event_name: z.string().min(1),
  session_id: maybeText,
  agent_id: maybeText,
  source: maybeText,
  prompt: z.string().catch(''),
  last_assistant_message: maybeText,
});

type TurnEnded = Extract<HookFact, { kind: 'turn_ended' }>;

export const TURN_INTERRUPTED: TurnEnded = {
  kind: 'turn_ended',
  result: 'interrupted',
  errorClass: null,
  message: null,
  background: null,
};

export function turnSucceeded(message: string | null, background: boolean | null): TurnEnded {
  return { kind: 'turn_ended', result: 'success', errorClass: null, message, background };
}

export function turnFailed(errorClass: ErrorClass, message: string | null): TurnEnded {
  return { kind: 'turn_ended', result: 'known_failure', errorClass, message, background: null };
}

export function sessionStarted(source: string | null): HookFact {
  return source === 'resume' ? { kind: 'session_started', resumed: true } : { kind: 'session_started' };
}

/** The main agent's hooks that Claude Code, Codex and Kimi Code name and mean alike. */
export function lifecycleFacts(event: string, source: string | null): HookFact[] {
  // Compaction restarts the session in name only, possibly in the middle of a turn.
  if (event === 'SessionStart') return source === 'compact' ? [] : [sessionStarted(source)];
  if (event === 'SessionEnd') return [{ kind: 'session_ended' }];
  if (event === 'Interrupt') return [TURN_INTERRUPTED];
  if (event === 'PreCompact') return [{ kind: 'compaction_started' }];
  return event === 'PostCompact' ? [{ kind: 'compaction_ended' }] : [];
}
