/** What needs the user. A pane's ring, the toolbar's count and the app's badge all go by this. */

import type { AgentView } from './agents.ts';
import type { Decision } from './decisions.ts';

export function needsUser(agent: AgentView): boolean {
  return hasCard(agent) || queueIsHeld(agent);
}

/** The first of its decisions that only the user can settle. */
export function waitingDecisionOf({ decisions }: AgentView): Decision | undefined {
  return decisions.find(({ needs_user }) => needs_user);
}

/** A decision or a parked prompt waits in its pane. */
export function hasCard({ exit_code, decisions, state }: AgentView): boolean {
  return exit_code === null && (decisions.some(({ needs_user }) => needs_user) || Boolean(state.parked_submission));
}

/** Its queue, or its turn, goes nowhere until the user acts. */
export function queueIsHeld({ queue }: AgentView): boolean {
  return (queue.paused !== null && !queue.resumes_at && queue.depth > 0) || Boolean(queue.needs_user);
}
