import type { ReactNode } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import { titleOf } from '../../shared/titles.ts';
import { Literal } from '../controls/literal.tsx';
import { HostTag } from '../hosts/marks.tsx';

/** A pane's title in a list. Its host is a tag of its own, which still shows when a long title is cut short. */
export function PaneName({ agent }: { agent: AgentView }): ReactNode {
  return (
    <span className="pane-name">
      <strong>
        <Literal text={titleOf(agent)} />
      </strong>
      <HostTag of={agent.id} />
    </span>
  );
}
