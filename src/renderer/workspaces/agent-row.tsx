/** One pane in the sidebar: who it is and its state, what it works on and for how long, and its latest news. */
import { ArrowUpRight, ListOrdered } from 'lucide-react';
import type { DragEvent, ReactNode } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import { latestOf } from '../../shared/latest.ts';
import { isNamed, shortTitleOf } from '../../shared/titles.ts';
import { useAgent } from '../app/agents.ts';
import { useUnread } from '../attention/unread.ts';
import { Age } from '../controls/age.tsx';
import { useNow } from '../controls/now.ts';
import { reveal, useActiveAgent } from '../layout/dock.ts';
import { StatusMark } from '../pane/status-mark.tsx';
import { openPort } from '../terminal/links.ts';

export function AgentRow({ id, onDragStart }: { id: string; onDragStart(event: DragEvent): void }): ReactNode {
  const agent = useAgent(id);
  const active = useActiveAgent((each) => each === id);
  const unread = useUnread((agents) => agents.has(id));
  const now = useNow([agent?.usage.limit?.resets_at ?? null]);
  if (!agent) return null;
  const { subject, doing, since } = agent.glance;
  const [queued, work, latest] = [agent.state.queue_depth, agent.is_agent ? subject : doing, latestOf(agent, now)];
  return (
    <li className="pane-row" data-current={active} data-unread={unread}>
      <button type="button" aria-current={active} draggable onDragStart={onDragStart} onClick={() => reveal(id)}>
        <span className="agent-row">
          {unread && <span className="unread" role="img" aria-label="Unread" />}
          <span className="name">{shortTitleOf(agent)}</span>
          {queued > 0 && (
            <span className="queued" role="img" aria-label={`${queued} queued`} title={`${queued} queued`}>
              <ListOrdered />
              {queued}
            </span>
          )}
          <StatusMark agent={agent} />
          {agent.is_agent && isNamed(agent) && <span className="product">{agent.label}</span>}
        </span>
        {work && (
          <span className="work">
            <span title={work}>{work}</span>
            {since && <Age since={since} />}
          </span>
        )}
        {/* The line stays between two tool calls, so that the rows below keep still. */}
        {(latest || subject) && (
          <span className="latest" data-kind={latest?.kind} title={latest?.text}>
            {latest?.text}
          </span>
        )}
      </button>
      <Ports agent={agent} />
    </li>
  );
}

function Ports({ agent: { id, glance } }: { agent: AgentView }): ReactNode {
  if (glance.urls.length === 0) return null;
  return (
    <div className="ports">
      {glance.urls.map((url, index) => (
        <button
          key={url}
          type="button"
          aria-label={`Open ${url}`}
          title={`Open ${url}`}
          onClick={() => openPort(url, id)}
        >
          :{glance.ports[index]}
          <ArrowUpRight />
        </button>
      ))}
    </div>
  );
}
