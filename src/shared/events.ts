/** The record: one line of events.jsonl each. No event holds a prompt's text. */
import type { DecisionKind } from './decisions.ts';
import type { AdmissionPolicy, ErrorCode, PromptSource, RefusalDetails, SubmissionState } from './prompts.ts';
import type { RequestState } from './requests.ts';
import type { HookChannelState, ParkReason, TrackedState, Tristate, TurnPhase } from './state.ts';
import type { StatusReason, TaskState } from './tasks.ts';

/** What was known when a prompt was admitted or refused. */
export interface AttemptFacts {
  tracked_turn_phase: TurnPhase;
  tracked_ready_posture: Tristate;
  tracked_pending_input: Tristate;
  tracked_stable: boolean;
  hook_channel_state: HookChannelState;
  hook_turn_phase: TurnPhase;
  hook_blocked: boolean;
  hook_terminal_result: TrackedState['last_turn']['result'];
  hook_terminal_source: TrackedState['last_turn']['source'];
  hook_conflict_reasons: string[];
}

interface Attempt extends AttemptFacts {
  source: PromptSource;
  /** `window`, `gateway`, or the name of the agent that sent it. */
  caller: string;
  admission_policy: AdmissionPolicy;
}

interface Refused {
  error_code: ErrorCode;
  detail: string;
  details: RefusalDetails;
}

export type AgentEvent =
  | { kind: 'agent_started'; profile: string; cwd: string }
  | { kind: 'agent_exited'; exit_code: number }
  | { kind: 'agent_closed' }
  /** An agent that was typed into a shell pane has started, or has exited and left the pane to its shell. */
  | { kind: 'agent_adopted'; profile: string; cwd: string }
  | { kind: 'agent_left'; profile: string }
  /** The program asked for a notification, with OSC 9 (which has no title) or OSC 777. */
  | { kind: 'program_notified'; title: string; body: string }
  | { kind: 'turn_started'; turn_id: string; source: 'hook' | 'screen' | 'process' }
  | ({ kind: 'turn_ended'; turn_id: string; work: TrackedState['work']; subagents: number } & TrackedState['last_turn'])
  /** The agent keeps its turn open, to try again by itself when a usage limit resets. */
  | { kind: 'limit_awaited'; resets_at: string }
  | { kind: 'hook_channel_changed'; state: HookChannelState; detail: string | null }
  | {
      kind: 'decision_opened';
      decision_id: string;
      decision_kind: DecisionKind;
      title: string;
      source: 'hook' | 'screen';
    }
  | { kind: 'decision_closed'; decision_id: string; answered_by: string; option_id: string | null }
  | ({ kind: 'control_prompt_submitted'; submission_id: string } & Attempt)
  | ({ kind: 'control_prompt_refused' } & Attempt & Refused)
  | ({ kind: 'control_keys_refused'; action: 'send_keys' | 'interrupt' | 'discard'; caller: string } & Refused)
  | { kind: 'control_keys_sent'; action: 'send_keys' | 'interrupt'; caller: string }
  /** `lost` text is proven not to have reached the model: a dialog swallowed it, or the agent exited first. */
  | {
      kind: 'submission_changed';
      submission_id: string;
      state: SubmissionState;
      /** Why it is parked, or that it is unconfirmed because only part of it was pasted. */
      reason: ParkReason | 'cut_short' | null;
      lost: boolean;
    }
  /** The turn that takes a submission up. */
  | { kind: 'submission_bound'; submission_id: string; turn_id: string }
  /** The work on a submission is over, with the last turn that it took. A command may have taken none. */
  | {
      kind: 'submission_finished';
      submission_id: string;
      turn_id: string | null;
      end: TrackedState['last_turn'] | null;
    }
  | { kind: 'request_changed'; request_id: string; state: RequestState; source: PromptSource; detail: string | null }
  | { kind: 'hold_changed'; held: boolean; caller: string }
  /** A call on hold has waited as long as its agent allows. It is refused, and its turn is interrupted. */
  | { kind: 'hold_timed_out' }
  | { kind: 'reminder_due'; reminder_id: string }
  /** Recorded for the agent that gets it, or for the sender of mail to the operator. */
  | { kind: 'mail_sent'; message_id: string; from: string; to: string }
  /** Until a task has an agent, `agent` and `agent_id` are empty. */
  | { kind: 'task_changed'; task_id: string; state: TaskState; status_reason: StatusReason | null }
  | { kind: 'recipe_step_queued'; run_id: string; recipe: string; step: string }
  /** A prompt that was admitted as ready, and then showed up in the agent's own queue. */
  | { kind: 'admission_mismatch'; submission_id: string };

export type InterlockEvent = AgentEvent & { agent: string; agent_id: string };

export type RecordedEvent = InterlockEvent & { id: number; time: string };

/** `events_missed` stands for those that the log no longer holds. */
export type FollowedEvent = RecordedEvent | { kind: 'events_missed'; count: number };

/** How many of a pane's latest events its timeline holds. */
export const TIMELINE_LENGTH = 200;

export type EventOf<Kind> = Extract<AgentEvent, { kind: Kind }>;
