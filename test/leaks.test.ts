/** Opens and closes panes, and looks at what is left. PANES sets how many. */
import { createHook } from 'node:async_hooks';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, onTestFinished, test } from 'vitest';
import { Topic } from '../src/main/store/news.ts';
import { orElse } from '../src/main/terminal/or-else.ts';
import type { AgentSpec } from '../src/shared/agents.ts';
import { startGateway, until } from './support/gateway.ts';
import { heldBytes, MIB } from './support/memory.ts';
import { program } from './support/program.ts';
import { processesWith } from './support/server.ts';

const PANES = Number(process.env.PANES ?? 50);
/** One pane's emulator alone holds several times this. What does stay is its events, until newer ones push them out. */
const SLACK_PER_PANE = 10 * 1024;

/** The timers that Interlock's own code has set from now on, and that are still to fire. */
function followTimers() {
  const timers = new Map<number, string>();
  const hook = createHook({
    init(id, type) {
      const place = type === 'Timeout' && /\/src\/\S+/.exec(new Error().stack);
      if (place) timers.set(id, place[0]);
    },
    destroy: (id) => timers.delete(id),
  }).enable();
  onTestFinished(() => void hook.disable());
  return () => [...timers.values()];
}

/** What each open descriptor leads to, without the test's own HTTP connections, which come and go. */
function descriptors() {
  const connections = readFileSync('/proc/self/net/tcp', 'utf8')
    .split('\n')
    .map((row) => `socket:[${row.trim().split(/\s+/)[9]}]`);
  const paths = readdirSync('/proc/self/fd').map((fd) => `/proc/self/fd/${fd}`);
  // The one that listed the folder is closed by now, and another thread may close others.
  const targets = paths.flatMap((path) => orElse(() => readlinkSync(path), []));
  return targets.filter((target) => !connections.includes(target)).sort();
}

test.runIf(process.platform === 'linux')('closed panes leave nothing behind', { timeout: PANES * 3000 }, async () => {
  const gateway = await startGateway();
  onTestFinished(gateway.stop);
  const { core, dataDir } = gateway;
  const command = program(gateway.home, 'sleep 1000 & echo up; wait');
  const kinds: AgentSpec[] = [
    { command },
    { command: ['echo', 'up'] },
    { command, profile: 'claude' },
    { command, profile: 'kimi' },
    { command, profile: 'claude', headless: true },
  ];
  const timers = followTimers();
  const database = new DatabaseSync(join(dataDir, 'interlock.db'), { readOnly: true });
  onTestFinished(() => database.close());

  async function useOnce(kind: AgentSpec) {
    const agent = await gateway.launch(kind);
    const reminder = { mode: 'one_off', title: 'Later', prompt: 'hi', start_after_seconds: 1e6 };
    await gateway.call('POST', '/v1/mail/send', { to: agent.id, subject: 'Hello', body: '' });
    await gateway.call('POST', `${agent.base}/reminders`, { reminders: [reminder] });
    await agent.enqueue('hello');
    await agent.shows(kind.headless ? 'hello' : 'up');
    await agent.close();
  }
  const census = () => ({
    processes: processesWith(`INTERLOCK_URL=${gateway.url}`),
    children: readFileSync(`/proc/self/task/${process.pid}/children`, 'utf8'),
    descriptors: descriptors(),
    timers: timers(),
    listeners: process.eventNames().map((name) => process.listenerCount(name)),
    followers: Object.values(core)
      .flatMap((service) => [service, ...Object.values(service)])
      .flatMap((part) => (part instanceof Topic ? part.listenerCount : [])),
    records: database.prepare('SELECT collection, id FROM records').all(),
    folders: readdirSync(join(dataDir, 'run')),
  });
  const NOTHING = { processes: [], children: '', timers: [], records: [], folders: [] };

  await Promise.all(kinds.map(useOnce));
  await expect.poll(census, { timeout: 30_000 }).toMatchObject(NOTHING);
  const [before, bytesBefore] = [census(), heldBytes()];
  for (let opened = 0; opened < PANES; opened += kinds.length) await Promise.all(kinds.map(useOnce));

  await expect.poll(census, { timeout: 30_000 }).toEqual({ ...before, descriptors: expect.any(Array) });
  // One from the first round may still have been closing when they were counted.
  await expect
    .poll(() => descriptors().filter((target) => !before.descriptors.includes(target)), { timeout: 30_000 })
    .toEqual([]);
  await until(() => descriptors().length <= before.descriptors.length);
  // The fixed part is code that has been compiled meanwhile.
  await until(() => heldBytes() - bytesBefore < 4 * MIB + PANES * SLACK_PER_PANE);
  console.log(`${PANES} panes left ${((heldBytes() - bytesBefore) / MIB).toFixed(1)} MiB`);
});
