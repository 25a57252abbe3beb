/** Starting Interlock's own background processes, from a build or, as the tests do, from the source. */
import { type ChildProcess, type StdioOptions, spawn } from 'node:child_process';
import { closeSync, openSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { orElse } from '../terminal/or-else.ts';

/** The log starts afresh once it is this long. */
const LONGEST_LOG = 1024 * 1024;

const isBuilt = !import.meta.filename.endsWith('.ts');

/** The command line of this version. */
export const CLI = commandFor(isBuilt ? 'cli.js' : '../../cli/index.ts');
export const KEEPER = commandFor(isBuilt ? 'keeper.js' : 'main.ts');

function commandFor(script: string): string[] {
  return [process.execPath, '--no-warnings', join(import.meta.dirname, script)];
}

/** Where a process with no terminal says what went wrong. */
export function logOf(dataDir: string): string {
  return join(dataDir, 'core.log');
}

/** In a session of its own, so that a signal to our whole group spares it. It is given `more` from descriptor 3 on. */
export function startDetached(
  command: readonly string[],
  dataDir: string,
  more: ('pipe' | number)[] = [],
): ChildProcess {
  const [program = '', ...args] = command;
  const path = logOf(dataDir);
  const isLong = orElse(() => statSync(path).size > LONGEST_LOG, false);
  const log = orElse(() => openSync(path, isLong ? 'w' : 'a', 0o600), null);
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
