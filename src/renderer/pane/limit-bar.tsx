/** One line, over the terminal or in the overview, while a usage limit holds its agent up: when it resets, and the way to go on then. */
import { Hourglass } from 'lucide-react';
import type { MouseEvent, ReactNode } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import { describeWait } from '../../shared/latest.ts';
import { safelyAfter } from '../../shared/usage.ts';
import { openAgenda } from '../agenda/open.ts';
import { useNow } from '../controls/now.ts';
import { closePalette } from '../palette/pages.ts';
import { cancelTimedResume, canResumeAtReset, resumeAtReset } from './limit.ts';

export function LimitBar({ agent }: { agent: AgentView }): ReactNode {
  const { limit } = agent.usage;
  const { resumes_at, depth } = agent.queue;
  const now = useNow([limit?.resets_at ?? null]);
  const words = describeWait(agent, now);
  if (words === null) return null;
  const showQueue = (): void => {
    closePalette();
    openAgenda(agent.id, 'Queue');
  };
  const hasReset = limit?.resets_at && safelyAfter(limit.resets_at) <= now;
  return (
    <section className="hold-bar limit-bar" aria-label="Usage limit" tabIndex={-1}>
      <Hourglass />
      <strong>{limit ? 'Usage limit' : 'Paused'}</strong>
      <span role="status" title={words}>
        {words}
      </span>
      {depth > 0 && <BarButton run={showQueue}>{depth} queued</BarButton>}
      {canResumeAtReset(agent) && (
        <BarButton run={() => resumeAtReset(agent)}>{hasReset ? 'Go on now' : 'Go on then'}</BarButton>
      )}
      {resumes_at && <BarButton run={() => cancelTimedResume(agent)}>Cancel</BarButton>}
    </section>
  );
}

/** The button may be about to go. So a click leaves the keyboard where it is, and a key leaves it on the bar. */
function BarButton({ run, children }: { run(): void; children: ReactNode }): ReactNode {
  const press = ({ currentTarget }: MouseEvent): void => {
    if (currentTarget === document.activeElement) currentTarget.parentElement?.focus();
    run();
  };
  return (
    <button type="button" className="button" onMouseDown={(event) => event.preventDefault()} onClick={press}>
      {children}
    </button>
  );
}
