/**
 * What a core and a keeper say to each other over a Unix socket. Node cannot pass a terminal to another process, so the
 * messages go through the kernel's own calls. The two ends may be of different versions: what is here never changes, and
 * either end ignores a kind of message that it does not know.
 */
import { closeSync } from 'node:fs';
import { constants } from 'node:os';
import koffi from 'koffi';
import { closeOnExec, libc, waitFor } from '../terminal/kernel.ts';
import type { Setbacks } from './restarts.ts';

/** Open files by name: a terminal, a journal, the gateway's socket. */
export type Files = Readonly<Record<string, number>>;

/** Why a core is about to go. One that goes without a word has crashed. */
export type Farewell =
  /** Everything is to end. */
  | 'stopping'
  /** The panes are to go on under a core with no window. */
  | 'leaving'
  /** Another core is about to ask for the panes. */
  | 'handing_over';

export type Message =
  /** To a keeper that has no core, as a caller's first word. */
  | { kind: 'adopt' | 'stop' | 'describe' }
  /** Either way. It replaces what was held under this key. `leader` is the first process of a pane's session. */
  | { kind: 'hold'; key: string; leader: number | null }
  /** To a keeper. */
  | { kind: 'release'; key: string }
  | { kind: 'running' }
  | { kind: 'farewell'; farewell: Farewell }
  /** From a keeper, as its last word to a caller. */
  | { kind: 'done'; pid: number; panes: number; crashed: boolean; setbacks: Setbacks };

/** Every message is padded to this length, so that one read gives one message with its own descriptors. */
const MESSAGE_BYTES = 512;
const MOST_FILES = 16;

const isMac = process.platform === 'darwin';
const SOL_SOCKET = isMac ? 0xffff : 1;
const SCM_RIGHTS = 1;
/** Where a `struct cmsghdr` has its level, its type and its data. Its length comes first. */
const CONTROL = isMac ? { level: 4, type: 8, data: 12 } : { level: 8, type: 12, data: 16 };
/** The option that gives a socket's peer, whose process id comes first: `LOCAL_PEERPID` or `SO_PEERCRED`. */
const PEER = isMac ? { level: 0, option: 2, bytes: 4 } : { level: SOL_SOCKET, option: 17, bytes: 12 };
const DONT_WAIT = isMac ? 0x80 : 0x40;

const Piece = koffi.struct({ bytes: 'void *', length: 'size_t' });
const Header = koffi.struct({
  name: 'void *',
  nameLength: 'uint32_t',
  pieces: koffi.pointer(Piece),
  pieceCount: isMac ? 'int' : 'size_t',
  control: 'void *',
  controlLength: isMac ? 'uint32_t' : 'size_t',
  flags: 'int',
});
const sendmsg = libc.func('sendmsg', 'intptr_t', ['int', koffi.pointer(Header), 'int']);
const recvmsg = libc.func('recvmsg', 'intptr_t', ['int', koffi.pointer(Header), 'int']);
const getsockopt = libc.func('int getsockopt(int socket, int level, int option, void *value, void *bytes)');

/** Once this gives true, the kernel keeps the files open for the other end. False if that has gone, or takes nothing. */
export function send(socket: number, message: Message, files: Files, patienceMs: number): boolean {
  const bytes = Buffer.alloc(MESSAGE_BYTES, ' ');
  bytes.write(JSON.stringify({ ...message, files: Object.keys(files) }));
  const descriptors = Object.values(files);
  const control = Buffer.alloc(CONTROL.data + 4 * descriptors.length);
  control.writeUInt32LE(control.length, 0);
  control.writeInt32LE(SOL_SOCKET, CONTROL.level);
  control.writeInt32LE(SCM_RIGHTS, CONTROL.type);
  for (const [index, descriptor] of descriptors.entries()) control.writeInt32LE(descriptor, CONTROL.data + 4 * index);
  const header = headerOf(bytes, descriptors.length > 0 ? control : null);
  return patiently(socket, 'room', patienceMs, () => sendmsg(socket, header, DONT_WAIT)) === MESSAGE_BYTES;
}

/** The next message, with its files open in this process. Null if the other end has gone, or says nothing. */
export function receive(socket: number, patienceMs: number): (Message & { files: Files }) | null {
  const [bytes, control] = [Buffer.alloc(MESSAGE_BYTES), Buffer.alloc(CONTROL.data + 4 * MOST_FILES)];
  const header = headerOf(bytes, control);
  if (patiently(socket, 'input', patienceMs, () => recvmsg(socket, header, DONT_WAIT)) !== MESSAGE_BYTES) return null;
  const count = Math.max(0, (control.readUInt32LE(0) - CONTROL.data) / 4);
  const descriptors = Array.from({ length: count }, (_, index) => control.readInt32LE(CONTROL.data + 4 * index));
  descriptors.forEach(closeOnExec);
  const message = JSON.parse(bytes.toString()) as Message & { files: string[] };
  // The kernel drops the files that this process has no room for, and a pane must not pass for ended because of that.
  if (count < message.files.length) throw new Error('Too many files are open to take over the panes.');
  return { ...message, files: Object.fromEntries(descriptors.map((fd, index) => [message.files[index], fd])) };
}

export function closeAll(files: Files): void {
  for (const descriptor of Object.values(files)) closeSync(descriptor);
}

/** The process at the other end. */
export function peerOf(socket: number): number {
  const value = Buffer.alloc(PEER.bytes);
  getsockopt(socket, PEER.level, PEER.option, value, Uint32Array.of(PEER.bytes));
  return value.readInt32LE(0);
}

function headerOf(bytes: Buffer, control: Buffer | null): object {
  const pieces = { bytes, length: bytes.length };
  return { name: null, nameLength: 0, pieces, pieceCount: 1, control, controlLength: control?.length ?? 0, flags: 0 };
}

function patiently(socket: number, needs: 'input' | 'room', patienceMs: number, call: () => number): number {
  for (;;) {
    const result = call();
    const mayGoOn = result < 0 && [constants.errno.EAGAIN, constants.errno.EINTR].includes(koffi.errno());
    if (!mayGoOn || !waitFor(socket, needs, patienceMs)) return result;
  }
}
