/** What the operating system says about a terminal's processes: from /proc on Linux, from ps elsewhere. */
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { uptime } from 'node:os';
import { orElse } from './or-else.ts';

export const HAS_PROC = process.platform === 'linux';

const START_TIME_FIELD = 19;
const TICKS_PER_SECOND = 100;
/** No agent is ready for a prompt sooner than this. */
const YOUNG_SECONDS = 1;

/**
 * How hard to look at a process. Without /proc, `exact` has to wait for `ps`. `cheap` can be asked for every frame but
 * may be out of date, so no key is written on its word.
 */
export type Accuracy = 'exact' | 'cheap';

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

/** Without /proc, the cheap answer counts a process that has exited until its parent has collected it. */
export function isRunning(pid: number, accuracy: Accuracy): boolean {
  if (accuracy === 'exact' || HAS_PROC) return groupOf(pid) !== null;
  return orElse(() => process.kill(pid, 0), false);
}

/** `pid`, its parent and so on, each with the leader of its session, which an orphan still has. */
export function ancestryOf(pid: number): number[] {
  const [info] = pid > 1 ? living([pid]) : [];
  return info ? [pid, info.session, ...ancestryOf(info.parent)] : [];
}

/** The folder that `pid` works in; null once it has ended, and where there is no /proc. */
export function folderOf(pid: number): string | null {
  return linkOf(pid, 'cwd');
}

/**
 * The process `pid` and its descendants, as far as their standard input is that terminal. A young one is left out, since
 * every helper that an agent starts has that input for a moment. There are none where there is no /proc.
 */
export function readersOf(terminal: string, pid: number | null): number[] {
  if (pid === null || linkOf(pid, 'fd/0') !== terminal) return [];
  const age = uptime() - Number(statOf(pid)[START_TIME_FIELD]) / TICKS_PER_SECOND;
  return [...(age >= YOUNG_SECONDS ? [pid] : []), ...childrenOf(pid).flatMap((child) => readersOf(terminal, child))];
}

function childrenOf(pid: number): number[] {
  const children = orElse(() => readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8'), '');
  return children.split(' ').filter(Boolean).map(Number);
}

function linkOf(pid: number, name: string): string | null {
  return orElse(() => readlinkSync(`/proc/${pid}/${name}`), null);
}

/** Those of `pids` that have not ended, or else every process. */
export function living(pids?: number[]): ProcessInfo[] {
  if (!HAS_PROC) return fromPs(pids);
  return (pids ?? readdirSync('/proc').map(Number).filter(Boolean)).flatMap(fromProc);
}

function fromProc(pid: number): ProcessInfo[] {
  const [state = 'Z', parent, group, session, , foreground] = statOf(pid);
  return state === 'Z' ? [] : [infoOf([pid, parent, group, session, foreground])];
}

/** The fields after the process's name, or none once it has gone. */
function statOf(pid: number): string[] {
  const stat = orElse(() => readFileSync(`/proc/${pid}/stat`, 'utf8'), null);
  // The name is in parentheses, and may hold some itself.
  return stat?.slice(stat.lastIndexOf(')') + 2).split(' ') ?? [];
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

export interface ForegroundSource {
  group(): number | null;
  /** The name of the group's leader, which costs far less to ask for. */
  name(): string;
}

/** Which process group has a terminal's keyboard, without starting `ps` for every frame where there is no /proc. */
export class ForegroundCache {
  readonly #source: ForegroundSource;
  #last: { readonly name: string; readonly group: number | null } | null = null;

  constructor(source: ForegroundSource) {
    this.#source = source;
  }

  /** The cheap answer takes the group to be the same for as long as the name of its leader is. */
  group(accuracy: Accuracy): number | null {
    const name = this.#source.name();
    if (accuracy === 'exact' || this.#last?.name !== name) this.#last = { name, group: this.#source.group() };
    return this.#last.group;
  }
}
