/**
 * Takes each measure beside its baseline, and prints a table. `--only NAME`, repeatable, picks measures, and `--runs N` gives
 * the median of that many runs.
 */
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { type Measure, sample } from './measure.ts';
import { HEADING, medianRows, tableLine } from './report.ts';

/** Each is loaded only when it is taken. `idle` is first, since it weighs this very process. */
const MEASURES: Record<string, () => Promise<Measure>> = {
  idle: async () => (await import('./core/idle.ts')).measure,
  flood: async () => (await import('./core/flood.ts')).measure,
  prompt: async () => (await import('./core/prompt.ts')).measure,
  tracking: async () => (await import('./core/tracking.ts')).measure,
  hooks: async () => (await import('./core/hooks.ts')).measure,
  keeper: async () => (await import('./core/keeper.ts')).measure,
  review: async () => (await import('./core/review.ts')).measure,
  stalls: async () => (await import('./core/stalls.ts')).measure,
  visible: async () => (await import('./window/flood.ts')).measure,
  echo: async () => (await import('./window/echo.ts')).measure,
  remote: async () => (await import('./window/hosts.ts')).measureEcho,
  hosts: async () => (await import('./window/hosts.ts')).measureMany,
  start: async () => (await import('./window/start.ts')).measureStart,
  memory: async () => (await import('./window/start.ts')).measureMemory,
};

const { values } = parseArgs({
  options: {
    only: { type: 'string', multiple: true },
    case: { type: 'string', multiple: true },
    runs: { type: 'string', default: '1' },
    quick: { type: 'boolean', default: false },
  },
});
if (!/^[1-9]\d*$/.test(values.runs)) {
  console.error(`--runs takes a whole number from 1 up, and was given "${values.runs}".`);
  process.exit(2);
}
const chosen = (values.only ?? Object.keys(MEASURES)).map((name) => {
  const load = MEASURES[name];
  if (load) return load;
  console.error(`There is no measure named ${name}. Choose from: ${Object.keys(MEASURES).join(', ')}.`);
  return process.exit(2);
});

console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Electron ${process.versions.electron}\n`);
console.log(HEADING);
for (const load of chosen) {
  const measure = await load();
  const runs = await sample(Number(values.runs), () => measure(values));
  for (const row of medianRows(runs)) console.log(tableLine(row));
}
