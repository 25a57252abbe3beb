/** An agent in a list: its state, and in a line or two why it needs the user, what it does or what it said. */
import { Pencil, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import { waitingDecisionOf } from '../../shared/attention.ts';
import { gistWithLimit, latestOf } from '../../shared/latest.ts';
import { urgencyOf } from '../../shared/overview.ts';
import { Age } from '../controls/age.tsx';
import { ListOption } from '../controls/list-option.tsx';
import { Literal } from '../controls/literal.tsx';
import { useNow } from '../controls/now.ts';
import { PaneName } from '../pane/name.tsx';
import { StatusMark } from '../pane/status-mark.tsx';
import { useReply } from './replies.ts';

interface AgentOptionProps {
  agent: AgentView;
  selected: boolean;
  onSelect(): void;
}

export function AgentOption({ agent, ...option }: AgentOptionProps): ReactNode {
  const decision = waitingDecisionOf(agent);
  const now = useNow([agent.usage.limit?.resets_at ?? null]);
  const urgency = urgencyOf(agent);
  const { subject, since } = agent.glance;
  const news = decision ? gistWithLimit(agent, decision, now) : (latestOf(agent, now)?.text ?? subject ?? agent.label);
  const hasDraft = useReply(agent.id).text !== '';
  return (
    <ListOption className="agent-option" data-urgency={urgency} {...option}>
      <span className="who">
        <PaneName agent={agent} />
        {hasDraft && <Pencil role="img" aria-label="Has a reply that is not sent" />}
        {Boolean(decision?.warnings.length) && (
          <TriangleAlert className="warned" role="img" aria-label="Has a warning" />
        )}
        <StatusMark agent={agent} />
        {since && <Age since={since} />}
      </span>
      <span className="gist" data-format={decision?.format}>
        <Literal text={news} />
      </span>
    </ListOption>
  );
}
