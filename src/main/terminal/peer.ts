/** Which process is at the other end of a loopback connection. TCP does not say, so the system's tables are searched. */
import { execFile } from 'node:child_process';
import { readdir, readFile, readlink } from 'node:fs/promises';
import { promisify } from 'node:util';
import { HAS_PROC } from './processes.ts';

export interface Ports {
  readonly ours: number;
  readonly theirs: number;
}

/** The last caller is checked first, since a script often calls again and again. */
let lastFound = process.pid;

/** The peer's process id. Null if it belongs to another account, or has already gone. */
export async function peerOf(ports: Ports): Promise<number | null> {
  if (!HAS_PROC) return fromLsof(ports);
  const inode = (await inodeIn('tcp', ports)) ?? (await inodeIn('tcp6', ports));
  if (inode === undefined) return null;
  // Most callers have only just been started.
  const newestFirst = (await readdir('/proc'))
    .map(Number)
    .filter(Boolean)
    .sort((a, b) => b - a);
  for (const pid of [lastFound, ...newestFirst]) {
    if (!(await holds(pid, `socket:[${inode}]`))) continue;
    lastFound = pid;
    return pid;
  }
  return null;
}

/** A row has a number, the local and the remote address with their ports in hexadecimal, and the inode as its tenth field. */
async function inodeIn(table: string, { ours, theirs }: Ports): Promise<string | undefined> {
  const portOf = (address = ''): number => Number.parseInt(address.slice(-4), 16);
  const rows = (await readFile(`/proc/net/${table}`, 'utf8').catch(() => '')).split('\n');
  return rows
    .map((row) => row.trim().split(/\s+/))
    .find((fields) => portOf(fields[1]) === theirs && portOf(fields[2]) === ours && fields[9] !== '0')?.[9];
}

async function holds(pid: number, target: string): Promise<boolean> {
  const descriptors = await readdir(`/proc/${pid}/fd`).catch(() => []);
  const targets = await Promise.all(descriptors.map((fd) => readlink(`/proc/${pid}/fd/${fd}`).catch(() => '')));
  return targets.includes(target);
}

/** lsof lists both ends of the connection, and fails when it finds none. */
async function fromLsof({ theirs }: Ports): Promise<number | null> {
  const found = await promisify(execFile)('/usr/sbin/lsof', ['-nPt', `-iTCP@127.0.0.1:${theirs}`]).catch(() => null);
  const pids = found?.stdout.split('\n').map(Number) ?? [];
  return pids.find((pid) => pid > 0 && pid !== process.pid) ?? null;
}
