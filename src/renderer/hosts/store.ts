/** The page's copy of the other machines, and of how the link to each stands. */
import { create } from 'zustand';
import { hostOf } from '../../shared/host-names.ts';
import type { HostView } from '../../shared/hosts.ts';
import { useAgents } from '../app/agents.ts';
import { dropCopiesOf, follow, machines } from '../app/bridge.ts';

export const useHosts = create<{ hosts: HostView[] }>(() => ({ hosts: [] }));

/** Keeps the copy current for as long as the page lives. */
export function followHosts(): Promise<void> {
  return follow('hosts.follow', {}, (hosts) => {
    const isWanted = (all: HostView[], host: string): boolean =>
      all.some(({ name, state }) => name === host && state !== 'disconnected');
    const before = useHosts.getState().hosts;
    machines.see(hosts);
    useHosts.setState({ hosts });
    for (const { name } of before) if (isWanted(before, name) && !isWanted(hosts, name)) dropCopiesOf(name);
  });
}

export function useHost(name: string): HostView | undefined {
  return useHosts(({ hosts }) => hosts.find((host) => host.name === name));
}

/** The host of this pane or folder, for as long as it cannot be reached. */
export function useOutage(of: string): HostView | undefined {
  const host = useHost(hostOf(of));
  return host?.link === null ? host : undefined;
}

/** Whether this pane is on a host that has not said which panes it has. It keeps its place meanwhile. */
export function isUnheardOf(pane: string): boolean {
  const host = hostOf(pane);
  return !useAgents.getState().heardFrom.has(host) && useHosts.getState().hosts.some(({ name }) => name === host);
}
