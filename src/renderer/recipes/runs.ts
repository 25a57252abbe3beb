/** The page's copy of the runs, newest first. */

import { create } from 'zustand';
import { hostOf } from '../../shared/host-names.ts';
import type { RunView } from '../../shared/recipes.ts';
import { followEverywhere } from '../app/bridge.ts';

export const useRuns = create<{ runs: RunView[] }>(() => ({ runs: [] }));

export function followRuns(): Promise<void> {
  return followEverywhere('runs.follow', {
    replace: (host, theirs) =>
      useRuns.setState(({ runs }) => ({
        runs: theirs
          .reduce(
            withRun,
            runs.filter(({ id }) => hostOf(id) !== host),
          )
          .toSorted((a, b) => b.created_at.localeCompare(a.created_at)),
      })),
    update: (run) => useRuns.setState(({ runs }) => ({ runs: withRun(runs, run) })),
  });
}

function withRun(runs: RunView[], run: RunView): RunView[] {
  const index = runs.findIndex(({ id }) => id === run.id);
  return index < 0 ? [run, ...runs] : runs.with(index, run);
}
