/** How automatic input goes into the event log, whether it went in or was refused. */
import type { AgentEvent, AttemptFacts } from '../../shared/events.ts';
import type { AdmissionPolicy } from '../../shared/prompts.ts';
import type { Refusal } from '../../shared/refusal.ts';
import type { TrackedState } from '../../shared/state.ts';
import { type Caller, type Sender, senderOf } from '../rights/caller.ts';

export type KeyAction = 'send_keys' | 'interrupt' | 'discard';

/** Who sent a prompt, under which policy, and the state that it met. */
interface PromptAttempt {
  readonly sender: Sender;
  readonly policy: AdmissionPolicy;
  readonly state: TrackedState;
}

export function promptSubmitted(submissionId: string, attempt: PromptAttempt): AgentEvent {
  return { kind: 'control_prompt_submitted', submission_id: submissionId, ...recorded(attempt) };
}

export function promptRefused({ code, message, details }: Refusal, attempt: PromptAttempt): AgentEvent {
  return { kind: 'control_prompt_refused', ...recorded(attempt), error_code: code, detail: message, details };
}

export function keysRefused({ code, message, details }: Refusal, action: KeyAction, caller: Caller): AgentEvent {
  return { kind: 'control_keys_refused', action, caller: senderOf(caller), error_code: code, detail: message, details };
}

function recorded({
  sender,
  policy,
  state,
}: PromptAttempt): AttemptFacts & { source: Sender['source']; caller: string; admission_policy: AdmissionPolicy } {
  const { turn, surface, stability, observation_channels, diagnostics, last_turn } = state;
  return {
    source: sender.source,
    caller: senderOf(sender.caller),
    admission_policy: policy,
    tracked_turn_phase: turn.phase,
    tracked_ready_posture: surface.ready_posture,
    tracked_pending_input: surface.pending_input,
    tracked_stable: stability.stable,
    hook_channel_state: observation_channels[0]?.state ?? 'unavailable',
    hook_turn_phase: diagnostics.hook_turn_phase,
    hook_blocked: diagnostics.hook_turn_phase === 'blocked',
    hook_terminal_result: last_turn.result,
    hook_terminal_source: last_turn.source,
    hook_conflict_reasons: diagnostics.hook_conflict_reasons,
  };
}
