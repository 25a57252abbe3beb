/** Opening panes and workspaces for the user, who gets the keyboard in them, and closing workspaces. */

import type { AgentView } from '../../shared/agents.ts';
import { hostOf } from '../../shared/host-names.ts';
import type { Workspace } from '../../shared/layout.ts';
import { useAgents } from '../app/agents.ts';
import { type Input, machines, request } from '../app/bridge.ts';
import { complain } from '../app/toast.tsx';
import { activeAgent, reveal } from '../layout/dock.ts';
import { placeBeside } from '../layout/drive.ts';
import type { Side } from '../layout/placement.ts';
import { closePanes } from '../pane/closing.ts';
import { workspaceFor } from './arrangement.ts';
import { currentWorkspace, openWorkspace, receive, useWorkspaces, workspaceOf } from './store.ts';

/** Where something new starts unless the user says otherwise: beside the active pane. */
export function currentFolder(): string {
  const { agents, folder } = useAgents.getState();
  return agents.find(({ id }) => id === activeAgent())?.cwd ?? currentWorkspace()?.folder ?? folder;
}

export async function startAgent(spec: Input<'agents.start'>): Promise<void> {
  await open(spec, homeOfNewPane());
}

/** A pane that is asked for now stays in this workspace if it works in the active pane's folder, or else goes to its folder's. */
export function homeOfNewPane(): (agent: AgentView) => string | undefined {
  const [here, folder] = [currentWorkspace()?.id, currentFolder()];
  return ({ cwd }) => (cwd === folder && here) || workspaceFor(useWorkspaces.getState(), cwd);
}

export function newWorkspace(): void {
  newWorkspaceIn(currentFolder());
}

export function newWorkspaceIn(cwd: string): void {
  open({ profile: 'shell', cwd }, () => undefined).catch(complain);
}

/** With no pane to go beside, the shell starts a workspace. */
export function openShell(beside: AgentView | undefined, side: Side): void {
  open({ profile: 'shell', cwd: beside?.cwd ?? currentFolder() }, ({ id }) => {
    if (beside) placeBeside(id, beside.id, side);
    return beside && workspaceOf(beside.id)?.id;
  }).catch(complain);
}

export function closeWorkspace({ name, folder, agents }: Workspace): void {
  const host = hostOf(folder);
  if (!machines.connected.includes(host))
    return void complain(`Connect to ${host} to close its panes, or forget that host.`);
  const panes = useAgents.getState().agents.filter(({ id }) => agents.includes(id));
  closePanes(panes, `Close the workspace ${name}?`, 'Close workspace').catch(complain);
}

export function stepWorkspace(step: 1 | -1): void {
  const { workspaces, current } = useWorkspaces.getState();
  const next = workspaces.at((workspaces.findIndex(({ id }) => id === current) + step) % workspaces.length);
  if (next) openWorkspace(next.id);
}

async function open(spec: Input<'agents.start'>, choose: (agent: AgentView) => string | undefined): Promise<void> {
  reveal(await receive(hostOf(spec.cwd ?? ''), request('agents.start', spec), choose));
}
