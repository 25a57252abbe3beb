/** Takes each measure beside its baseline, and prints a table. `--only NAME`, repeatable, picks measures. */
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import type { Measure } from './measure.ts';
import { HEADING, tableLine } from './report.ts';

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
    quick: { type: 'boolean', default: false },
  },
});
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
  for (const row of await measure(values)) console.log(tableLine(row));
}
