import type { ReactNode } from 'react';
import { isOver, type RunView } from '../../shared/recipes.ts';
import { openPalette } from '../palette/pages.ts';
import { RunMark } from './run-mark.tsx';
import { useRuns } from './runs.ts';

/** Older ones are found in the palette. */
const LATEST_SHOWN = 5;

/** The sidebar's runs: all that are under way, and the latest. */
export function useShownRuns(): RunView[] {
  return useRuns(({ runs }) => runs).filter((run, index) => index < LATEST_SHOWN || !isOver(run));
}

export function RunRow({ run: { id, title, state, steps } }: { run: RunView }): ReactNode {
  const done = steps.filter((step) => step.state === 'completed').length;
  return (
    <li>
      <button type="button" className="run-row" title={title} onClick={() => openPalette({ name: 'run', run: id })}>
        <strong>{title}</strong>
        <span className="note">
          {done} of {steps.length} {steps.length === 1 ? 'step' : 'steps'}
        </span>
        <RunMark state={state} />
      </button>
    </li>
  );
}
