/** The overlay on a pane. It never takes the keyboard, and never resizes the terminal under it. */
import { type ReactNode, type Ref, useState } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import { act } from '../app/act.ts';
import { useArmed } from '../controls/armed.ts';
import { reveal } from '../layout/dock.ts';
import type { Edge } from '../terminal/terminal-view.ts';
import { discardParked, resumeParked } from './actions.ts';
import { DecisionCard } from './decision-card.tsx';
import { ParkedBar } from './parked-bar.tsx';

export function Cards({ agent, edge, ref }: { agent: AgentView; edge: Edge; ref: Ref<HTMLDivElement> }): ReactNode {
  const [decision, ...later] = agent.decisions.filter(({ needs_user }) => needs_user);
  const parked = agent.state.parked_submission;
  const [foldedId, setFoldedId] = useState<string>();
  const folded = decision !== undefined && decision.id === foldedId;
  const armed = useArmed(JSON.stringify([edge, decision, folded, parked]));

  const ifArmed = (action: () => void): void => {
    if (!armed) return;
    action();
    reveal(agent.id);
  };

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: no key here acts on the card
    <div
      className="cards"
      data-edge={edge}
      ref={ref}
      tabIndex={-1}
      onKeyDown={(event) => {
        if (event.key === 'Escape') reveal(agent.id);
        // A key that was down before the card was armed must not press its button afterwards.
        if (event.repeat && (event.key === 'Enter' || event.key === ' ')) event.preventDefault();
      }}
    >
      {decision && (
        <DecisionCard
          key={decision.id}
          decision={decision}
          later={later.length}
          armed={armed}
          folded={folded}
          onFold={(fold) => {
            setFoldedId(fold ? decision.id : undefined);
            if (fold) reveal(agent.id);
          }}
          onAnswer={(option) => ifArmed(() => act('decisions.answer', { id: decision.id, option_id: option }))}
        />
      )}
      {parked && (
        <ParkedBar
          reason={parked.reason}
          armed={armed}
          blocked={decision !== undefined}
          onResume={() => ifArmed(() => resumeParked(agent))}
          onDiscard={() => ifArmed(() => discardParked(agent))}
        />
      )}
    </div>
  );
}
