import { CirclePause, ListOrdered } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import { queueIsHeld } from '../../shared/attention.ts';
import { openAgenda } from './open.ts';

/** One line over the terminal's corner, while something waits or is held up. */
export function QueueStrip({ agent }: { agent: AgentView }): ReactNode {
  const { depth, paused, waiting_for, needs_user } = agent.queue;
  if (depth === 0 && paused === null && needs_user === null) return null;
  return (
    <button
      type="button"
      className="queue-strip"
      data-held={queueIsHeld(agent)}
      onClick={() => openAgenda(agent.id, 'Queue')}
    >
      {(needs_user ?? paused) === null ? <ListOrdered /> : <CirclePause />}
      <strong>{depth === 0 && needs_user ? 'Waiting for you' : `${depth || 'Nothing'} queued`}</strong>
      <span>{needs_user ?? paused ?? waiting_for}</span>
    </button>
  );
}
