/** Runs the real command line as a process of its own. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { APP_ROOT, type Gateway } from './gateway.ts';
import { INSTALLED } from './installed.ts';

export const CLI = join(APP_ROOT, 'src/cli/index.ts');
/** A long soak goes faster on a build, which INTERLOCK_UNDER_TEST can name. */
export const COMMAND = INSTALLED ? [INSTALLED] : [process.execPath, '--no-warnings', CLI];
export const CLI_ENV = {
  PATH: process.env.PATH,
  // An npm install finds its Electron there.
  XDG_CACHE_HOME: process.env.XDG_CACHE_HOME,
  ELECTRON_RUN_AS_NODE: '1',
  // Compiling the source is most of a start. Node saves its work at a clean exit.
  NODE_COMPILE_CACHE: join(APP_ROOT, 'node_modules/.cache/node'),
};

/** The promise also shows what has been printed so far, and has the process's standard input. */
export function cliOf(
  { dataDir, cwd, home }: Pick<Gateway, 'dataDir' | 'cwd' | 'home'>,
  env = {},
  [program, ...command] = COMMAND,
) {
  return (...args: string[]) => {
    const child = spawn(program, [...command, ...args], {
      cwd,
      env: { ...CLI_ENV, HOME: home, INTERLOCK_DATA_DIR: dataDir, ...env },
    });
    const printed = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream].setEncoding('utf8').on('data', (text) => {
        printed[stream] += text;
      });
    }
    const ended = once(child, 'close').then(([status]) => ({ status, ...printed }));
    const json = async () => JSON.parse((await ended).stdout);
    return Object.assign(ended, { printed, stdin: child.stdin, json });
  };
}
