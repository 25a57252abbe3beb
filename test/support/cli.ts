/** Runs the real command line as a process of its own. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { APP_ROOT, type Gateway } from './gateway.ts';

const CLI = join(APP_ROOT, 'src/cli/index.ts');

/** The promise also shows what has been printed so far, and has the process's standard input. */
export function cliOf({ dataDir, cwd, home }: Pick<Gateway, 'dataDir' | 'cwd' | 'home'>, env = {}) {
  return (...args: string[]) => {
    const child = spawn(process.execPath, ['--no-warnings', CLI, ...args], {
      cwd,
      env: { PATH: process.env.PATH, HOME: home, ELECTRON_RUN_AS_NODE: '1', INTERLOCK_DATA_DIR: dataDir, ...env },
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
