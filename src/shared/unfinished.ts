/** What closing a pane, or quitting, would cut short. */
import type { AgentView } from './agents.ts';

/** A sentence for each thing. */
export function unfinishedWork(agent: AgentView): string[] {
  const { title, exit_code, state } = agent;
  const queued = state.queue_depth;
  return [
    exit_code === null && inHand(agent),
    exit_code === null && state.work === 'pending' && 'has work in the background',
    queued > 0 && `has ${queued} queued ${queued === 1 ? 'prompt' : 'prompts'}`,
  ].flatMap((work) => (work ? `${title} ${work}.` : []));
}

function inHand({ is_agent, decisions, state }: AgentView): string | null {
  if (decisions.some(({ needs_user }) => needs_user)) return 'is waiting for your decision';
  if (state.parked_submission) return 'holds a prompt that was not sent';
  if (!is_agent) return null;
  if (state.turn.phase === 'active' || state.turn.phase === 'blocked') return 'is working';
  return state.surface.editing_input === 'yes' ? 'holds a draft' : null;
}
