/** The main process decides what is unread, since news also comes while there is no window. */
import { create } from 'zustand';
import { useAgents } from '../app/agents.ts';
import { listen, request, tell } from '../app/bridge.ts';
import { isOnScreen, useActiveAgent } from '../layout/dock.ts';
import { useWorkspaces } from '../workspaces/store.ts';

/** The agents with news that the user has not seen. */
export const useUnread = create<ReadonlySet<string>>(() => new Set());

/** Keeps the copy current, and tells which panes are on screen, for as long as the page lives. */
export async function followUnread(): Promise<void> {
  let pushed = false;
  listen('attention.unread', ({ agents }) => {
    pushed = true;
    useUnread.setState(new Set(agents), true);
  });

  // The docks follow these stores too, so they are asked once they have caught up.
  for (const store of [useAgents, useWorkspaces, useActiveAgent]) store.subscribe(() => queueMicrotask(reportScreen));

  const agents = await request('attention.unread', {});
  if (!pushed) useUnread.setState(new Set(agents), true);
}

let reported: string | undefined;

export function reportScreen(): void {
  const agents = useAgents.getState().agents.flatMap(({ id }) => (isOnScreen(id) ? id : []));
  if (reported !== agents.join()) tell('attention.show', { agents });
  reported = agents.join();
}
