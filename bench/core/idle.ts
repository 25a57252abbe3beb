/** What the core spends on agents that only show their composer, and on shells that print nothing. The agents' own processes are not counted. */
import { setTimeout as pause } from 'node:timers/promises';
import { type Gateway, startGateway, until } from '../../test/support/gateway.ts';
import type { Measure } from '../measure.ts';

const [FEW, MANY] = [10, 100];
const RULE = '─'.repeat(120);
const COMPOSER = `\x1b[?2004h\x1b]0;✳ Idle\x07${RULE}\n❯\u00a0\x1b7\n${RULE}\n  ? for shortcuts\x1b8`;

const SERVER = "require('net').createServer().listen(0, '127.0.0.1')";

export const measure: Measure = async ({ quick }) => {
  const gateway = await startGateway();
  const watchMs = quick ? 1000 : 5000;
  const few = await costOf(gateway, FEW, watchMs);
  const half = await costOf(gateway, (FEW + MANY) / 2, 0);
  const many = await costOf(gateway, MANY, watchMs);
  await gateway.stop();
  const shells = await costOfShells(watchMs);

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
      what: `${MANY} shell panes with a silent command, ${FEW} with a port, CPU`,
      unit: '% of a core',
      ours: shells,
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
  const command = ['sh', '-c', 'stty -icanon; printf %s "$0"; exec cat', COMPOSER];
  const opened = [];
  while (core.agents.list().length < panes)
    opened.push(await launch({ profile: 'claude', command, cols: 120, rows: 40 }));
  for (const agent of opened) await agent.ready();
  return { panes, cpu: await cpuOver(watchMs), megabytes: process.memoryUsage.rss() / 2 ** 20 };
}

async function costOfShells(watchMs: number): Promise<number> {
  const { core, launch, stop } = await startGateway();
  for (let index = 0; index < MANY; index++) {
    const shell = await launch({ command: ['sh'], env: { ELECTRON_RUN_AS_NODE: '1' } });
    await shell.type(index < FEW ? `'${process.execPath}' -e "${SERVER}"\r` : 'cat\r');
  }
  await until(() => core.agents.list().flatMap((pane) => pane.glance().ports).length === FEW, 60_000);
  await until(() => core.agents.list().every((pane) => pane.glance().doing));
  return cpuOver(watchMs).finally(stop);
}

/** As a percentage of one core. */
async function cpuOver(watchMs: number): Promise<number> {
  globalThis.gc?.();
  await pause(1000);
  const before = process.cpuUsage();
  await pause(watchMs);
  const { user, system } = process.cpuUsage(before);
  return (100 * (user + system)) / (1000 * watchMs);
}
