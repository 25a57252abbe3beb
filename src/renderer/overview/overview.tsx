/** Every agent, those that need the user first. The selection is an agent, never a position. */
import { LayoutList } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import { hasCard } from '../../shared/attention.ts';
import { inOrderOfNeed, rankOf, type Urgency, urgencyOf } from '../../shared/overview.ts';
import { useAgents } from '../app/agents.ts';
import { platform } from '../app/bridge.ts';
import { selectByArrow } from '../controls/list-option.tsx';
import { AgentOption } from './agent-option.tsx';
import { Conversation } from './conversation.tsx';

export function Overview(): ReactNode {
  const all = useAgents((state) => state.agents);
  const agents = useRisingOrder(all);
  const ids = agents.map(({ id }) => id);
  const [selectedId, select] = useState(ids[0]);
  const hasSelection = ids.includes(selectedId ?? '');

  // With no agent to hold it, the keyboard stays in the overview.
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!hasSelection) list.current?.focus();
  }, [hasSelection]);

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the arrows move through the list from anywhere in the overview
    <div className="inbox overview" onKeyDown={(event) => selectByArrow(event, ids, selectedId, select)}>
      <div className="inbox-list">
        <h2>
          Overview <span className="note">{tallyOf(agents)}</span>
          <kbd title="Goes to the next agent">{platform === 'darwin' ? '⌥↓' : 'Alt+↓'}</kbd>
        </h2>
        <div role="listbox" aria-label="Agents" tabIndex={0} ref={list}>
          {agents.map((agent) => (
            <AgentOption
              key={agent.id}
              agent={agent}
              selected={agent.id === selectedId}
              onSelect={() => select(agent.id)}
            />
          ))}
        </div>
      </div>
      {/* In the panes' order, since an element that React moves loses the keyboard. */}
      {all
        .filter((agent) => (agent.id === selectedId ? hasSelection : hasCard(agent)))
        .map((agent) => (
          <Conversation key={agent.id} agent={agent} hidden={agent.id !== selectedId} />
        ))}
      {!hasSelection && (
        <p className="inbox-empty" role="status">
          <LayoutList />
          {selectedId && 'That agent has gone. Any reply that you had begun is among your earlier prompts. '}
          {ids.length > 0 ? 'Press ↓ to read the next.' : 'No agent is open.'}
        </p>
      )}
    </div>
  );
}

/**
 * An agent moves up when it needs the user more, and never down while the overview is open. Otherwise reading or
 * answering one would send it to the end, and Down would pass over all that are still waiting.
 */
function useRisingOrder(agents: AgentView[]): AgentView[] {
  const [ranks] = useState(() => new Map<string, number>());
  for (const agent of agents) ranks.set(agent.id, Math.min(rankOf(agent), ranks.get(agent.id) ?? Infinity));
  return inOrderOfNeed(agents, ({ id }) => ranks.get(id) ?? 0);
}

function tallyOf(agents: AgentView[]): string {
  const count = (urgency: Urgency): number => agents.filter((agent) => urgencyOf(agent) === urgency).length;
  const [waiting, failed, replies] = [count('needs_you'), count('failed'), count('new_reply')];
  return [
    waiting && `${waiting} ${waiting === 1 ? 'needs' : 'need'} you`,
    failed && `${failed} failed`,
    replies && `${replies} new`,
  ]
    .filter(Boolean)
    .join(' · ');
}
