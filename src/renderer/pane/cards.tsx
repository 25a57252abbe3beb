/** The overlay on a pane. It never takes the keyboard, and never resizes the terminal under it. */
import { ChevronsDownUp, Maximize2 } from 'lucide-react';
import { type ReactNode, type RefObject, useEffect, useRef } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import { useShortcut } from '../app/shortcuts.ts';
import { useOnScreen } from '../attention/unread.ts';
import { useArmed } from '../controls/armed.ts';
import { chordAction, type KeyTaker } from '../decisions/keys.ts';
import { Request } from '../decisions/request.tsx';
import { activeAgent, reveal, useActiveAgent } from '../layout/dock.ts';
import { openPalette } from '../palette/pages.ts';
import type { Edge } from '../terminal/terminal-view.ts';
import { discardParked, resumeParked } from './actions.ts';
import { foldCard, foldOnTurningTo, openCard, useFolded, useSmallPane } from './folding.ts';
import { ParkedBar } from './parked-bar.tsx';

interface CardsProps {
  agent: AgentView;
  edge: Edge;
  ref: RefObject<HTMLDivElement | null>;
}

export function Cards({ agent, edge, ref }: CardsProps): ReactNode {
  const [decision, ...later] = agent.decisions.filter(({ needs_user }) => needs_user);
  const parked = agent.state.parked_submission;
  const isSmall = useSmallPane(ref);
  const folded = useFolded(agent.id, decision?.id, isSmall);
  // A card that comes into view is as new to the user as one that has just been drawn.
  const onScreen = useOnScreen((agents) => agents.includes(agent.id));
  const position = JSON.stringify([edge, parked, onScreen]);
  const armed = useArmed(JSON.stringify([position, decision, folded]));
  const card = useRef<KeyTaker>(null);
  const isActive = useActiveAgent((active) => active === agent.id);
  const reviewKeys = useShortcut('review');

  const hasDecision = decision !== undefined;
  useEffect(() => {
    const terminal = terminalUnder(ref.current);
    return terminal && hasDecision ? foldOnTurningTo(terminal, agent.id) : undefined;
  }, [ref, agent.id, hasDecision]);

  // The agent would take a key that the card shows, such as Alt+Y, for Esc and a letter, and cancel its call.
  const options = decision?.options;
  useEffect(() => {
    const terminal = terminalUnder(ref.current);
    const turnToCard = (event: KeyboardEvent): void => {
      const action = chordAction(event);
      if (!options?.some(({ id }) => id === action || action === 'write')) return;
      event.preventDefault();
      event.stopPropagation();
      reveal(agent.id, 'cards');
    };
    terminal?.addEventListener('keydown', turnToCard, true);
    return () => terminal?.removeEventListener('keydown', turnToCard, true);
  }, [ref, agent.id, options]);

  // A card that has the keyboard is open, also when another request takes its place.
  const decisionId = decision?.id;
  useEffect(() => {
    if (decisionId && document.activeElement === ref.current) openCard(agent.id, decisionId);
  }, [ref, agent.id, decisionId]);

  const ifArmed = (action: () => void): void => {
    if (!armed) return;
    action();
    reveal(agent.id);
  };
  const turnToTerminal = (): void => {
    if (decision) foldCard(agent.id);
    reveal(agent.id);
  };
  /** An answer by keys takes a moment, in which the user may have gone on to another pane. */
  const returnKeyboard = (): void => {
    const { activeElement, body } = document;
    const isHere = ref.current?.contains(activeElement) || (activeElement === body && activeAgent() === agent.id);
    if (isHere) reveal(agent.id);
  };

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it holds the keyboard for the card, so that no button does
    <div
      className="cards"
      data-edge={edge}
      data-folded={folded && !parked}
      data-fills={hasDecision && isSmall && !folded}
      ref={ref}
      tabIndex={-1}
      onFocus={({ target }) => decision && target === ref.current && openCard(agent.id, decision.id)}
      onKeyDown={(event) => {
        if (event.key === 'Escape' && !event.nativeEvent.isComposing) turnToTerminal();
        else if (event.target === ref.current) card.current?.takeKey(event);
        // A key that was down before the bar was armed must not press its button afterwards.
        const isOnButton = event.target instanceof HTMLButtonElement;
        if (isOnButton && event.repeat && (event.key === 'Enter' || event.key === ' ')) event.preventDefault();
      }}
    >
      {decision && (
        <Request
          key={decision.id}
          ref={card}
          decision={decision}
          place="card"
          position={position}
          folded={folded}
          onAnswered={returnKeyboard}
          onTerminal={turnToTerminal}
          tools={
            <>
              {later.length > 0 && <span className="size">{later.length} more waiting</span>}
              {reviewKeys && isActive && (
                <kbd className="way-in" title="Brings the keyboard here">
                  {reviewKeys}
                </kbd>
              )}
              {folded ? (
                <button
                  type="button"
                  className="button attention opener"
                  aria-label="Show the request"
                  aria-expanded={false}
                  onClick={() => reveal(agent.id, 'cards')}
                >
                  Show
                </button>
              ) : (
                <>
                  <button
                    type="button"
                    className="icon-button"
                    aria-label="Read it in the inbox"
                    title="Read it in the inbox"
                    onClick={() => {
                      openPalette({ name: 'inbox', decision: decision.id });
                      reveal(agent.id, 'cards');
                    }}
                  >
                    <Maximize2 />
                  </button>
                  <button
                    type="button"
                    className="icon-button"
                    aria-label="Fold the request"
                    aria-expanded
                    title="Fold the request (Esc)"
                    onClick={turnToTerminal}
                  >
                    <ChevronsDownUp />
                  </button>
                </>
              )}
            </>
          }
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

function terminalUnder(cards: HTMLElement | null): HTMLElement | null | undefined {
  return cards?.closest('.pane')?.querySelector<HTMLElement>('.terminal-host');
}
