/** A real `interlock serve` with its keeper, followed from one core to the next. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isGone, isRunning } from '../../src/main/terminal/processes.ts';
import { CoreView } from '../../src/shared/core.ts';
import { COMMAND, cliOf } from './cli.ts';
import { APP_ROOT, gatewayAt, until } from './gateway.ts';
import { scratchHome, serve, stopBackground } from './server.ts';

export const CHANGES = ['kill -9', 'restart'] as const;

export type Kept = Awaited<ReturnType<typeof startKept>>;

export async function startKept(home = scratchHome(), command = COMMAND) {
  const first = await serve(home, [], command);
  const gateway = gatewayAt(home);
  const cli = cliOf(gateway, {}, command);

  /** The present core, once it has a keeper. A request that a dying core had accepted is cut off. */
  const core = () =>
    until(async () => {
      const { body } = await gateway.call('GET', '/v1/core').catch(() => ({ body: {} }));
      return body.keeper_pid && isRunning(body.keeper_pid) && CoreView.strict().parse(body);
    }, 60_000);

  async function changeCore(how: (typeof CHANGES)[number]) {
    const { pid } = await core();
    if (how === 'kill -9') process.kill(pid, 'SIGKILL');
    const { status, stderr } = how === 'restart' ? await cli('restart') : { status: 0, stderr: '' };
    if (status !== 0) throw new Error(stderr);
    await until(() => isGone(pid));
    return core();
  }

  const views = async () => (await gateway.call('GET', '/v1/agents')).body.agents;
  const stop = () => stopBackground(gateway.dataDir);
  return { ...gateway, stop, first, cli, core, changeCore, views };
}

/** The practice agent, with its own record of what it was given and what it did. */
export function witnessed(home: string) {
  const file = join(home, 'witnessed');
  const hooks = () =>
    (existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : []).map((line) => JSON.parse(line));
  return {
    spec: {
      profile: 'practice',
      command: [
        process.execPath,
        '--no-warnings',
        '--import',
        join(import.meta.dirname, 'witness.mjs'),
        join(APP_ROOT, 'src/practice/index.ts'),
      ],
      env: { WITNESS: file },
    },
    heard: (): string[] => hooks().flatMap(({ event, text }) => (event === 'prompt' ? [text] : [])),
    commandsRun: () => hooks().filter(({ message }) => message?.includes('would have run')).length,
  };
}
