/** From a key to its echo in the window: in quiet, and while another pane floods. */
import { setTimeout } from 'node:timers/promises';
import { writeFloodFile } from '../core/flood-file.ts';
import { type Measure, median, percentile, type Row, sample } from '../measure.ts';
import { ENDLESS_FLOOD, INTERLOCK, inScratchHome, openShell, type Shell, whileRunning } from './interlock.ts';
import type { Running } from './running.ts';

const FLOOD_MEGABYTES = 8;
/** A flood has reached its pace by then. */
const WARM_UP_MS = 1000;
/** Keys come at a fast typist's uneven pace, so that they fall at every point between two frames. */
export const GAP_MS = { least: 40, spread: 40 };

export const measure: Measure = ({ quick }) =>
  inScratchHome((home) =>
    whileRunning(INTERLOCK, home, async (app) => {
      writeFloodFile(home, FLOOD_MEGABYTES);
      const flooding = await openShell(app, home, 'flooding');
      const typing = await openShell(app, home, 'typing');
      const echoes = (): Promise<number[]> => timeEchoes(app, typing, quick ? 20 : 100);

      const quiet = await echoes();
      await flooding.type(`${ENDLESS_FLOOD}\r`);
      const visible = await echoes();
      await flooding.cover();
      const hidden = await echoes();
      return Object.entries({ hidden, visible }).map(
        ([where, times]): Row => ({
          what: `Key to echo, p95, while a ${where} pane floods`,
          note: `median ${Math.round(median(times))} ms against ${Math.round(median(quiet))}`,
          unit: 'ms',
          ours: percentile(times, 95),
          baseline: { name: 'in quiet', value: percentile(quiet, 95) },
          target: { of: 'times', atMost: 2 },
        }),
      );
    }),
  );

/** The clock starts out here, since a key first has to wait for the main process. */
export async function timeEchoes({ page }: Running, shell: Shell, count: number): Promise<number[]> {
  await shell.reveal();
  await shell.type('\x15');
  await setTimeout(WARM_UP_MS);
  const changes = await shell.rows.evaluateHandle((rows) => {
    const letters = (): number => rows.textContent.split('=').length - 1;
    const times: number[] = [];
    new MutationObserver(() => {
      while (times.length < letters()) times.push(Date.now());
    }).observe(rows, { childList: true, subtree: true });
    return times;
  });
  const presses = await sample(count, async () => {
    await setTimeout(GAP_MS.least + Math.random() * GAP_MS.spread);
    const time = Date.now();
    await page.keyboard.press('=');
    return time;
  });
  await page.waitForFunction(([times, all]) => times.length === all, [changes, count] as const);
  const echoes = await changes.jsonValue();
  return presses.map((time, index) => (echoes[index] ?? Number.NaN) - time);
}
