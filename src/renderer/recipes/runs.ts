/** The page's copy of the runs, newest first. */
import { create } from 'zustand';
import type { RunView } from '../../shared/recipes.ts';
import { listen, request } from '../app/bridge.ts';

export const useRuns = create<{ runs: RunView[] }>(() => ({ runs: [] }));

export async function followRuns(): Promise<void> {
  listen('runs.changed', (run) =>
    useRuns.setState(({ runs }) => {
      const index = runs.findIndex(({ id }) => id === run.id);
      return { runs: index < 0 ? [run, ...runs] : runs.with(index, run) };
    }),
  );
  const stored = await request('runs.list', {});
  // A push may have overtaken the reply, and is the newer of the two.
  useRuns.setState(({ runs }) => ({
    runs: [...runs, ...stored.filter(({ id }) => !runs.some((run) => run.id === id))],
  }));
}
