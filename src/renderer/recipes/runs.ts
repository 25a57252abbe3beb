/** The page's copy of the runs, newest first. */
import { create } from 'zustand';
import type { RunView } from '../../shared/recipes.ts';
import { follow } from '../app/bridge.ts';

export const useRuns = create<{ runs: RunView[] }>(() => ({ runs: [] }));

export function followRuns(): Promise<void> {
  return follow('runs.follow', {}, (run) =>
    useRuns.setState(({ runs }) => {
      const index = runs.findIndex(({ id }) => id === run.id);
      return { runs: index < 0 ? [run, ...runs] : runs.with(index, run) };
    }),
  );
}
