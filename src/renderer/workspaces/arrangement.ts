/** Pure: which workspace each pane belongs to. A workspace lasts as long as it has a pane. */
import { hostOf, withoutHost } from '../../shared/host-names.ts';
import type { Layout, Workspace } from '../../shared/layout.ts';

export interface Resident {
  id: string;
  cwd: string;
}

/** Drops the panes that have gone, and the workspaces that this leaves empty. */
export function prune(layout: Layout, panes: Pick<Resident, 'id'>[]): Layout {
  const unclaimed = new Set(panes.map(({ id }) => id));
  const thinned = layout.workspaces.map((workspace) => ({
    ...workspace,
    agents: workspace.agents.filter((id) => unclaimed.delete(id)),
  }));
  const lives = ({ agents }: Workspace): boolean => agents.length > 0;
  const at = thinned.findIndex(({ id }) => id === layout.current);
  const current = thinned.slice(Math.max(at, 0)).find(lives) ?? thinned.findLast(lives);
  return { ...layout, workspaces: thinned.filter(lives), current: current?.id ?? null };
}

/** A workspace's folder is that of its first pane, which moves when its shell does. */
export function followFolders(layout: Layout, panes: Resident[]): Layout {
  const workspaces = [...layout.workspaces];
  for (const [index, workspace] of workspaces.entries()) {
    const folder = panes.find(({ id }) => id === workspace.agents[0])?.cwd ?? workspace.folder;
    if (folder === workspace.folder) continue;
    const name = workspace.named ? workspace.name : freeName(folder, workspaces.toSpliced(index, 1));
    workspaces[index] = { ...workspace, folder, name };
  }
  return { ...layout, workspaces };
}

/** The workspace for a folder: the current one, if several would do. */
export function workspaceFor({ workspaces, current }: Layout, folder: string): string | undefined {
  const fitting = workspaces.filter((workspace) => workspace.folder === folder);
  return (fitting.find(({ id }) => id === current) ?? fitting[0])?.id;
}

/** Puts a pane in that workspace, or in a new one if there is no such workspace. */
export function house(layout: Layout, pane: Resident, target: string | undefined): Layout {
  const workspaces = layout.workspaces.map((workspace) => {
    const others = workspace.agents.filter((id) => id !== pane.id);
    return { ...workspace, agents: workspace.id === target ? [...others, pane.id] : others };
  });
  if (!workspaces.some(({ id }) => id === target)) {
    const name = freeName(pane.cwd, workspaces);
    workspaces.push({ id: crypto.randomUUID(), name, named: false, folder: pane.cwd, agents: [pane.id], splits: null });
  }
  return { ...layout, workspaces, current: layout.current ?? workspaces[0]?.id ?? null };
}

/** Gives each pane that has no workspace the one for its folder. */
export function houseStrays(layout: Layout, panes: Resident[]): Layout {
  const housed = new Set(layout.workspaces.flatMap(({ agents }) => agents));
  return panes
    .filter(({ id }) => !housed.has(id))
    .reduce((sofar, pane) => house(sofar, pane, workspaceFor(sofar, pane.cwd)), layout);
}

function freeName(folder: string, others: Workspace[]): string {
  const stem = withoutHost(folder).split('/').findLast(Boolean) ?? folder;
  const isTaken = (name: string): boolean =>
    others.some((other) => other.name === name && hostOf(other.folder) === hostOf(folder));
  let name = stem;
  for (let number = 2; isTaken(name); number++) name = `${stem} ${number}`;
  return name;
}
