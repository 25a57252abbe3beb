/** Every pending decision in one place. The selection is a decision, never a position, so a shifting list moves nothing. */
import { CircleCheck, TriangleAlert } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import type { Decision } from '../../shared/decisions.ts';
import { useAgents } from '../app/agents.ts';
import { Literal } from '../controls/literal.tsx';
import { gistOf, KindIcon, Request } from '../decisions/request.tsx';
import { leaveFor, leaveForTerminal } from '../palette/leave.ts';
import { shortFolder } from '../workspaces/places.ts';

export function Inbox({ first }: { first?: string }): ReactNode {
  const agents = useAgents((state) => state.agents);
  const pending = agents.flatMap((agent) =>
    agent.decisions.filter(({ needs_user }) => needs_user).map((decision) => ({ agent, decision })),
  );
  const ids = pending.map(({ decision }) => decision.id);
  const [selectedId, select] = useState(first ?? ids[0]);
  const index = ids.indexOf(selectedId ?? '');
  const selected = pending[index];

  // With no request to hold it, the keyboard stays in the inbox.
  const list = useRef<HTMLDivElement>(null);
  const root = useRef<HTMLDivElement>(null);
  const shownId = selected?.decision.id;
  useEffect(
    () => ((shownId && root.current?.querySelector<HTMLElement>('.decision')) || list.current)?.focus(),
    [shownId],
  );

  const move = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    // In a field or among a question's options, the arrows are theirs.
    if (!step || (event.target as Element).matches('textarea, input')) return;
    event.preventDefault();
    select(ids[index < 0 ? 0 : (index + step + ids.length) % ids.length]);
  };
  /** Only the user's own answer moves the selection on, and only to a request that was already listed. */
  const moveOn = ({ id }: Decision): void =>
    select((current) => (current === id ? (ids[index + 1] ?? ids[index - 1]) : current));

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the arrows move through the list from anywhere in the inbox
    <div className="inbox" ref={root} onKeyDown={move}>
      <div className="inbox-list">
        <h2>
          Inbox <span className="note">{pending.length > 0 && `${pending.length} waiting`}</span>
        </h2>
        <div role="listbox" aria-label="Pending decisions" tabIndex={0} ref={list}>
          {pending.map(({ agent, decision }) => (
            <button
              key={decision.id}
              type="button"
              role="option"
              tabIndex={-1}
              aria-selected={decision.id === selectedId}
              ref={decision.id === selectedId ? keepInView : undefined}
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => select(decision.id)}
            >
              <KindIcon decision={decision} />
              <strong>{agent.title}</strong>
              <span className="note">
                <Literal text={agent.cwd.split('/').findLast(Boolean) ?? ''} />
              </span>
              {decision.warnings.length > 0 && (
                <TriangleAlert className="warned" role="img" aria-label="Has a warning" />
              )}
              <span className="gist" data-format={decision.format}>
                <Literal text={gistOf(decision)} />
              </span>
            </button>
          ))}
        </div>
      </div>
      {selected ? (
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
      ) : (
        <p className="inbox-empty" role="status">
          <CircleCheck />
          {pending.length === 0 && 'Nothing waits for your decision.'}
          {pending.length > 0 && `${selectedId ? 'That request is settled. ' : ''}Press ↓ to read the next.`}
        </p>
      )}
    </div>
  );
}

function keepInView(row: HTMLElement | null): void {
  row?.scrollIntoView({ block: 'nearest' });
}
