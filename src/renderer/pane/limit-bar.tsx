/** One line over the terminal while a usage limit holds its agent up: when it resets, and the way to go on then. */
import { Hourglass } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import { describeReset, describeTime, NO_RESET_KNOWN, safelyAfter } from '../../shared/usage.ts';
import { openAgenda } from '../agenda/open.ts';
import { useNow } from '../controls/now.ts';
import { cancelTimedResume, canResumeAtReset, resumeAtReset } from './limit.ts';

/** While it shows, it stands in for the queue's own strip, unless that has something else to ask of the user. */
export function hasLimitBar({ usage, queue, exit_code }: AgentView): boolean {
  return exit_code === null && (usage.limit !== null || queue.resumes_at !== null);
}

export function LimitBar({ agent }: { agent: AgentView }): ReactNode {
  const { limit } = agent.usage;
  const { resumes_at, depth } = agent.queue;
  const now = useNow([limit?.resets_at ?? null]);
  if (!hasLimitBar(agent)) return null;
  const reset = (limit && describeReset(limit, now)) ?? NO_RESET_KNOWN;
  const words = resumes_at ? `The queue goes on ${describeTime(resumes_at, now)}.` : reset;
  const hasReset = limit?.resets_at && safelyAfter(limit.resets_at) <= now;
  return (
    <section className="hold-bar limit-bar" aria-label="Usage limit">
      <Hourglass />
      <strong>{limit ? 'Usage limit' : 'Paused'}</strong>
      <span role="status" title={words}>
        {words}
      </span>
      {depth > 0 && <BarButton run={() => openAgenda(agent.id, 'Queue')}>{depth} queued</BarButton>}
      {canResumeAtReset(agent) && (
        <BarButton run={() => resumeAtReset(agent)}>{hasReset ? 'Go on now' : 'Go on then'}</BarButton>
      )}
      {resumes_at && <BarButton run={() => cancelTimedResume(agent)}>Cancel</BarButton>}
    </section>
  );
}

/** A press leaves the keyboard where it is, since the button may be about to go. */
function BarButton({ run, children }: { run(): void; children: ReactNode }): ReactNode {
  return (
    <button type="button" className="button" onMouseDown={(event) => event.preventDefault()} onClick={run}>
      {children}
    </button>
  );
}
