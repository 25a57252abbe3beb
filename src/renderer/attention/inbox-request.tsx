/** One request in the inbox. By keyboard, an answer takes two different, deliberate presses: choose, then confirm. */
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import type { Decision } from '../../shared/decisions.ts';
import { speltLine } from '../../shared/hidden-characters.ts';
import { request } from '../app/bridge.ts';
import { SEND_LABEL } from '../app/shortcuts.ts';
import { useArmed } from '../controls/armed.ts';
import { useAttempt } from '../controls/attempt.ts';
import { Literal } from '../controls/literal.tsx';
import { isSendKey } from '../palette/keys.ts';
import { leaveFor } from '../palette/leave.ts';
import { DecisionDetail } from '../pane/decision-card.tsx';

interface InboxRequestProps {
  agent: AgentView;
  decision: Decision;
  onAnswered(decision: Decision): void;
}

export function InboxRequest({ agent, decision, onAnswered }: InboxRequestProps): ReactNode {
  const { id, title, options } = decision;
  const [chosen, setChosen] = useState<string>();
  const { attempt, busy, problem } = useAttempt();
  const armed = useArmed(id) && !busy;

  // On the text, so that Page Down scrolls it.
  const root = useRef<HTMLElement>(null);
  useEffect(() => (root.current?.querySelector('pre') ?? root.current)?.focus(), []);

  const answer = (option: string): void => {
    setChosen(undefined);
    attempt(() => request('decisions.answer', { id, option_id: option }).then(() => onAnswered(decision)));
  };
  const takeKey = (event: KeyboardEvent): void => {
    if (isSendKey(event)) event.preventDefault();
    if (!armed || event.repeat) return;
    if (isSendKey(event)) {
      if (chosen) answer(chosen);
    } else if (event.key.length === 1 && !event.ctrlKey && !event.metaKey && !event.altKey) {
      // Any other character is typing that was meant for somewhere else, and undoes the choice.
      setChosen(options[Number(event.key) - 1]?.id);
    }
  };

  const label = options.find((option) => option.id === chosen)?.label;
  return (
    <section
      className="decision"
      aria-label={`Request from ${agent.name}`}
      tabIndex={-1}
      ref={root}
      onKeyDown={takeKey}
    >
      <header>
        <div>
          <h2>
            <Literal text={title} />
          </h2>
          <p className="note">
            {agent.name} · {agent.label} · <Literal text={agent.cwd} />
          </p>
        </div>
        <button type="button" className="button" onClick={() => leaveFor(agent)}>
          Go to the pane
        </button>
      </header>
      <DecisionDetail decision={decision} tabIndex={0} />
      {problem && <p role="alert">{problem}</p>}
      <div className="answers">
        {options.map((option, index) => (
          <button
            key={option.id}
            type="button"
            className={option.id === chosen ? 'button attention' : 'button'}
            aria-disabled={!armed}
            aria-pressed={option.id === chosen}
            // A click that a key made has no count, and only chooses.
            onClick={({ detail }) => armed && (detail === 1 ? answer : setChosen)(option.id)}
          >
            {index < 9 && <kbd>{index + 1}</kbd>}
            <Literal text={option.label} />
          </button>
        ))}
      </div>
      <p className="note hint" aria-live="polite">
        {options.length === 0 && 'This one can only be answered in its terminal.'}
        {options.length > 0 &&
          (label ? `${SEND_LABEL} answers “${speltLine(label)}”.` : `Choose by number, then press ${SEND_LABEL}.`)}
      </p>
    </section>
  );
}
