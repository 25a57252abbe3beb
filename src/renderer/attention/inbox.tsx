/**
 * Every pending decision, and every finished turn that the user has not seen. The selection is a decision or an agent,
 * never a position, so a shifting list moves nothing.
 */
import { CircleCheck, TriangleAlert } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import type { Decision } from '../../shared/decisions.ts';
import { gistWithLimit } from '../../shared/latest.ts';
import { inOrderOfNeed, withUnseenTurns } from '../../shared/overview.ts';
import { useAgents } from '../app/agents.ts';
import { ListOption, selectByArrow } from '../controls/list-option.tsx';
import { Literal } from '../controls/literal.tsx';
import { KindIcon, Request } from '../decisions/request.tsx';
import { AgentOption } from '../overview/agent-option.tsx';
import { Conversation } from '../overview/conversation.tsx';
import { leaveFor, leaveForTerminal } from '../palette/leave.ts';
import { PaneName } from '../pane/name.tsx';
import { shortFolder } from '../workspaces/places.ts';

export function Inbox({ first }: { first?: string }): ReactNode {
  const agents = useAgents((state) => state.agents);
  const pending = agents.flatMap((agent) =>
    agent.decisions.filter(({ needs_user }) => needs_user).map((decision) => ({ agent, decision })),
  );
  const finished = useFinished(agents);
  const decisionIds = pending.map(({ decision }) => decision.id);
  const ids = [...decisionIds, ...finished.map(({ id }) => id)];
  const [selectedId, select] = useState(first ?? ids[0]);
  const index = decisionIds.indexOf(selectedId ?? '');
  const selected = pending[index];
  const replier = finished.find(({ id }) => id === selectedId);
  const unseen = withUnseenTurns(agents).length;

  // With no request or reply to hold it, the keyboard stays in the inbox.
  const list = useRef<HTMLDivElement>(null);
  const root = useRef<HTMLDivElement>(null);
  const shownId = selected?.decision.id;
  const showsReply = replier !== undefined;
  useEffect(() => {
    if (!showsReply) ((shownId && root.current?.querySelector<HTMLElement>('.decision')) || list.current)?.focus();
  }, [shownId, showsReply]);

  /** Only the user's own answer moves the selection on, and only to a request that was already listed. */
  const moveOn = ({ id }: Decision): void =>
    select((current) => (current === id ? (decisionIds[index + 1] ?? decisionIds[index - 1]) : current));

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the arrows move through the list from anywhere in the inbox
    <div className="inbox" ref={root} onKeyDown={(event) => selectByArrow(event, ids, selectedId, select)}>
      <div className="inbox-list">
        <h2>
          Inbox{' '}
          <span className="note">
            {[pending.length && `${pending.length} waiting`, unseen && `${unseen} new`].filter(Boolean).join(' · ')}
          </span>
        </h2>
        <div role="listbox" aria-label="Pending decisions and new replies" tabIndex={0} ref={list}>
          {pending.map(({ agent, decision }) => (
            <ListOption key={decision.id} selected={decision.id === selectedId} onSelect={() => select(decision.id)}>
              <KindIcon decision={decision} />
              <PaneName agent={agent} />
              <span className="note">
                <Literal text={agent.cwd.split('/').findLast(Boolean) ?? ''} />
              </span>
              {decision.warnings.length > 0 && (
                <TriangleAlert className="warned" role="img" aria-label="Has a warning" />
              )}
              <span className="gist" data-format={decision.format}>
                <Literal text={gistWithLimit(agent, decision, Date.now())} />
              </span>
            </ListOption>
          ))}
          {finished.map((agent) => (
            <AgentOption key={agent.id} agent={agent} selected={agent === replier} onSelect={() => select(agent.id)} />
          ))}
        </div>
      </div>
      {replier && <Conversation key={replier.id} agent={replier} />}
      {selected && (
        <Request
          key={selected.decision.id}
          decision={selected.decision}
          place="inbox"
          byline={
            <p className="note">
              {selected.agent.title} · {selected.agent.label} · <Literal text={shortFolder(selected.agent.cwd)} />
            </p>
          }
          tools={
            <button type="button" className="button" onClick={() => leaveFor(selected.agent)}>
              Go to the pane
            </button>
          }
          onAnswered={() => moveOn(selected.decision)}
          onTerminal={() => leaveForTerminal(selected.agent)}
        />
      )}
      {!selected && !replier && (
        <p className="inbox-empty" role="status">
          <CircleCheck />
          {pending.length === 0 && 'Nothing waits for your decision. '}
          {pending.length > 0 && selectedId && 'That request is settled. '}
          {pending.length + unseen > 0 && 'Press ↓ to read the next.'}
        </p>
      )}
    </div>
  );
}

/** The agents with a finished turn to see. One that has been read stays listed until the inbox is closed. */
function useFinished(agents: AgentView[]): AgentView[] {
  const [listed] = useState(() => new Set<string>());
  for (const { id } of inOrderOfNeed(withUnseenTurns(agents))) listed.add(id);
  return [...listed].flatMap((id) => agents.find((agent) => agent.id === id) ?? []);
}
