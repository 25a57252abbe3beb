/** Getting about the current workspace's splits and tabs. */

import { workspaceOf } from '../workspaces/store.ts';
import { currentDock, docks, reveal } from './dock.ts';
import { type Direction, neighbour } from './placement.ts';

export function focusToward(direction: Direction): void {
  const dock = currentDock();
  if (!dock?.activeGroup) return;
  dock.exitMaximizedGroup();
  const groups = dock.groups.map(({ element, activePanel }) => ({ box: element.getBoundingClientRect(), activePanel }));
  const next = neighbour(dock.activeGroup.element.getBoundingClientRect(), direction, groups)?.activePanel;
  if (next) reveal(next.id);
}

/** Goes round the tabs of the active split, or round the workspace's panes where it has only one. */
export function stepTab(step: 1 | -1): void {
  const dock = currentDock();
  if (!dock?.activePanel) return;
  const { panels: tabs } = dock.activePanel.group;
  const round = tabs.length > 1 ? tabs : dock.panels;
  const next = round.at((round.indexOf(dock.activePanel) + step) % round.length);
  if (next) reveal(next.id);
}

export function toggleZoom(agent: string): void {
  const dock = docks.get(workspaceOf(agent)?.id ?? '');
  const panel = dock?.getPanel(agent);
  if (!dock || !panel) return;
  if (dock.hasMaximizedGroup()) dock.exitMaximizedGroup();
  else if (dock.groups.length > 1) dock.maximizeGroup(panel);
  reveal(agent);
}
