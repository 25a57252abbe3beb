/** The longest time for which the core serves no terminal, at its limits. `--case NAME`, repeatable, picks cases. */
import { startGateway } from '../../test/support/gateway.ts';
import type { Measure, Row } from '../measure.ts';
import { LARGE_TEXTS } from './stalls/large-texts.ts';
import { MANY_THINGS } from './stalls/many-things.ts';
import { type Case, curlAt, stallOf } from './stalls/meter.ts';

const CASES: Record<string, Case> = { ...MANY_THINGS, ...LARGE_TEXTS };
const MOST_MS = 100;

/** `quick` takes a tenth of each size, so the two runs together show whether time and memory are linear. */
export const measure: Measure = async ({ quick, case: names = Object.keys(CASES) }) => {
  const rows: Row[] = [];
  for (const name of names) {
    const run = CASES[name];
    if (!run) throw new Error(`There is no case named ${name}. Choose from: ${Object.keys(CASES).join(', ')}.`);
    const gateway = await startGateway();
    try {
      await run({
        gateway,
        curl: curlAt(gateway),
        sized: (full) => (quick ? Math.ceil(full / 10) : full),
        watch: async (what, work) => {
          const { cpuMs, wallMs, totalMs, grownMiB } = await stallOf(work);
          const note = `${wallMs} ms by the wall clock; ${totalMs} ms and ${grownMiB} MiB in all`;
          const target = { of: 'itself', atMost: MOST_MS } as const;
          rows.push({ what: `Longest stall: ${what}`, unit: 'ms', ours: cpuMs, target, note });
        },
      });
    } finally {
      await gateway.stop();
    }
  }
  return rows;
};
