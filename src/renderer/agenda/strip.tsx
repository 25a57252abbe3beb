import { CirclePause, ListOrdered } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import { queueIsHeld } from '../../shared/attention.ts';
import { openAgenda } from './open.ts';

/** One line over the terminal's corner, while something waits or the queue is paused. */
export function QueueStrip({ agent }: { agent: AgentView }): ReactNode {
  const { depth, paused, waiting_for } = agent.queue;
  if (depth === 0 && paused === null) return null;
  return (
    <button
      type="button"
      className="queue-strip"
      data-held={queueIsHeld(agent)}
      onClick={() => openAgenda(agent.id, 'Queue')}
    >
      {paused === null ? <ListOrdered /> : <CirclePause />}
      <strong>{depth || 'Nothing'} queued</strong>
      <span>{paused ?? waiting_for}</span>
    </button>
  );
}
