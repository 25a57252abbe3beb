/** The arguments and the environment that a process was started with. */
import { readFileSync } from 'node:fs';
import { libc } from './kernel.ts';
import { orElse } from './or-else.ts';
import { HAS_PROC } from './processes.ts';

const sysctl = HAS_PROC
  ? null
  : libc.func('int sysctl(void *name, unsigned int words, void *found, void *size, void *given, size_t bytes)');
/** macOS's `CTL_KERN` and `KERN_PROCARGS2`, and the most that it lets a process be started with. */
const MAC_QUERY = { name: [1, 49], bytes: 1024 * 1024 };

export interface ProcessStart {
  readonly command: string[];
  readonly env: Record<string, string>;
}

/** Both are empty once it has ended. A program that sets its title has overwritten its command with that. */
export function startOf(pid: number): ProcessStart {
  const [command, variables] = sysctl ? fromMac(pid) : [fromProc(pid, 'cmdline'), fromProc(pid, 'environ')];
  const entries = variables.filter((entry) => entry.includes('=')).map((entry) => entry.split(/=(.*)/s, 2));
  return { command, env: Object.fromEntries(entries) };
}

/** The command alone. On Linux this leaves the environment, and any key in it, unread. */
export function startCommandOf(pid: number): string[] {
  return sysctl ? fromMac(pid)[0] : fromProc(pid, 'cmdline');
}

function fromProc(pid: number, file: string): string[] {
  return orElse(() => readFileSync(`/proc/${pid}/${file}`, 'utf8').replace(/\0$/, '').split('\0'), []);
}

/** The reply has the number of arguments, the program's path, padding, the arguments and then the variables. */
function fromMac(pid: number): [string[], string[]] {
  const [found, size] = [Buffer.allocUnsafe(MAC_QUERY.bytes), BigUint64Array.of(BigInt(MAC_QUERY.bytes))];
  const name = Int32Array.of(...MAC_QUERY.name, pid);
  if (sysctl?.(name, name.length, found, size, null, 0) !== 0) return [[], []];
  const words = found
    .toString('utf8', 4, Number(size[0]))
    .replace(/^[^\0]*\0+/, '')
    .split('\0');
  const count = found.readInt32LE(0);
  return [words.slice(0, count), words.slice(count)];
}
