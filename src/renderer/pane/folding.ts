/** Whether a pane's card is open or folded to a bar. The user's choice outlasts the pane's moves and redraws. */
import { type RefObject, useLayoutEffect, useState } from 'react';
import { create } from 'zustand';
import { useAgents } from '../app/agents.ts';

/** In a pane under this size, an open card would leave too little of the agent's own dialog in view. */
const SMALL = { width: 360, height: 380 };

/** An opening is for one request. A fold also holds for the requests that follow in the same turn. */
type Choice = { state: 'folded' } | { state: 'opened'; decision: string };

/** By agent. */
const useChoices = create<Record<string, Choice>>(() => ({}));

useAgents.subscribe(({ agents }) => {
  const choices = Object.entries(useChoices.getState());
  const kept = choices.filter(([agent]) =>
    agents.some(({ id, decisions, state }) => id === agent && (decisions.length > 0 || state.turn.phase !== 'ready')),
  );
  if (kept.length < choices.length) useChoices.setState(Object.fromEntries(kept), true);
});

export function foldCard(agent: string): void {
  useChoices.setState({ [agent]: { state: 'folded' } });
}

export function openCard(agent: string, decision: string): void {
  useChoices.setState({ [agent]: { state: 'opened', decision } });
}

export function useFolded(agent: string, decision: string | undefined, isSmall: boolean): boolean {
  const choice = useChoices((choices) => choices[agent]);
  return choice?.state === 'folded' || (isSmall && choice?.decision !== decision);
}

/** `overlay` is any element in the pane. */
export function useSmallPane(overlay: RefObject<HTMLElement | null>): boolean {
  const [isSmall, setSmall] = useState(false);
  useLayoutEffect(() => {
    const pane = overlay.current?.closest('.pane');
    if (!pane) return;
    const measure = (): void => setSmall(pane.clientWidth < SMALL.width || pane.clientHeight < SMALL.height);
    const resizes = new ResizeObserver(measure);
    resizes.observe(pane);
    measure();
    return () => resizes.disconnect();
  }, [overlay]);
  return isSmall;
}

/** Keys that move about in an agent's dialog. Other keys may be the end of a draft, typed as the card appeared. */
const DIALOG_KEYS = new Set(['ArrowUp', 'ArrowDown', 'ArrowLeft', 'ArrowRight', 'Tab']);

/** Folds the card when the user clicks in the terminal under it, or moves about in its dialog. Returns the way to stop. */
export function foldOnTurningTo(terminal: Element, agent: string): () => void {
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  const fold = (event: Event): void => {
    if (!(event instanceof KeyboardEvent) || DIALOG_KEYS.has(event.key)) foldCard(agent);
  };
  terminal.addEventListener('pointerdown', fold, options);
  terminal.addEventListener('keydown', fold, options);
  return () => listening.abort();
}
