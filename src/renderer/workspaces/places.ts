/** What the main process knows of the workspaces' folders. */

import { create } from 'zustand';
import { hostOf, onHost, withoutHost } from '../../shared/host-names.ts';
import { useHosts } from '../hosts/store.ts';

interface Places {
  home: string;
  /** By folder. Null outside a repository. */
  branches: Record<string, string | null>;
}

export const usePlaces = create<Places>(() => ({ home: '', branches: {} }));

/** A folder as a person would write it. */
export function shortFolder(folder: string): string {
  const [host, path] = [hostOf(folder), withoutHost(folder)];
  const home = (host ? useHosts.getState().hosts.find(({ name }) => name === host) : usePlaces.getState())?.home;
  return home && `${path}/`.startsWith(`${home}/`) ? onHost(host, `~${path.slice(home.length)}`) : folder;
}
