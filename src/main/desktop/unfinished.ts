/** What quitting would cut short. */
import type { AgentView } from '../../shared/agents.ts';

/** One sentence for each agent with work in progress. */
export function unfinishedWork(agents: AgentView[]): string[] {
  return agents.flatMap(({ name, exit_code, state, decisions }) => {
    if (exit_code !== null) return [];
    if (decisions.length > 0) return `${name} is waiting for your decision.`;
    if (state.turn.phase === 'active' || state.work === 'pending') return `${name} is working.`;
    if (state.queue_depth > 0) return `${name} has ${state.queue_depth} in its queue.`;
    return [];
  });
}
