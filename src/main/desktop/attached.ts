/** A window on the core of an `interlock serve`. That process keeps the panes, so the window can come and go freely. */
import { app } from 'electron';
import { Refusal } from '../../shared/refusal.ts';
import { RELEASE } from '../../shared/release.ts';
import { relay } from '../api/relay.ts';
import { dial } from '../gateway/dial.ts';
import { Link } from '../remote/link.ts';
import type { Desktop } from './desktop.ts';

/** Resolves with true once the window is done with that core, and at once with false if no core answers. */
export async function showServed(desktop: Desktop, dataDir: string): Promise<boolean> {
  const socket = await dial(dataDir, 'window');
  if (typeof socket === 'string') return false;
  const link = new Link({ peer: '`interlock serve`', input: socket, output: socket, beats: false });
  const hello = await link.hello;
  if (!hello) return false;
  if (hello.build !== RELEASE.build) {
    link.close();
    const advice = 'Run `interlock restart`, which keeps its panes, and then open the app again.';
    throw new Refusal('conflict', `Another release of Interlock (${hello.version}) is serving ${dataDir}. ${advice}`);
  }

  const quit = Promise.withResolvers<'quit'>();
  const leave = async (): Promise<void> => quit.resolve('quit');
  const restart = async (): Promise<void> => link.close();
  const letGo = desktop.open({ service: relay(link.connection), ownPanes: () => [] }, { stop: leave, leave, restart });
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, leave);
  const ending = await Promise.race([quit.promise, link.ended]);
  letGo();
  link.close();
  // The panes have gone to a background core, perhaps of a newer version. A fresh app takes them from it.
  if (ending === 'broke') app.relaunch();
  return true;
}
