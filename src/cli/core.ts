/** Ending Interlock, and giving its panes to a fresh core. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { readAddress } from '../main/gateway/address.ts';
import { CLI } from '../main/keeper/commands.ts';
import { defaultDataDir } from '../main/store/data-dir.ts';
import { orElse } from '../main/terminal/or-else.ts';
import { NotRunning } from './client.ts';
import { connect } from './connect.ts';
import { Failure } from './failure.ts';
import { type CommonOptions, gatewayCommand } from './options.ts';
import { print } from './output.ts';

/** Nothing tells a process that a stranger has exited, or has taken over. */
const LOOK_EVERY_MS = 20;

export function coreCommands(): Command[] {
  return [
    gatewayCommand(
      'restart',
      'restart Interlock on this version, as after an upgrade; every pane keeps running',
    ).action(restart),
    gatewayCommand('stop', 'end every pane, and every process of Interlock').action(stop),
  ];
}

async function restart(options: CommonOptions): Promise<void> {
  if (options.host) return (await import('./ssh.ts')).runCommandThere(options.host, 'restart', options);
  const client = connect({ dataDir: folderOf(options) });
  const before = await client.call('core.get', {});
  const { pid } = await client.call('core.restart', { cli: CLI });
  for (; ; await sleep(LOOK_EVERY_MS)) {
    const core = await client.call('core.get', {});
    if (core.pid !== before.pid)
      return print(options, core, `Restarted on ${core.version}. Panes that kept running: ${core.panes}.`);
    if (core.failed_successor?.pid !== pid) continue;
    throw new Failure(
      'error',
      `The new version did not start, so the old one carries on. ${core.failed_successor.detail}`,
    );
  }
}

async function stop(options: CommonOptions): Promise<void> {
  if (options.host) return (await import('./ssh.ts')).runCommandThere(options.host, 'stop', options);
  const dataDir = folderOf(options);
  const [{ askKeeper, KeeperIsBusy }, { isGone, isRunning }] = await Promise.all([
    import('../main/keeper/socket.ts'),
    import('../main/terminal/processes.ts'),
  ]);
  const stopCore = async (): Promise<number[]> => {
    const { pid, keeper_pid } = await connect({ dataDir }).call('core.stop', {});
    return [pid, keeper_pid ?? pid];
  };
  // Between two cores, and once it has given up starting them, the keeper alone has the panes.
  const stopKeeper = async (): Promise<number[]> => [(await askKeeper(dataDir, 'stop'))?.done.pid ?? []].flat();
  const hasCore = orElse(() => isRunning(readAddress(dataDir).pid), false);
  const pids = hasCore
    ? await stopCore().catch((error) => (error instanceof NotRunning ? stopKeeper() : Promise.reject(error)))
    : await stopKeeper().catch((error) => (error instanceof KeeperIsBusy ? stopCore() : Promise.reject(error)));
  while (!pids.every(isGone)) await sleep(LOOK_EVERY_MS);
  const was_running = pids.length > 0;
  print(options, { status: 'ok', was_running }, was_running ? 'Interlock has stopped.' : 'Interlock was not running.');
}

/** These are the operator's commands even in a shell pane. The gateway still knows an agent by its process. */
function folderOf({ dataDir }: CommonOptions): string {
  const { INTERLOCK_URL: paneUrl } = process.env;
  if (dataDir !== undefined) return dataDir;
  if (!paneUrl || orElse(() => readAddress(defaultDataDir()).url, null) === paneUrl) return defaultDataDir();
  throw new Failure('usage', 'This Interlock was started with --data-dir. Pass the same --data-dir here.');
}
