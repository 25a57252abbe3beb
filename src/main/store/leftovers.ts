/** The private folders under run/ that a crash left behind. */
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';

/** Interlock 0.1 gave agents a home there, which may hold the only copy of a user's file, so the latest are kept. */
const KEPT_CRASHES = 3;

/** Call with the data folder claimed, before any pane opens. */
export function clearLeftovers(dataDir: string): void {
  const [run, kept] = [join(dataDir, 'run'), join(dataDir, 'run.crashed')];
  try {
    if (!existsSync(run) || readdirSync(run).length === 0) return;
    mkdirSync(kept, { recursive: true, mode: 0o700 });
    renameSync(run, join(kept, new Date().toISOString().replaceAll(':', '-')));
    for (const old of readdirSync(kept).sort().slice(0, -KEPT_CRASHES)) rmSync(join(kept, old), { recursive: true });
  } catch (error) {
    console.error(`interlock: what a crash left in ${run} could not be cleared away: ${(error as Error).message}`);
  }
}
