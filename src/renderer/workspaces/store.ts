/** The workspaces, kept in step with the panes that exist. */

import { create } from 'zustand';
import type { AgentView } from '../../shared/agents.ts';
import { hostOf } from '../../shared/host-names.ts';
import type { Layout, Workspace } from '../../shared/layout.ts';
import { useAgents } from '../app/agents.ts';
import { isUnheardOf } from '../hosts/store.ts';
import { followFolders, house, houseStrays, prune } from './arrangement.ts';

export const useWorkspaces = create<Layout>(() => ({ version: 1, workspaces: [], current: null, sidebar: true }));

/** The machine of each start that the user is waiting for. Its pane is announced before the reply says whose it is. */
const starts: string[] = [];

export function currentWorkspace({ workspaces, current }: Layout = useWorkspaces.getState()): Workspace | undefined {
  return workspaces.find(({ id }) => id === current);
}

export function workspaceOf(agent: string): Workspace | undefined {
  return useWorkspaces.getState().workspaces.find(({ agents }) => agents.includes(agent));
}

/** Shows a workspace. Its dock gives the keyboard to the pane that had it last. */
export function openWorkspace(id: string): void {
  if (useWorkspaces.getState().workspaces.some((workspace) => workspace.id === id)) {
    useWorkspaces.setState({ current: id });
  }
}

export function updateWorkspace(id: string, change: Partial<Workspace>): void {
  useWorkspaces.setState(({ workspaces }) => ({
    workspaces: workspaces.map((workspace) => (workspace.id === id ? { ...workspace, ...change } : workspace)),
  }));
}

export function moveWorkspace(id: string, to: number): void {
  const { workspaces } = useWorkspaces.getState();
  const moved = workspaces.find((workspace) => workspace.id === id);
  if (!moved || to < 0) return;
  useWorkspaces.setState({ workspaces: workspaces.filter((other) => other !== moved).toSpliced(to, 0, moved) });
}

export function toggleSidebar(): void {
  useWorkspaces.setState(({ sidebar }) => ({ sidebar: !sidebar }));
}

/** With no `workspace`, the pane gets a new one. */
export function moveAgent(agent: AgentView, workspace: string | undefined): void {
  reconcile(house(useWorkspaces.getState(), agent, workspace));
}

/** Waits for a pane that the user asked for, and houses it in the workspace that `choose` names, or a new one. Gives its id. */
export async function receive(
  host: string,
  starting: Promise<{ id: string }>,
  choose: (agent: AgentView) => string | undefined,
): Promise<string> {
  const housed = useWorkspaces.getState().workspaces.flatMap(({ agents }) => agents);
  starts.push(host);
  try {
    const { id } = await starting;
    const agent = useAgents.getState().agents.find((each) => each.id === id);
    // Resuming a conversation can give a pane that was open already, which stays where it is.
    if (agent && !housed.includes(id)) moveAgent(agent, choose(agent));
    return id;
  } finally {
    starts.splice(starts.indexOf(host), 1);
    reconcile();
  }
}

/** Takes a layout, as far as it agrees with the panes that exist. No pane is left out. */
export function reconcile(layout: Layout = useWorkspaces.getState()): void {
  const { agents } = useAgents.getState();
  const unheardOf = layout.workspaces.flatMap((workspace) =>
    workspace.agents.filter(isUnheardOf).map((id) => ({ id })),
  );
  const kept = followFolders(prune(layout, [...agents, ...unheardOf]), agents);
  const next = houseStrays(
    kept,
    agents.filter(({ id }) => !starts.includes(hostOf(id))),
  );
  if (JSON.stringify(next) !== JSON.stringify(useWorkspaces.getState())) useWorkspaces.setState(next);
}
