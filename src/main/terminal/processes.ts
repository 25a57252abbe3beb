/** What the operating system says about a terminal's processes: from /proc on Linux, from ps elsewhere. */
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** Time for an agent to save its conversation after the hang-up. */
const GRACE_MS = 2000;
/** Only a parent is told when a process ends, so the others are looked at this often. */
const LOOK_EVERY_MS = 20;

interface ProcessInfo {
  readonly pid: number;
  readonly parent: number;
  readonly group: number;
  readonly session: number;
  readonly foreground: number;
}

/** The process group in the foreground of the terminal that `pid` runs on. */
export function foregroundGroup(pid: number): number | null {
  return living([pid])[0]?.foreground ?? null;
}

/** The process group of `pid`, or null once it has ended. */
export function groupOf(pid: number): number | null {
  return living([pid])[0]?.group ?? null;
}

/** The folder that `pid` works in; null once it has ended, and where there is no /proc. */
export function folderOf(pid: number): string | null {
  try {
    return readlinkSync(`/proc/${pid}/cwd`);
  } catch {
    return null;
  }
}

/** Hangs up on a session leader, its session and all their descendants, and kills what outstays the grace. */
export async function endProcessTree(leader: number, { leaderExited }: { leaderExited: boolean }): Promise<void> {
  const all = living();
  // The id of a leader that has exited is free for a stranger once its session is empty.
  if (leaderExited && all.some(({ pid }) => pid === leader)) return;

  const tree = new Set(all.filter(({ pid, session }) => pid === leader || session === leader).map(({ pid }) => pid));
  for (const member of tree) for (const { pid, parent } of all) if (parent === member) tree.add(pid);

  let left = [...tree];
  signal(left, 'SIGHUP');
  signal(left, 'SIGCONT');
  for (let waited = 0; left.length > 0 && waited < GRACE_MS; waited += LOOK_EVERY_MS) {
    await sleep(LOOK_EVERY_MS);
    left = living(left).map(({ pid }) => pid);
  }
  signal(left, 'SIGKILL');
}

function signal(pids: number[], name: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      process.kill(pid, name);
    } catch {
      // It ended by itself, or belongs to another user.
    }
  }
}

function living(pids?: number[]): ProcessInfo[] {
  if (process.platform !== 'linux') return fromPs(pids);
  return (pids ?? readdirSync('/proc').map(Number).filter(Boolean)).flatMap(fromProc);
}

function fromProc(pid: number): ProcessInfo[] {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    // The name before the fields is in parentheses, and may hold some itself.
    const [state, parent, group, session, , foreground] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return state === 'Z' ? [] : [infoOf([pid, parent, group, session, foreground])];
  } catch {
    return [];
  }
}

function fromPs(pids?: number[]): ProcessInfo[] {
  const which = pids ? ['-p', pids.join()] : ['-A'];
  const { stdout } = spawnSync('ps', [...which, '-o', 'state=,pid=,ppid=,pgid=,sess=,tpgid='], { encoding: 'utf8' });
  return stdout
    .split('\n')
    .map((row) => row.trim().split(/\s+/))
    .filter(([state]) => state && !state.startsWith('Z'))
    .map((fields) => infoOf(fields.slice(1)));
}

function infoOf(fields: unknown[]): ProcessInfo {
  const [pid = 0, parent = 0, group = 0, session = 0, foreground = 0] = fields.map(Number);
  return { pid, parent, group, session, foreground };
}
