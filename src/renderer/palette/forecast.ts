/** What would become of a prompt now, in plain words. */
import type { AgentView } from '../../shared/agents.ts';
import { hasCard } from '../../shared/attention.ts';
import type { SendMode } from '../../shared/palette.ts';
import type { Verdict } from '../../shared/prompts.ts';

export interface Forecast {
  outcome: 'send' | 'wait' | 'refuse';
  text: string;
}

const SEND: Forecast = { outcome: 'send', text: 'Would be sent now.' };

/** A busy agent gets its prompt when it is done. One that waits for the user refuses, so that the user hears of it. */
export function naturalMode(recipients: AgentView[]): SendMode {
  const isBusy = (agent: AgentView): boolean =>
    agent.is_agent &&
    agent.exit_code === null &&
    !hasCard(agent) &&
    (!agent.state.submit_ready || agent.queue.depth > 0);
  return recipients.some(isBusy) ? 'queue' : 'ready_only';
}

export function forecastDirect({ outcome, reasons }: Verdict): Forecast {
  if (outcome === 'send') return SEND;
  if (outcome === 'queue_in_agent') return { outcome: 'wait', text: 'Would wait in the agent’s own queue.' };
  return { outcome, text: `Would be refused. ${reasons[0]?.explanation}` };
}

export function forecastQueued({ is_agent, exit_code, queue, state }: AgentView): Forecast {
  if (!is_agent) return { outcome: 'refuse', text: 'Would be refused. A plain shell has no queue.' };
  if (exit_code !== null) return { outcome: 'wait', text: 'Would be queued, but the agent has exited.' };
  if (queue.paused) return { outcome: 'wait', text: `Would join a paused queue. ${queue.paused}` };
  if (queue.depth > 0) return { outcome: 'wait', text: `Would be queued behind ${queue.depth} more.` };
  return state.submit_ready ? SEND : { outcome: 'wait', text: 'Would be queued until the agent is ready.' };
}
