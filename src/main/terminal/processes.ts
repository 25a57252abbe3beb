/** What the operating system says about a terminal's processes: from /proc on Linux, from ps elsewhere. */
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** How long each signal gets to work before the next, harsher one. */
const GRACE_MS = 1500;
/** Only a parent is told when a process ends, so the others are looked at this often. */
const LOOK_EVERY_MS = 20;

export const HAS_PROC = process.platform === 'linux';

/** An exact look may have to wait for `ps`. A glance is cheap enough for every frame, but no key is written on it. */
export type Look = 'exact' | 'glance';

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

/** Without /proc, a glance counts a process until its parent has collected it. */
export function isRunning(pid: number, look: Look): boolean {
  if (look === 'exact' || HAS_PROC) return groupOf(pid) !== null;
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** The folder that `pid` works in; null once it has ended, and where there is no /proc. */
export function folderOf(pid: number): string | null {
  try {
    return readlinkSync(`/proc/${pid}/cwd`);
  } catch {
    return null;
  }
}

/**
 * Ends a session leader, its session and all their descendants. SIGTERM comes first, since an agent may take a hang-up
 * as an emergency and leave its last turn unsaved. A shell ignores that, so it is not waited for until the hang-up.
 */
export async function endProcessTree(
  leader: number,
  { exited, isShell }: { exited: boolean; isShell: boolean },
): Promise<void> {
  const all = living();
  // The id of a leader that has exited is free for a stranger once its session is empty.
  if (exited && all.some(({ pid }) => pid === leader)) return;

  const tree = new Set(all.filter(({ pid, session }) => pid === leader || session === leader).map(({ pid }) => pid));
  for (const member of tree) for (const { pid, parent } of all) if (parent === member) tree.add(pid);

  await ask(
    [...tree].filter((pid) => !isShell || pid !== leader),
    'SIGTERM',
  );
  await ask([...tree], 'SIGHUP');
  signal(stillLiving([...tree]), 'SIGKILL');
}

/** Sends a signal, waking those who are stopped, and waits until they have ended or the grace is over. */
async function ask(pids: number[], name: NodeJS.Signals): Promise<void> {
  let left = stillLiving(pids);
  signal(left, name);
  signal(left, 'SIGCONT');
  for (let waited = 0; left.length > 0 && waited < GRACE_MS; waited += LOOK_EVERY_MS) {
    await sleep(LOOK_EVERY_MS);
    left = stillLiving(left);
  }
}

function stillLiving(pids: number[]): number[] {
  return living(pids).map(({ pid }) => pid);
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
  if (!HAS_PROC) return fromPs(pids);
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
