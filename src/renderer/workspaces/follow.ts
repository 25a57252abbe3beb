/** Restores the workspaces, and then saves each change to them for as long as the page lives. */

import { act } from '../app/act.ts';
import { useAgents } from '../app/agents.ts';
import { listen, request } from '../app/bridge.ts';
import { useHosts } from '../hosts/store.ts';
import { activeAgent, refocusOnceClosed } from '../layout/dock.ts';
import { usePlaces } from './places.ts';
import { reconcile, useWorkspaces } from './store.ts';

/** The hosts and this machine's agents must be known by now, or the layout would be taken for one of closed panes. */
export async function followWorkspaces(): Promise<void> {
  const { layout, home } = await request('layout.load', {});
  usePlaces.setState({ home });
  useWorkspaces.subscribe((changed) => act('layout.save', changed));
  reconcile(layout ?? undefined);
  for (const store of [useAgents, useHosts]) store.subscribe(() => reconcile());
}

/** Of the panes that close unasked, only a shell that the user has just left passes the keyboard to the next. */
export function passKeyboardOn(agent: string): void {
  if (agent === activeAgent() && document.activeElement?.closest('.pane')) refocusOnceClosed([agent]);
}

/** By folder, the way to stop following its branch. */
const followed = new Map<string, () => void>();

/** Keeps each workspace's branch current for as long as the page lives. */
export function followBranches(): void {
  useWorkspaces.subscribe(followEachFolder);
  followEachFolder();
}

function followEachFolder(): void {
  const folders = useWorkspaces.getState().workspaces.map(({ folder }) => folder);
  for (const [folder, stop] of followed) {
    if (folders.includes(folder)) continue;
    stop();
    followed.delete(folder);
  }
  for (const folder of folders) {
    if (followed.has(folder)) continue;
    const show = (branch: string | null): void =>
      usePlaces.setState(({ branches }) => ({ branches: { ...branches, [folder]: branch } }));
    followed.set(folder, listen('branch.follow', { folder }, show));
  }
}
