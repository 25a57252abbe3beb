/** How soon the gateway answers again after a crash, beside a cold start, and what the keeper weighs. */
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readAddress } from '../../src/main/gateway/address.ts';
import { orElse } from '../../src/main/terminal/or-else.ts';
import { isRunning } from '../../src/main/terminal/processes.ts';
import type { CoreView } from '../../src/shared/core.ts';
import { type Measure, median, sample } from '../measure.ts';
import { inScratchHome } from '../window/interlock.ts';

const LAUNCHER = join(import.meta.dirname, '../../bin/interlock');
const PANES = 8;
/** More lines than a scrollback holds, each 90 characters long and in two colours. */
const FILL = `seq -f '\x1b[32m%08g\x1b[0m ${'all work and no play '.repeat(4).slice(0, 81)}' 12000; echo filled; exec cat`;
/** The keeper's own start, and any snapshot that was due, are over by then. */
const REST_MS = 1500;

export const measure: Measure = ({ quick }) =>
  inScratchHome(async (home) => {
    const dataDir = join(home, 'data');
    const ask = async <Reply>(path: string, body?: object): Promise<Reply> => {
      for (; ; await sleep(2)) {
        const { url, token } = orElse(() => readAddress(dataDir), { url: '', token: '' });
        const headers = { authorization: `Bearer ${token}`, connection: 'close' };
        const options = { method: body ? 'POST' : 'GET', headers, body: body && JSON.stringify(body) };
        const reply = await fetch(`${url}/v1/${path}`, options).catch(() => null);
        if (reply) return (await reply.json()) as Reply;
      }
    };
    const timeToAnswer = async (begin: () => unknown): Promise<number> => {
      const began = performance.now();
      begin();
      await ask('agents');
      const ms = performance.now() - began;
      await sleep(REST_MS);
      return ms;
    };
    const serve = (): unknown =>
      spawn(LAUNCHER, ['serve', '--data-dir', dataDir], { env: { ...process.env, HOME: home }, stdio: 'ignore' });
    const stop = async (): Promise<void> => {
      const { pid } = await ask<CoreView>('core/stop', {});
      while (isRunning(pid)) await sleep(10);
    };

    const count = quick ? 2 : 7;
    const cold = await sample(count, () => timeToAnswer(serve).finally(stop));
    await timeToAnswer(serve);
    try {
      for (let pane = 0; pane < PANES; pane++) {
        const { id } = await ask<{ id: string }>('agents', { command: ['sh', '-c', FILL] });
        while (!(await ask<{ text: string }>(`agents/${id}/screen`)).text.includes('filled')) await sleep(20);
      }
      await sleep(REST_MS);
      const again = await sample(count, () => timeToAnswer(() => process.kill(readAddress(dataDir).pid, 'SIGKILL')));
      const sizes = readFileSync(`/proc/${(await ask<CoreView>('core')).keeper_pid}/smaps_rollup`, 'utf8');
      return [
        {
          what: `\`kill -9\` to the gateway's next answer, with ${PANES} panes of full scrollback`,
          unit: 'ms',
          ours: median(again),
          baseline: { name: 'a cold `serve` with no panes', value: median(cold) },
          target: { of: 'times', atMost: 2 },
        },
        {
          what: 'Memory of the keeper, proportional set',
          unit: 'MB',
          ours: Number(/^Pss: +(\d+)/m.exec(sizes)?.[1]) / 1024,
          target: { of: 'itself', atMost: 50 },
        },
      ];
    } finally {
      await stop();
    }
  });
