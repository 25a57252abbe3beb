/** An agent in a list: its state, and in a line or two why it needs the user, what it does or what it said. */
import { Pencil, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import { gistOf } from '../../shared/gist.ts';
import { urgencyOf } from '../../shared/overview.ts';
import { ListOption } from '../controls/list-option.tsx';
import { Literal } from '../controls/literal.tsx';
import { StatusMark } from '../pane/status-mark.tsx';
import { Age } from '../workspaces/agent-row.tsx';
import { latestOf } from '../workspaces/row-text.ts';
import { useReply } from './replies.ts';

interface AgentOptionProps {
  agent: AgentView;
  selected: boolean;
  onSelect(): void;
}

export function AgentOption({ agent, ...option }: AgentOptionProps): ReactNode {
  const decision = agent.decisions.find(({ needs_user }) => needs_user);
  const urgency = urgencyOf(agent);
  const { subject, since } = agent.glance;
  const news = decision ? gistOf(decision) : (latestOf(agent)?.text ?? subject ?? agent.label);
  const hasDraft = useReply(agent.id).text !== '';
  return (
    <ListOption className="agent-option" data-urgency={urgency} {...option}>
      <span className="who">
        <strong>
          <Literal text={agent.title} />
        </strong>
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
