/** Each workspace has a dock of splits and tabs. This finds panes in them. A panel's id is its agent's. */
import type { DockviewApi } from 'dockview-react';
import { create } from 'zustand';
import { useAgents } from '../app/agents.ts';
import { currentWorkspace, openWorkspace, useWorkspaces, workspaceOf } from '../workspaces/store.ts';

export type PanePart = 'terminal' | 'cards' | 'inspector' | 'agenda';

/** Where the user asked to go. That pane may not be drawn yet, so it takes the keyboard itself and clears this. */
export const useWantedFocus = create<{ agent: string; part: PanePart } | null>(() => null);

/** The pane that commands act on. */
export const useActiveAgent = create<string | undefined>(() => undefined);

/** By workspace. */
export const docks = new Map<string, DockviewApi>();

export function currentDock(): DockviewApi | undefined {
  return docks.get(useWorkspaces.getState().current ?? '');
}

export function activeAgent(): string | undefined {
  return currentDock()?.activePanel?.id;
}

/** False in a hidden workspace or tab, and behind a zoomed pane. */
export function isOnScreen(agent: string): boolean {
  return currentDock()?.getPanel(agent)?.api.isVisible ?? false;
}

/** Brings a pane into view, in whichever workspace, and gives it the keyboard. */
export function reveal(agent: string, part: PanePart = 'terminal'): void {
  const workspace = workspaceOf(agent);
  if (!workspace) return;
  bringForward(docks.get(workspace.id), agent);
  if (workspace !== currentWorkspace()) openWorkspace(workspace.id);
  useWantedFocus.setState({ agent, part }, true);
}

/** Hands the keyboard back to the active pane. */
export function refocus(): void {
  const agent = activeAgent();
  if (agent) reveal(agent);
}

/** The same, as soon as these panes have gone. Their processes may take seconds more to end. */
export function refocusOnceClosed(closing: string[]): void {
  const stop = useAgents.subscribe(({ agents }) => {
    if (agents.some(({ id }) => closing.includes(id))) return;
    stop();
    refocus();
  });
}

export function bringForward(dock: DockviewApi | undefined, agent: string): void {
  const panel = dock?.getPanel(agent);
  if (!dock || !panel) return;
  if (dock.hasMaximizedGroup() && !panel.api.isMaximized()) dock.exitMaximizedGroup();
  if (!panel.api.isActive || !panel.api.isVisible) panel.api.setActive();
}
