/** Start-up and memory, each beside an empty Electron window. */
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { type Measure, median, type Row, sample } from '../measure.ts';
import { INTERLOCK, inScratchHome, openShell, whileRunning } from './interlock.ts';
import type { Running } from './running.ts';

const EMPTY = join(import.meta.dirname, 'empty/main.mjs');
const BARE = join(import.meta.dirname, 'bare/main.mjs');
const BESIDE = 'an empty Electron window';
const TARGET = { of: 'times', atMost: 1.5 } as const;
const PANES = 8;
/** What start-up allocated and dropped has been collected by then. */
const REST_MS = 3000;

export const measureStart: Measure = ({ quick }) =>
  inScratchHome(async (home) => {
    // The first runs leave a pane to restore, and the caches that a user's second start finds.
    await whileRunning(INTERLOCK, home, (app) => openShell(app, home, 'first'));
    await whileRunning(EMPTY, home, (app) => app.timeTo('first-contentful-paint'));
    const times = await sample(quick ? 2 : 7, async () => ({
      ours: await whileRunning(INTERLOCK, home, (app) => app.timeTo('terminal-usable')),
      bare: await whileRunning(BARE, home, (app) => app.timeTo('terminal-usable')),
      empty: await whileRunning(EMPTY, home, (app) => app.timeTo('first-contentful-paint')),
    }));
    const baseline = { name: BESIDE, value: median(times.map(({ empty }) => empty)) };
    return [
      {
        what: "Start to a shell's prompt on screen",
        unit: 'ms',
        ours: median(times.map(({ ours }) => ours)),
        baseline,
        target: TARGET,
      },
      {
        what: 'The same for xterm.js and node-pty alone',
        unit: 'ms',
        ours: median(times.map(({ bare }) => bare)),
        baseline,
      },
    ];
  });

export const measureMemory: Measure = () =>
  inScratchHome(async (home) => {
    const empty = await whileRunning(EMPTY, home, memoryAtRest);
    const ours = await whileRunning(INTERLOCK, home, async (app) => {
      await sample(PANES, (index) => openShell(app, home, `pane-${index}`));
      return memoryAtRest(app);
    });
    return (['working set', 'proportional set'] as const).map(
      (kind): Row => ({
        what: `Memory with ${PANES} panes, ${kind}`,
        unit: 'MB',
        ours: ours[kind],
        baseline: { name: BESIDE, value: empty[kind] },
        target: TARGET,
      }),
    );
  });

async function memoryAtRest(app: Running): Promise<Record<'working set' | 'proportional set', number>> {
  await setTimeout(REST_MS);
  return { 'working set': app.memory('Rss'), 'proportional set': app.memory('Pss') };
}
