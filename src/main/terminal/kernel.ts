/** Calls to the kernel that Node does not have. Each takes microseconds, and only `waitFor` waits. */
import { randomUUID } from 'node:crypto';
import { openSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import koffi from 'koffi';

export const libc = koffi.load(null);
const poll = libc.func('int poll(void *descriptors, unsigned long count, int timeout)');
const tcgetattr = libc.func('int tcgetattr(int descriptor, void *settings)');
const ioctl = libc.func('int ioctl(int descriptor, unsigned long request)');
const tcgetpgrp = libc.func('int tcgetpgrp(int descriptor)');
const recv = libc.func('intptr_t recv(int socket, void *bytes, size_t count, int flags)');
const dup = libc.func('int dup(int descriptor)');
const exit = libc.func('void _exit(int status)');
const getsid = libc.func('int getsid(int pid)');
const mac = process.platform === 'darwin' && {
  pidInfo: libc.func('int proc_pidinfo(int pid, int flavor, uint64_t argument, void *info, int bytes)'),
  listPids: libc.func('int proc_listallpids(void *pids, int bytes)'),
};
const memoryFile = process.platform === 'linux' && libc.func('int memfd_create(const char *name, unsigned int flags)');

const FIOCLEX = process.platform === 'darwin' ? 0x20006601 : 0x5451;
const MSG_PEEK = 2;
const MFD_CLOEXEC = 1;
const POLL_EVENTS = { input: 1, room: 4 };
/** A `struct pollfd` is the descriptor, the events asked about, and the events found. */
const POLLFD = { bytes: 8, asked: 4, found: 6 };
/** Where a `struct termios` has its local modes, and which of them is ICANON. */
const LINE_MODE = process.platform === 'darwin' ? { offset: 24, bit: 0x100 } : { offset: 12, bit: 0x2 };
const TERMIOS_BYTES = 128;
/** macOS's `PROC_PIDT_SHORTBSDINFO`, and where its `struct proc_bsdshortinfo` has the parent and the group. */
const SHORT_INFO = { flavor: 13, bytes: 64, parent: 4, group: 8 };
/** macOS gives no process a higher id. */
const MOST_PIDS = 100_000;

export interface ProcessInfo {
  readonly pid: number;
  readonly parent: number;
  readonly group: number;
  readonly session: number;
}

/** Whether any of these descriptors has something to read, or a connection to accept. */
export function hasInput(descriptors: readonly number[]): boolean {
  const list = pollList(descriptors, POLL_EVENTS.input);
  // A call that a signal cut short has shown nothing.
  if (poll(list, descriptors.length, 0) < 0) return true;
  return descriptors.some((_, index) => list.readInt16LE(index * POLLFD.bytes + POLLFD.found) & POLL_EVENTS.input);
}

/** Stops this thread until a descriptor has input or room, or something else happens to it. False once the time is up. */
export function waitFor(descriptor: number, event: keyof typeof POLL_EVENTS, ms: number): boolean {
  return poll(pollList([descriptor], POLL_EVENTS[event]), 1, ms === Infinity ? -1 : ms) !== 0;
}

function pollList(descriptors: readonly number[], events: number): Buffer {
  const list = Buffer.alloc(descriptors.length * POLLFD.bytes);
  for (const [index, descriptor] of descriptors.entries()) {
    list.writeInt32LE(descriptor, index * POLLFD.bytes);
    list.writeInt16LE(events, index * POLLFD.bytes + POLLFD.asked);
  }
  return list;
}

/** The descriptor behind one of Node's sockets or servers, which Node keeps to itself. -1 once that has closed. */
export function descriptorOf(socket: object): number {
  return (socket as { _handle?: { fd: number } | null })._handle?.fd ?? -1;
}

/** Whether the other end of one of Node's sockets has closed, though Node may not have read that yet. */
export function hasHungUp(socket: object): boolean {
  const descriptor = descriptorOf(socket);
  return descriptor < 0 || (hasInput([descriptor]) && recv(descriptor, Buffer.alloc(1), 1, MSG_PEEK) <= 0);
}

/** An empty file with no name, which is gone once nobody has it open. On Linux it is in memory. */
export function namelessFile(): number {
  const inMemory: number = memoryFile ? memoryFile('interlock', MFD_CLOEXEC) : -1;
  if (inMemory >= 0) return inMemory;
  const path = join(tmpdir(), `interlock-${randomUUID()}`);
  const descriptor = openSync(path, 'wx+', 0o600);
  rmSync(path);
  return descriptor;
}

/** Whether the terminal hands over whole lines, as for a script's `read`. An agent takes its keys one by one. */
export function isInLineMode(terminal: number): boolean {
  const settings = Buffer.alloc(TERMIOS_BYTES);
  return tcgetattr(terminal, settings) === 0 && (settings.readUInt32LE(LINE_MODE.offset) & LINE_MODE.bit) !== 0;
}

/** Keeps the descriptor from every program that we start from now on. */
export function closeOnExec(descriptor: number): void {
  ioctl(descriptor, FIOCLEX);
}

/** A second descriptor for the same file, which stays open when the first is closed. */
export function duplicate(descriptor: number): number {
  const copy: number = dup(descriptor);
  closeOnExec(copy);
  return copy;
}

/** Ends this process with no clearing up. Node's own would wait for node-pty, which waits for its programs to exit. */
export function exitNow(status: number): never {
  return exit(status) as never;
}

/** The process group that a terminal's keyboard goes to; null once its session is over. */
export function foregroundGroup(terminal: number): number | null {
  const group: number = tcgetpgrp(terminal);
  return group > 0 ? group : null;
}

/** On macOS, the process with this id, or none if it has ended. */
export function macProcess(pid: number): ProcessInfo[] {
  const info = Buffer.alloc(SHORT_INFO.bytes);
  if (!mac || mac.pidInfo(pid, SHORT_INFO.flavor, 0, info, info.length) !== info.length) return [];
  const [parent, group] = [info.readUInt32LE(SHORT_INFO.parent), info.readUInt32LE(SHORT_INFO.group)];
  return [{ pid, parent, group, session: getsid(pid) }];
}

export function macPids(): number[] {
  const pids = new Int32Array(MOST_PIDS);
  return mac ? [...pids.subarray(0, Math.max(0, mac.listPids(pids, pids.byteLength)))] : [];
}
