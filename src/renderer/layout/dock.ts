/** Keeps one panel for each agent, and moves the keyboard between them. A panel's id is its agent's. */
import type { DockviewApi } from 'dockview-react';
import { create } from 'zustand';
import { useAgents } from '../app/agents.ts';
import { placeAmong } from './placement.ts';

export type PanePart = 'terminal' | 'cards' | 'inspector';

/** Where the user asked to go. That pane may not be drawn yet, so it takes the keyboard itself and clears this. */
export const useWantedFocus = create<{ agent: string; part: PanePart } | null>(() => null);

let dock: DockviewApi | undefined;

export function activeAgent(): string | undefined {
  return dock?.activePanel?.id;
}

export function reveal(agent: string, part: PanePart = 'terminal'): void {
  const panel = dock?.getPanel(agent);
  if (!panel) return;
  if (!panel.api.isActive || !panel.api.isVisible) panel.api.setActive();
  useWantedFocus.setState({ agent, part }, true);
}

/** Returns the way to stop. */
export function driveDock(api: DockviewApi): () => void {
  dock = api;
  matchPanels(api);
  return useAgents.subscribe(() => matchPanels(api));
}

/** A pane that a script opens or closes must not move the keyboard, or the user's keys would reach another agent. */
function matchPanels(api: DockviewApi): void {
  const { agents } = useAgents.getState();
  const focused = document.activeElement;
  for (const panel of api.panels) if (!agents.some(({ id }) => id === panel.id)) api.removePanel(panel);
  for (const { id, name } of agents) {
    if (api.getPanel(id)) continue;
    const first = api.panels.length === 0;
    api.addPanel({ id, title: name, component: 'pane', inactive: !first, position: placeAmong(api.groups) });
  }
  // A split moves its neighbour's elements, which drops their focus.
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus();
}
