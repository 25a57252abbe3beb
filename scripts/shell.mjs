/** What the project's scripts share: where the checkout is, and how they run programs and report. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants, homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
/** What is downloaded once and shared by all of a user's checkouts and installs. */
export const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'interlock');

/** Runs what follows it on a Linux display and session bus of its own. */
export const OWN_DESKTOP = ['xvfb-run', '-a', '-s', '-screen 0 1920x1200x24', 'dbus-run-session', '--'];

export const QUIET_NPM = ['--loglevel=error', '--no-audit', '--no-fund'];

const FORWARDED_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

export function inRoot(...parts) {
  return join(ROOT, ...parts);
}

export function say(message) {
  console.error(`\u203a ${message}`);
}

/** Runs a program in the checkout, on this terminal, and gives its exit status. Signals to us go to it. */
export async function run(program, args, env = {}, stdio = 'inherit') {
  const child = spawn(program, args, { cwd: ROOT, stdio, env: { ...process.env, ...env } });
  const forward = (signal) => child.kill(signal);
  for (const signal of FORWARDED_SIGNALS) process.on(signal, forward);
  try {
    const [status, signal] = await once(child, 'exit');
    return status ?? 128 + constants.signals[signal];
  } catch (cause) {
    throw new Error(`Cannot run ${program}: ${cause.message}`);
  } finally {
    for (const signal of FORWARDED_SIGNALS) process.off(signal, forward);
  }
}

/** Runs a step on the way to something else, which keeps standard input and output for itself. */
export async function mustRun(program, args, env) {
  const status = await run(program, args, env, ['ignore', process.stderr, process.stderr]);
  if (status !== 0) throw new Error(`\`${[program, ...args].join(' ')}\` ended with status ${status}.`);
}

/** Runs a script's body, which gives the exit status. A failure prints its message alone. */
export async function main(body) {
  try {
    process.exitCode = await body(process.argv.slice(2));
  } catch (error) {
    console.error(error.message);
    process.exitCode = 1;
  }
}
