/** The window with other machines, through the real ssh and sshd: key to echo beside plain ssh, and ten hosts at once. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { type FarMachine, startFarMachine } from '../../test/support/sshd.ts';
import { writeFloodFile } from '../core/flood-file.ts';
import { type Measure, median, percentile, type Row, sample } from '../measure.ts';
import { GAP_MS, timeEchoes } from './echo.ts';
import { ENDLESS_FLOOD, INTERLOCK, inScratchHome, openShell, whileRunning } from './interlock.ts';
import type { Running } from './running.ts';

/** A home connection to a server on the same continent, and to one across an ocean. */
const LINKS = [50, 200];
const BYTES_PER_MS = 2500;
const MANY = { hosts: 10, panes: 20 };

export const measureEcho: Measure = ({ quick }) =>
  withHosts(['box'], async (app, [far]) => {
    if (!far) return [];
    const count = quick ? 20 : 100;
    writeFloodFile(far.home, 8);
    const [flooding, typing] = [await openShell(app, far.home, 'flooding'), await openShell(app, far.home, 'typing')];
    const rows: Row[] = [];
    for (const delayMs of LINKS) {
      Object.assign(far.link, { delayMs, bytesPerMs: BYTES_PER_MS });
      const plain = await timePlainSsh(far, count);
      const quiet = await timeEchoes(app, typing, count);
      await flooding.type(`${ENDLESS_FLOOD}\r`);
      const flooded = await timeEchoes(app, typing, count);
      await flooding.type('\x03');
      for (const [when, times] of Object.entries({ 'in quiet': quiet, 'beside a visible flood': flooded })) {
        rows.push({
          what: `Key to echo on a host ${delayMs} ms away, median, ${when}`,
          note: `p95 ${Math.round(percentile(times, 95))} ms`,
          unit: 'ms',
          ours: median(times),
          baseline: { name: 'plain ssh', value: median(plain) },
          target: { of: 'times', atMost: 1.5 },
        });
      }
    }
    return rows;
  });

export const measureMany: Measure = ({ quick }) =>
  withHosts(
    Array.from({ length: MANY.hosts }, (_, index) => `box${index}`),
    async (app, machines) => {
      const [first] = machines;
      if (!first) return [];
      const typing = await openShell(app, first.home, 'typing');
      const take = async (): Promise<number[]> => [
        percentile(await timeEchoes(app, typing, quick ? 20 : 100), 95),
        await timePalette(app),
      ];
      const [fewEcho = 0, fewPalette = 0] = await take();
      for (const far of machines) await sample(MANY.panes, () => startShell(far));
      await app.page
        .locator('.pane-row')
        .nth(MANY.hosts * MANY.panes)
        .waitFor({ state: 'attached' });
      const [echo = 0, palette = 0] = await take();
      const among = `with ${MANY.panes} shells on each of ${MANY.hosts} hosts`;
      return [
        { what: `Key to echo, p95, ${among}`, unit: 'ms', ours: echo, baseline: { name: 'one each', value: fewEcho } },
        {
          what: `Opening the palette, ${among}`,
          unit: 'ms',
          ours: palette,
          baseline: { name: 'one each', value: fewPalette },
        },
      ];
    },
  );

/** Connects a window to so many machines, and leaves it in the first one's workspace. */
async function withHosts(
  names: string[],
  work: (app: Running, machines: FarMachine[]) => Promise<Row[]>,
): Promise<Row[]> {
  const command = [join(INTERLOCK, 'bin/interlock')];
  const machines = await sample(names.length, (index) =>
    startFarMachine({ command, names: names.slice(index, index + 1) }),
  );
  try {
    return await inScratchHome((home) => {
      writeFileSync(join(home, 'ssh_config'), machines.map(({ config }) => readFileSync(config, 'utf8')).join(''));
      process.env.INTERLOCK_SSH = `ssh -F ${join(home, 'ssh_config')}`;
      return whileRunning(INTERLOCK, home, async (app) => {
        for (const name of names.toReversed()) await connect(app, name);
        return work(app, machines);
      });
    });
  } finally {
    for (const far of machines) await far.stop();
  }
}

async function connect({ page }: Running, name: string): Promise<void> {
  await page.getByRole('button', { name: 'Commands' }).click();
  await page.getByRole('option', { name: 'Connect to a host' }).first().click();
  await page.getByRole('option', { name: `${name} From your SSH config` }).click();
  await page.locator('.toolbar').getByTitle(`On ${name}`).waitFor();
}

async function startShell({ home, dataDir }: FarMachine): Promise<void> {
  const { url, token } = JSON.parse(readFileSync(join(dataDir, 'gateway.json'), 'utf8'));
  const [headers, body] = [{ authorization: `Bearer ${token}` }, JSON.stringify({ profile: 'shell', cwd: home })];
  await (await fetch(`${url}/v1/agents`, { method: 'POST', headers, body })).text();
}

async function timePalette({ page }: Running): Promise<number> {
  const times = await sample(5, async () => {
    const start = performance.now();
    await page.keyboard.press('Control+Shift+P');
    await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
    const time = performance.now() - start;
    await page.keyboard.press('Escape');
    return time;
  });
  return median(times);
}

/** From a write to ssh until its echo is read, with no terminal to draw it. */
async function timePlainSsh({ config }: FarMachine, count: number): Promise<number[]> {
  const ssh = spawn('ssh', ['-F', config, '-tt', 'box', 'echo ready; cat'], { stdio: ['pipe', 'pipe', 'ignore'] });
  await once(ssh.stdout, 'data');
  const echoes: number[] = [];
  ssh.stdout.on('data', (bytes: Buffer) =>
    echoes.push(...(bytes.toString().match(/=/g) ?? []).map(() => performance.now())),
  );
  const presses = await sample(count, async () => {
    await setTimeout(GAP_MS.least + Math.random() * GAP_MS.spread);
    ssh.stdin.write('=');
    return performance.now();
  });
  while (echoes.length < count) await once(ssh.stdout, 'data');
  ssh.kill();
  return presses.map((time, index) => (echoes[index] ?? Number.NaN) - time);
}
