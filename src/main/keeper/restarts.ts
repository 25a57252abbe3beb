/** When a keeper starts the next core, and when it gives up. Pure. */

/** What has gone wrong in a row. Each keeper passes this on to the next. */
export interface Setbacks {
  /** Cores that never came to run. */
  readonly failedStarts: number;
  /** Cores that ran, and soon crashed. */
  readonly crashes: number;
}

export const NO_SETBACKS: Setbacks = { failedStarts: 0, crashes: 0 };

const MOST_FAILED_STARTS = 8;
const FAILED_START_WAIT_MS = 250;
/** A core that has run for this long is not one that keeps crashing. */
const STEADY_MS = 30_000;
/** After this many crashes in a row, each adds to the wait before the next core. */
const FREE_CRASHES = 10;
const CRASH_WAIT_MS = { each: 100, most: 60_000 };

/** `ranMs` is how long the core had run when it crashed, or null if it never came to. */
export function afterCrash({ failedStarts, crashes }: Setbacks, ranMs: number | null): Setbacks {
  if (ranMs === null) return { failedStarts: failedStarts + 1, crashes };
  return { failedStarts: 0, crashes: ranMs < STEADY_MS ? crashes + 1 : 0 };
}

/** How long to wait before starting a core. Null leaves the panes held until the user starts one. */
export function waitBeforeStart({ failedStarts, crashes }: Setbacks): number | null {
  if (failedStarts >= MOST_FAILED_STARTS) return null;
  const forCrashes = Math.min(Math.max(0, crashes - FREE_CRASHES) * CRASH_WAIT_MS.each, CRASH_WAIT_MS.most);
  return forCrashes + failedStarts * FAILED_START_WAIT_MS;
}
