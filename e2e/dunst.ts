/** A real notification daemon, on the session bus that the worker has to itself. */
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect } from '@playwright/test';

const CONFIG =
  '[global]\nmarkup = full\nstack_duplicates = false\nfont = DejaVu Sans 9\n[urgency_normal]\ntimeout = 0\n';

const dunstctl = (...args: string[]) => execFileSync('dunstctl', args, { encoding: 'utf8' });

/** Asks the bus, since a call to dunst itself would make the bus start another. */
function isListening() {
  const bus = ['--session', '--print-reply', '--dest=org.freedesktop.DBus', '/org/freedesktop/DBus'];
  const query = ['org.freedesktop.DBus.NameHasOwner', 'string:org.freedesktop.Notifications'];
  return execFileSync('dbus-send', [...bus, ...query], { encoding: 'utf8' }).includes('true');
}

export async function startDunst() {
  const daemon = spawn('dunst', ['-config', '-'], { stdio: ['pipe', 'ignore', 'ignore'] });
  daemon.stdin.end(CONFIG);
  await expect.poll(isListening).toBe(true);
  const displayed = () => Number(dunstctl('count', 'displayed'));
  /** Waits for so many notifications and dismisses them, since dunst gives out the text only of those in its history. */
  const takeAll = async (count: number): Promise<{ title: string; body: string }[]> => {
    await expect.poll(displayed).toBe(count);
    dunstctl('close-all');
    const history: Record<string, { data: string }>[] = JSON.parse(dunstctl('history')).data[0];
    return history.slice(0, count).map(({ summary, body }) => ({ title: summary.data, body: body.data }));
  };

  return {
    displayed,
    clickNewest: () => dunstctl('action', '0'),
    dismissAll: () => dunstctl('close-all'),
    takeAll,
    take: async () => (await takeAll(1))[0],
    async stop() {
      daemon.kill();
      await once(daemon, 'exit');
    },
  };
}

export type Dunst = Awaited<ReturnType<typeof startDunst>>;
