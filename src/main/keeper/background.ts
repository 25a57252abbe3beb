/** Starting a process of Interlock's that is to outlive this one. */

import { type ChildProcess, type StdioOptions, spawn } from 'node:child_process';
import { closeSync, openSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { closeOnExec } from '../terminal/kernel.ts';
import { orElse } from '../terminal/or-else.ts';

/** The log starts afresh once it is this long. */
const LONGEST_LOG = 1024 * 1024;

/** Where a process with no terminal says what went wrong. */
export function logOf(dataDir: string): string {
  return join(dataDir, 'core.log');
}

/** What has been written to a log from this byte on. */
export function readLog(log: string, from: number): string {
  return stripVTControlCharacters(orElse(() => readFileSync(log).subarray(from).toString(), ''));
}

/** The one line that says why a process failed, of what it wrote to a log from this byte on. */
export function causeIn(log: string, from: number): string {
  const [, cause = 'It did not say why.'] = /^(?:interlock: |(?=\w*Error\b))(.{1,300})/m.exec(readLog(log, from)) ?? [];
  return `${cause} (More is in ${log}.)`;
}

export function lengthOf(log: string): number {
  return orElse(() => statSync(log).size, 0);
}

/** In a session of its own, so that a signal to our whole group spares it. It is given `more` from descriptor 3 on. */
export function startDetached(
  command: readonly string[],
  dataDir: string,
  more: ('pipe' | number)[] = [],
): ChildProcess {
  const [program = '', ...args] = command;
  const path = logOf(dataDir);
  const isLong = lengthOf(path) > LONGEST_LOG;
  const log = orElse(() => openSync(path, isLong ? 'w' : 'a', 0o600), null);
  // Chromium leaves its own to be inherited, and its helpers would then outlive it.
  for (const name of readdirSync('/dev/fd')) if (Number(name) > 2) closeOnExec(Number(name));
  try {
    const stdio: StdioOptions = ['ignore', 'ignore', log ?? 'ignore', ...more];
    const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
    const child = spawn(program, args, { cwd: '/', env, stdio, detached: true });
    child.unref();
    return child;
  } finally {
    if (log !== null) closeSync(log);
  }
}
