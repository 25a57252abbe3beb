/** The kinds of agent that each machine can start. */
import { create } from 'zustand';
import type { ProfileView } from '../../shared/agents.ts';
import type { FileMistake } from '../../shared/declared.ts';
import { at, machines } from './bridge.ts';

interface Listing {
  readonly profiles: ProfileView[];
  readonly mistakes: FileMistake[];
}

const useAll = create<ReadonlyMap<string, Listing>>(() => new Map());
const NONE: Listing = { profiles: [], mistakes: [] };

export function useProfiles(host: string): ProfileView[] {
  return useAll((all) => (all.get(host) ?? NONE).profiles);
}

/** In the files that declare agents. */
export function useProfileMistakes(host: string): FileMistake[] {
  return useAll((all) => (all.get(host) ?? NONE).mistakes);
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
      (listing) => useAll.setState((all) => new Map(all).set(host, listing), true),
      () => {},
    );
}
