/** The core decides what is unread, since news also comes while there is no window. */

import { create } from 'zustand';
import { hostOf } from '../../shared/host-names.ts';
import { useAgents } from '../app/agents.ts';
import { followEverywhere, tell } from '../app/bridge.ts';
import { activeAgent, isOnScreen, useActiveAgent } from '../layout/dock.ts';
import { usePage } from '../palette/pages.ts';
import { useWorkspaces } from '../workspaces/store.ts';
import { usePresence } from './presence.ts';

/** The agents with news that the user has not seen. */
export const useUnread = create<ReadonlySet<string>>(() => new Set());

/** The agents whose panes are on screen. */
export const useOnScreen = create<string[]>(() => []);

/** Keeps the copy current, and tells which panes are on screen, for as long as the page lives. */
export function followUnread(): Promise<void> {
  // The docks follow these stores too, so they are asked once they have caught up.
  for (const store of [useAgents, useWorkspaces, useActiveAgent, usePresence, usePage])
    store.subscribe(() => queueMicrotask(reportScreen));
  const update = (theirs: string[], host: string): void =>
    useUnread.setState((all) => new Set([...[...all].filter((id) => hostOf(id) !== host), ...theirs]), true);
  return followEverywhere('unread.follow', { replace: (host, news) => update(news.at(-1) ?? [], host), update });
}

let reported: string | undefined;

export function reportScreen(): void {
  const agents = useAgents.getState().agents.flatMap(({ id }) => (isOnScreen(id) ? id : []));
  const attended = usePresence.getState() === 'away' || usePage.getState() ? undefined : activeAgent();
  const showing = JSON.stringify([agents, attended]);
  if (reported !== showing) tell('window.showing', { agents, attended });
  reported = showing;
  useOnScreen.setState(agents, true);
}
