/** Coloured output into a pane in view, beside the same pane behind another tab. */
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { writeFloodFile } from '../core/flood-file.ts';
import { type Measure, median, sample } from '../measure.ts';
import { drawn, ENDLESS_FLOOD, INTERLOCK, inScratchHome, openShell, type Shell, whileRunning } from './interlock.ts';
import type { Running } from './running.ts';

const POLL_MS = 10;
/** A view has its scrollback again by then, so one run's work does not fall into the next. */
const REST_MS = 1500;
const BEFORE_INTERRUPT_MS = 1500;

export const measure: Measure = ({ quick }) =>
  inScratchHome((home) =>
    whileRunning(INTERLOCK, home, async (app) => {
      const [megabytes, runs] = quick ? [4, 1] : [32, 3];
      writeFloodFile(home, megabytes);
      const shell = await openShell(app, home, 'flood');
      const rests = async (flood: Promise<number>): Promise<{ speed: number; memory: number }> => {
        const speed = megabytes / (await flood);
        await setTimeout(REST_MS);
        return { speed, memory: app.memory('Rss') };
      };

      const visible = await sample(runs, (run) => rests(secondsInView(shell, run)));
      const interrupts = await sample(runs, (run) => interrupt(app, shell, run));
      await shell.cover();
      const pageWork = await stopwatchOnPage(app);
      const hidden = await sample(runs, () => rests(secondsHidden(shell, home)));
      return [
        {
          what: `${megabytes} MB into a visible pane`,
          unit: 'MB/s',
          ours: median(visible.map(({ speed }) => speed)),
          baseline: { name: 'the pane hidden', value: median(hidden.map(({ speed }) => speed)) },
          target: { of: 'times', atLeast: 0.5 },
        },
        { what: 'Ctrl+C in a flood to the prompt on screen', unit: 'ms', ours: median(interrupts) },
        {
          what: `Working set after ${megabytes * runs} MB in view`,
          unit: 'MB',
          ours: visible.at(-1)?.memory ?? Number.NaN,
          baseline: { name: `after ${megabytes} MB`, value: visible[0]?.memory ?? Number.NaN },
        },
        {
          what: `The page's script time for ${megabytes} MB into a hidden pane`,
          unit: 'ms',
          ours: (await pageWork()) / runs,
        },
      ];
    }),
  );

async function secondsInView(shell: Shell, run: number): Promise<number> {
  const end = drawn(shell, `end-${run}`);
  const start = Date.now();
  await shell.type(`cat flood.txt; printf 'end-%s\\n' ${run}\r`);
  return ((await end) - start) / 1000;
}

/** A terminal says where its cursor is only once it has parsed all that came before the question. */
async function secondsHidden(shell: Shell, home: string): Promise<number> {
  const parsed = join(home, 'parsed');
  const start = Date.now();
  await shell.type(`cat flood.txt; printf '\\e[6n'; read -rsd R; : > parsed\r`);
  while (!existsSync(parsed)) await setTimeout(POLL_MS);
  rmSync(parsed);
  return (Date.now() - start) / 1000;
}

async function interrupt({ page }: Running, shell: Shell, run: number): Promise<number> {
  const end = drawn(shell, `stopped-${run}`);
  await shell.type(`PROMPT_COMMAND="printf 'stopped-%s\\n' ${run}; PROMPT_COMMAND="; ${ENDLESS_FLOOD}\r`);
  await setTimeout(BEFORE_INTERRUPT_MS);
  const start = Date.now();
  await page.keyboard.press('Control+c');
  const milliseconds = (await end) - start;
  await setTimeout(REST_MS);
  return milliseconds;
}

/** Gives the way to read how many milliseconds of script the page has run from now on. */
async function stopwatchOnPage({ page }: Running): Promise<() => Promise<number>> {
  await setTimeout(REST_MS);
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable');
  return async () => {
    const { metrics } = await session.send('Performance.getMetrics');
    return (metrics.find(({ name }) => name === 'ScriptDuration')?.value ?? Number.NaN) * 1000;
  };
}
