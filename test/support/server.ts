/** Runs `interlock serve` as a process of its own, which a test can kill or starve. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { orElse } from '../../src/main/terminal/or-else.ts';
import { isGone } from '../../src/main/terminal/processes.ts';
import { CLI_ENV, COMMAND, cliOf } from './cli.ts';
import { until } from './gateway.ts';

export type Server = Awaited<ReturnType<typeof serve>>;

export function scratchHome() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'interlock-serve-')));
  onTestFinished(() => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));
  return home;
}

/** An agent that writes down the prompts it takes. */
export function scribe(home: string) {
  return {
    profile: 'practice',
    command: [join(import.meta.dirname, 'scribe.sh')],
    env: { TAKEN: join(home, 'taken') },
  };
}

export function takenIn(home: string) {
  const file = join(home, 'taken');
  return existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : [];
}

/** Rejects with the exit status and standard error if it does not come to listen. `prefix` is a command to run it under. */
export async function serve(home: string, prefix: string[] = [], command = COMMAND) {
  const dataDir = join(home, 'data');
  const [program, ...args] = [...prefix, ...command];
  const child = spawn(program, [...args, 'serve', '--data-dir', dataDir], {
    env: { ...CLI_ENV, HOME: home },
  });
  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (text) => {
    stderr += text;
  });
  const closed = once(child, 'close');
  const kill = async (signal: NodeJS.Signals) => {
    child.kill(signal);
    return (await closed)[0];
  };
  onTestFinished(async () => {
    await kill('SIGTERM');
    await stopBackground(dataDir);
  });
  await Promise.race([
    once(child.stdout, 'data'),
    closed.then(([status]) => Promise.reject(new Error(`${status}: ${stderr}`))),
  ]);
  const { url, token, pid } = JSON.parse(readFileSync(join(dataDir, 'gateway.json'), 'utf8'));

  async function call(method: string, path: string, body?: object) {
    const headers = { authorization: `Bearer ${token}` };
    const response = await fetch(url + path, { method, headers, body: body && JSON.stringify(body) });
    return { status: response.status, body: await response.json() };
  }
  return {
    pid,
    url,
    call,
    kill,
    exited: closed.then(([status]) => status),
    /** Kills the core, the keeper and the panes at once, as a reboot does. */
    async cutPower() {
      const { pid, keeper_pid } = await until(async () => {
        const core = (await call('GET', '/v1/core')).body;
        return core.keeper_pid && core;
      });
      for (const signal of ['SIGSTOP', 'SIGKILL']) for (const each of [pid, keeper_pid]) process.kill(each, signal);
      const inPanes = () => processesWith(`INTERLOCK_URL=${url}`).map(Number);
      await until(() => {
        for (const each of inPanes()) orElse(() => process.kill(each, 'SIGKILL'), null);
        return isGone(pid) && isGone(keeper_pid) && inPanes().length === 0;
      });
    },
    stderr: () => stderr,
    get: async (path: string) => (await call('GET', path)).body,
    enqueue: (agent: string, prompt: string) =>
      call('POST', `/v1/agents/${agent}/requests`, { kind: 'submit_prompt', payload: { prompt } }),
  };
}

/** Ends what a test has left running in the background. */
export async function stopBackground(dataDir: string) {
  if (existsSync(join(dataDir, 'keeper.sock'))) await cliOf({ dataDir, cwd: '/', home: '/' })('stop');
}

/** The living processes that have this `NAME=value` in their environment. */
export function processesWith(variable: string) {
  return readdirSync('/proc').filter((pid) => {
    try {
      return Number(pid) > 0 && readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0').includes(variable);
    } catch {
      return false;
    }
  });
}
