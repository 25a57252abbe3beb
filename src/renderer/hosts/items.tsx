/** The hosts, for the palette's search and for the sidebar. */
import { FolderPlus, Server, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { onHost } from '../../shared/host-names.ts';
import type { HostView } from '../../shared/hosts.ts';
import { act } from '../app/act.ts';
import { openPalette } from '../palette/pages.ts';
import type { Item } from '../palette/search.ts';
import { newWorkspaceIn } from '../workspaces/actions.ts';
import { connectTo } from './commands.ts';
import { HostMark } from './marks.tsx';
import { useHosts } from './store.ts';

export function useHostItems(): Item[] {
  return useHosts(({ hosts }) => hosts).flatMap(({ name, state }) => {
    const item = (verb: string, icon: Item['icon'], run: () => void): Item => {
      const title = `${verb} ${name}`;
      return { id: title, group: 'Hosts', title, icon, run };
    };
    return [
      state === 'connected'
        ? item('New workspace on', FolderPlus, () => newWorkspaceIn(onHost(name, '~')))
        : item('Connect to', Server, () => connectTo(name, state)),
      state === 'disconnected'
        ? item('Forget', Unplug, () => act('hosts.forget', { host: name }))
        : item('Disconnect from', Unplug, () => act('hosts.disconnect', { host: name })),
    ];
  });
}

export function HostRow({ host }: { host: HostView }): ReactNode {
  const { name, state } = host;
  const open = (): void => (state === 'needs_sign_in' ? connectTo(name) : openPalette({ name: 'host', host: name }));
  return (
    <li>
      <button type="button" className="agent-row" title={host.detail ?? name} onClick={open}>
        <span className="name">{name}</span>
        <HostMark host={host} />
      </button>
    </li>
  );
}
