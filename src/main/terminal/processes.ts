/** What the operating system says about a terminal's processes: from /proc on Linux, and from the kernel on macOS. */
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { uptime } from 'node:os';
import { basename } from 'node:path';
import { promisify } from 'node:util';
import { macPids, macProcess, type ProcessInfo } from './kernel.ts';
import { orElse } from './or-else.ts';

export const HAS_PROC = process.platform === 'linux';

const THREADS_FIELD = 17;
const START_TIME_FIELD = 19;
const TICKS_PER_SECOND = 100;
/** No agent is ready for a prompt sooner than this. */
const YOUNG_SECONDS = 1;

/** The process group of `pid`, or null once it has ended. */
export function groupOf(pid: number): number | null {
  return living([pid])[0]?.group ?? null;
}

export function isRunning(pid: number): boolean {
  return groupOf(pid) !== null;
}

/** Linux shows a process as ended with its main thread, but its files and locks are held until the last thread goes. */
export function isGone(pid: number): boolean {
  return !isRunning(pid) && Number(statOf(pid)[THREADS_FIELD] ?? 0) <= 1;
}

/** `pid`, its parent and so on, each with the leader of its session, which an orphan still has. */
export function ancestryOf(pid: number): number[] {
  const [info] = pid > 1 ? living([pid]) : [];
  return info ? [pid, info.session, ...ancestryOf(info.parent)] : [];
}

/** Of these processes, a session's leader, the session and all their descendants. */
export function treeOf(leader: number, all: readonly ProcessInfo[]): Set<number> {
  const tree = new Set(all.filter(({ pid, session }) => pid === leader || session === leader).map(({ pid }) => pid));
  for (const member of tree) for (const { pid, parent } of all) if (parent === member) tree.add(pid);
  return tree;
}

/** The command line of a job of this shell's, with each part of a pipeline. It is empty once the job has ended. */
export async function commandOf(group: number, shell: number): Promise<string> {
  const parts = childrenOf(shell).filter((pid) => group !== shell && groupOf(pid) === group);
  const commands = await Promise.all((parts.length > 0 ? parts : [group]).map(argumentsOf));
  return commands.map(([program = '', ...rest]) => [shortProgram(program), ...rest].join(' ').trim()).join(' | ');
}

async function argumentsOf(pid: number): Promise<string[]> {
  if (HAS_PROC) return orElse(() => readFileSync(`/proc/${pid}/cmdline`, 'utf8'), '').split('\0');
  const listed = await promisify(execFile)('/bin/ps', ['-o', 'args=', '-p', `${pid}`]).catch(() => null);
  return listed?.stdout.split(' ') ?? [];
}

/** A program that sets its own title, as npm does, has its whole command line where its path was. */
function shortProgram(program: string): string {
  return /^\/\S+$/.test(program) ? basename(program) : program;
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

/** Whether `pid` both reads and draws on that terminal. Where there is no /proc, it is taken to. */
export function isOnTerminal(pid: number, terminal: string): boolean {
  return !HAS_PROC || ['fd/0', 'fd/1'].every((name) => linkOf(pid, name) === terminal);
}

/** The processes of a group, with its leader first. */
export function membersOf(group: number): number[] {
  const from = (pid: number): number[] => (groupOf(pid) === group ? [pid, ...childrenOf(pid).flatMap(from)] : []);
  if (HAS_PROC) return from(group);
  const others = living().filter((info) => info.group === group && info.pid !== group);
  return [group, ...others.map(({ pid }) => pid)];
}

/** What the children of `pid` are called. A name is empty where there is no /proc. */
export function childNamesOf(pid: number): string[] {
  const children = living().filter(({ parent }) => parent === pid);
  return children.map((child) => orElse(() => readFileSync(`/proc/${child.pid}/comm`, 'utf8').trim(), ''));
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
  if (!HAS_PROC) return (pids ?? macPids()).flatMap(macProcess);
  return (pids ?? readdirSync('/proc').map(Number).filter(Boolean)).flatMap(fromProc);
}

function fromProc(pid: number): ProcessInfo[] {
  const [state = 'Z', parent, group, session] = statOf(pid);
  return state === 'Z' ? [] : [{ pid, parent: Number(parent), group: Number(group), session: Number(session) }];
}

/** The fields after the process's name, or none once it has gone. */
function statOf(pid: number): string[] {
  const stat = orElse(() => readFileSync(`/proc/${pid}/stat`, 'utf8'), null);
  // The name is in parentheses, and may hold some itself.
  return stat?.slice(stat.lastIndexOf(')') + 2).split(' ') ?? [];
}
