/** An unfinished task's state, as a pure function of the evidence. */
import type { RequestState } from '../../../shared/requests.ts';
import type { StatusReason, TaskView } from '../../../shared/tasks.ts';

export interface Evidence {
  readonly decision: { readonly id: string; readonly title: string } | null;
  /** The oldest of the task's prompts that is still under way, or else its last. */
  readonly prompt: { readonly state: RequestState; readonly detail: string | null };
  /** One of the task's prompts has been pasted. */
  readonly submitted: boolean;
  /** A turn has begun since that prompt last moved towards the agent. */
  readonly turnSeen: boolean;
  /** The agent or one of its sub-agents is at work. */
  readonly busy: boolean;
  /** Why the agent's queue is paused. */
  readonly paused: string | null;
  /** Why the agent's queue is not sending. */
  readonly waitingFor: string | null;
  /** Why work in the agent's pane cannot go on without the user. */
  readonly holdup: string | null;
}

export type Status = Pick<TaskView, 'state' | 'status_reason' | 'detail'>;

const NO_REPORT = 'Its turn ended without a report.';

export function statusOf({
  decision,
  prompt,
  submitted,
  turnSeen,
  busy,
  paused,
  waitingFor,
  holdup,
}: Evidence): Status {
  if (decision) return needs({ reason: 'decision_required', decision_id: decision.id }, decision.title);

  const inDoubt = prompt.state === 'uncertain' || prompt.state === 'taken_over' || prompt.state === 'canceled';
  if (prompt.state === 'parked' || (inDoubt && !turnSeen)) {
    return needs({ reason: 'submit_unconfirmed' }, prompt.detail ?? 'Its prompt was not sent.');
  }

  if (holdup && !inDoubt) return needs({ reason: 'agent_held_up' }, holdup);

  const turnRan = inDoubt || prompt.state === 'completed' || prompt.state === 'failed';
  // A follow-up that waits in a paused queue will not start the next turn by itself.
  const heldBack = prompt.state === 'accepted' && submitted && paused !== null;
  if ((turnRan || heldBack) && !busy) {
    const why = heldBack ? paused : prompt.state === 'failed' ? prompt.detail : null;
    return needs({ reason: 'turn_ended_without_report' }, why ?? NO_REPORT);
  }

  const detail = prompt.state === 'accepted' ? waitingFor : null;
  return { state: submitted ? 'working' : 'pending', status_reason: null, detail };
}

export function failure(reason: StatusReason['reason'], detail: string): Status {
  return { state: 'failed', status_reason: { reason }, detail };
}

function needs(status_reason: StatusReason, detail: string): Status {
  return { state: 'input_required', status_reason, detail };
}
