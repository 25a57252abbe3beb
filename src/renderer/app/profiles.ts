/** The kinds of agent that each machine can start. */
import { create } from 'zustand';
import type { ProfileView } from '../../shared/agents.ts';
import { at, machines } from './bridge.ts';

const useAll = create<ReadonlyMap<string, ProfileView[]>>(() => new Map());
const NONE: ProfileView[] = [];

export function useProfiles(host: string): ProfileView[] {
  return useAll((all) => all.get(host) ?? NONE);
}

/** Looks on each machine as it is connected. */
export function followProfiles(): void {
  machines.each(findProfiles);
}

/** Looks again, since an agent may have been installed meanwhile. A host that cannot be reached keeps its last list. */
export function findProfiles(host: string): void {
  at(host)
    .call('profiles.list', {})
    .then(
      ({ profiles }) => useAll.setState((all) => new Map(all).set(host, profiles), true),
      () => {},
    );
}
