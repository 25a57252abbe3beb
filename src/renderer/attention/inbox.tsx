/** Every pending decision in one place. The selection is a decision, never a position, so a shifting list moves nothing. */
import { CircleCheck } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import type { Decision } from '../../shared/decisions.ts';
import { useAgents } from '../app/agents.ts';
import { Literal } from '../controls/literal.tsx';
import { InboxRequest } from './inbox-request.tsx';

export function Inbox(): ReactNode {
  const agents = useAgents((state) => state.agents);
  const pending = agents.flatMap((agent) =>
    agent.decisions.filter(({ needs_user }) => needs_user).map((decision) => ({ agent, decision })),
  );
  const ids = pending.map(({ decision }) => decision.id);
  const [selectedId, select] = useState(ids[0]);
  const index = ids.indexOf(selectedId ?? '');
  const selected = pending[index];

  // With no request to hold it, the keyboard stays in the inbox.
  const list = useRef<HTMLDivElement>(null);
  const isAdrift = selected === undefined;
  useEffect(() => {
    if (isAdrift) list.current?.focus();
  }, [isAdrift]);

  const move = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    select(ids[index < 0 ? 0 : (index + step + ids.length) % ids.length]);
  };
  /** Only the user's own answer moves the selection on, and only to a request that was already listed. */
  const moveOn = ({ id }: Decision): void =>
    select((current) => (current === id ? (ids[index + 1] ?? ids[index - 1]) : current));

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the arrows move through the list from anywhere in the inbox
    <div className="inbox" onKeyDown={move}>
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
              <strong>{agent.name}</strong>
              <span className="note">
                <Literal text={agent.cwd.split('/').findLast(Boolean) ?? ''} />
              </span>
              <span className="gist" data-format={decision.format}>
                <Literal text={gistOf(decision)} />
              </span>
            </button>
          ))}
        </div>
      </div>
      {selected ? (
        // Any change to the request starts it afresh: unarmed, and with nothing chosen.
        <InboxRequest key={JSON.stringify(selected.decision)} {...selected} onAnswered={moveOn} />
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

/** More than a row has room for. */
const GIST_LENGTH = 80;

function gistOf({ format, detail, title }: Decision): string {
  const text = format === 'command' ? detail : title;
  return text.length > GIST_LENGTH ? `${text.slice(0, GIST_LENGTH)}…` : text;
}

function keepInView(row: HTMLElement | null): void {
  row?.scrollIntoView({ block: 'nearest' });
}
