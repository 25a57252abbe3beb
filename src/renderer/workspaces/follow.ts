/** Restores the workspaces, and then saves each change to them for as long as the page lives. */

import { act } from '../app/act.ts';
import { useAgents } from '../app/agents.ts';
import { listen, request, tell } from '../app/bridge.ts';
import { activeAgent, refocusOnceClosed } from '../layout/dock.ts';
import { usePlaces } from './places.ts';
import { reconcile, useWorkspaces } from './store.ts';

/** The agents must be known by now, or the layout would be taken for one of closed panes. */
export async function followWorkspaces(): Promise<void> {
  const { layout, home } = await request('layout.load', {});
  usePlaces.setState({ home });
  listen('branches.changed', ({ folder, branch }) =>
    usePlaces.setState(({ branches }) => ({ branches: { ...branches, [folder]: branch } })),
  );

  let followed = '';
  useWorkspaces.subscribe((changed) => {
    act('layout.save', changed);
    const folders = changed.workspaces.map(({ folder }) => folder);
    if (folders.join('\0') !== followed) tell('branches.follow', { folders });
    followed = folders.join('\0');
  });
  reconcile(layout ?? undefined);
  useAgents.subscribe(() => reconcile());

  // Of the panes that close unasked, only a shell that the user has just left passes the keyboard to the next.
  listen('agents.leaving', ({ agent }) => {
    if (agent === activeAgent() && document.activeElement?.closest('.pane')) refocusOnceClosed([agent]);
  });
}
