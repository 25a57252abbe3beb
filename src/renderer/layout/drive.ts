/** Keeps one panel in a workspace's dock for each of its agents, and the dock's shape in the workspace. */
import type { AddPanelPositionOptions, DockviewApi, SerializedDockview } from 'dockview-react';
import type { Workspace } from '../../shared/layout.ts';
import { reportScreen } from '../attention/unread.ts';
import { updateWorkspace, useWorkspaces } from '../workspaces/store.ts';
import { activeAgent, bringForward, docks, refocus, reveal, useActiveAgent, useWantedFocus } from './dock.ts';
import { placeAmong, type Side } from './placement.ts';

/** Where the user wants the panes that are about to get a panel. */
const wishes = new Map<string, { beside: string; side: Side }>();

export function placeBeside(agent: string, beside: string, side: Side): void {
  wishes.set(agent, { beside, side });
}

/** Returns the way to stop. */
export function driveDock(id: string, dock: DockviewApi): () => void {
  const workspace = (): Workspace | undefined => useWorkspaces.getState().workspaces.find((each) => each.id === id);
  docks.set(id, dock);
  restore(dock, workspace()?.splits);
  matchPanels(dock, workspace()?.agents ?? []);
  bringForward(dock, useWantedFocus.getState()?.agent ?? '');
  noteActive();
  // A restored workspace starts with the keyboard where it was.
  if (workspace()?.splits && useWorkspaces.getState().current === id && !useWantedFocus.getState()) refocus();

  const save = (): void => {
    // A zoom is a passing view, and the sizes worth keeping are those behind it.
    if (!dock.hasMaximizedGroup()) updateWorkspace(id, { splits: { ...dock.toJSON() } });
  };
  const listeners = [
    dock.onDidLayoutChange(save),
    dock.onDidMaximizedGroupChange(() => queueMicrotask(reportScreen)),
    dock.onDidActivePanelChange(noteActive),
    dock.onDidMovePanel(({ panel }) => reveal(panel.id)),
  ];
  const unsubscribe = useWorkspaces.subscribe(({ current }, before) => {
    matchPanels(dock, workspace()?.agents ?? []);
    if (current !== id || before.current === id) return;
    noteActive();
    // When a script closes a workspace, the keys that were meant for it must not reach the next one.
    if (useWorkspaces.getState().workspaces.some((each) => each.id === before.current)) refocus();
  });
  return () => {
    unsubscribe();
    for (const listener of listeners) listener.dispose();
    docks.delete(id);
    noteActive();
  };
}

function noteActive(): void {
  useActiveAgent.setState(activeAgent(), true);
}

function restore(dock: DockviewApi, splits: Workspace['splits'] | undefined): void {
  if (!splits) return;
  const { width, height } = dock;
  try {
    dock.fromJSON(splits as unknown as SerializedDockview);
  } catch (error) {
    console.warn('The saved splits cannot be read, so the panes are laid out afresh.', error);
    dock.clear();
  }
  dock.layout(width, height, true);
}

/** A pane that a script opens or closes must not move the keyboard, or the user's keys would reach another agent. */
function matchPanels(dock: DockviewApi, agents: string[]): void {
  const focused = document.activeElement;
  for (const panel of dock.panels) if (!agents.includes(panel.id)) dock.removePanel(panel);
  for (const id of agents) {
    if (dock.getPanel(id)) continue;
    dock.addPanel({ id, component: 'pane', inactive: dock.panels.length > 0, position: positionOf(dock, id) });
  }
  // A split moves its neighbour's elements, which drops their focus.
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus();
}

function positionOf(dock: DockviewApi, agent: string): AddPanelPositionOptions | undefined {
  const wish = wishes.get(agent);
  wishes.delete(agent);
  if (wish && dock.getPanel(wish.beside)) {
    if (wish.side !== 'within') dock.exitMaximizedGroup();
    return { referencePanel: wish.beside, direction: wish.side };
  }
  // A split would end the zoom.
  if (dock.hasMaximizedGroup() && dock.activeGroup) return { referenceGroup: dock.activeGroup, direction: 'within' };
  return placeAmong(dock.groups);
}
