/** What the core spends on agents that only show their composer. The agents' own processes are not counted. */
import { setTimeout as pause } from 'node:timers/promises';
import { type Gateway, startGateway } from '../../test/support/gateway.ts';
import type { Measure } from '../measure.ts';

const [FEW, MANY] = [10, 100];
const RULE = '─'.repeat(120);
const COMPOSER = `\x1b[?2004h\x1b]0;✳ Idle\x07${RULE}\n❯\u00a0\x1b7\n${RULE}\n  ? for shortcuts\x1b8`;

export const measure: Measure = async ({ quick }) => {
  const gateway = await startGateway();
  const watchMs = quick ? 1000 : 5000;
  const few = await costOf(gateway, FEW, watchMs);
  const half = await costOf(gateway, (FEW + MANY) / 2, 0);
  const many = await costOf(gateway, MANY, watchMs);
  await gateway.stop();

  const perPane = (from: Cost, to: Cost): string =>
    ((to.megabytes - from.megabytes) / (to.panes - from.panes)).toFixed(2);
  const name = `${FEW} panes`;
  return [
    {
      what: `${MANY} idle agent panes, CPU`,
      unit: '% of a core',
      ours: many.cpu,
      baseline: { name, value: few.cpu },
      target: { of: 'itself', atMost: 1 },
    },
    {
      what: `${MANY} idle agent panes, memory`,
      unit: 'MB',
      ours: many.megabytes,
      baseline: { name, value: few.megabytes },
    },
    {
      what: 'Memory for each further idle pane',
      note: `${perPane(few, half)} up to ${half.panes} panes, ${perPane(half, many)} from there`,
      unit: 'MB',
      ours: Number(perPane(few, many)),
      target: { of: 'itself', atMost: 5 },
    },
  ];
};

interface Cost {
  readonly panes: number;
  readonly cpu: number;
  readonly megabytes: number;
}

async function costOf({ core, launch }: Gateway, panes: number, watchMs: number): Promise<Cost> {
  const command = ['sh', '-c', 'printf %s "$0"; exec cat', COMPOSER];
  const opened = [];
  while (core.agents.list().length < panes)
    opened.push(await launch({ profile: 'claude', command, cols: 120, rows: 40 }));
  for (const agent of opened) await agent.ready();
  globalThis.gc?.();
  await pause(1000);
  const before = process.cpuUsage();
  await pause(watchMs);
  const { user, system } = process.cpuUsage(before);
  return { panes, cpu: (100 * (user + system)) / (1000 * watchMs), megabytes: process.memoryUsage.rss() / 2 ** 20 };
}
