/** The machine's listening TCP sockets, and which process holds each. */
import { execFile } from 'node:child_process';
import { closeSync, readdirSync, readlinkSync, readSync, writeSync } from 'node:fs';
import { promisify } from 'node:util';
import { libc } from './kernel.ts';
import { orElse } from './or-else.ts';
import { HAS_PROC } from './processes.ts';

export interface Listener {
  /** No other socket has this, for as long as this one is open. */
  readonly id: string;
  readonly port: number;
  /** Where a program on this machine reaches it, as a URL writes that. */
  readonly host: string;
  /** The process that holds it, where the system's list says. Otherwise `socketsOf` tells. */
  readonly pid?: number;
}

const socket = libc.func('int socket(int family, int type, int protocol)');
const NETLINK = { family: 16, datagramsClosedOnExec: 0x80002, socketDiagnostics: 4 };
const [IPV4, IPV6] = [2, 10];
/** A message's type. Any other than this one ends the kernel's reply. */
const SOCKETS_BY_FAMILY = 20;
const DUMP_REQUEST = 0x301;
const [TCP, LISTENING] = [6, 1 << 10];
/** Where the fields are in a `struct nlmsghdr` with an `inet_diag_req_v2` after it, and with an `inet_diag_msg`. */
const REQUEST = { bytes: 72, type: 4, flags: 6, family: 16, protocol: 17, states: 20 };
const REPLY = { type: 4, port: 20, address: 24, inode: 84 };
const replies = Buffer.alloc(32_768);

const REACHED_AS_LOCALHOST = ['*', '0.0.0.0', '127.0.0.1', '[::]', '[::1]', '[::ffff:7f00:1]'];

export async function listeners(): Promise<Listener[]> {
  return HAS_PROC ? [IPV4, IPV6].flatMap(fromKernel) : fromLsof('/usr/sbin/lsof');
}

/** What this process has open, which includes the `id` of each of its listeners. Nothing where there is no /proc. */
export function socketsOf(pid: number): string[] {
  const descriptors = orElse(() => readdirSync(`/proc/${pid}/fd`), []);
  return descriptors.map((fd) => orElse(() => readlinkSync(`/proc/${pid}/fd/${fd}`), ''));
}

/** Asks as `ss` does. A read of /proc/net/tcp walks the table of all connections, and takes a hundred times as long. */
function fromKernel(family: number): Listener[] {
  const request = Buffer.alloc(REQUEST.bytes);
  request.writeUInt32LE(REQUEST.bytes);
  request.writeUInt16LE(SOCKETS_BY_FAMILY, REQUEST.type);
  request.writeUInt16LE(DUMP_REQUEST, REQUEST.flags);
  request.writeUInt8(family, REQUEST.family);
  request.writeUInt8(TCP, REQUEST.protocol);
  request.writeUInt32LE(LISTENING, REQUEST.states);
  const kernel: number = socket(NETLINK.family, NETLINK.datagramsClosedOnExec, NETLINK.socketDiagnostics);
  if (kernel < 0) return [];
  try {
    writeSync(kernel, request);
    return Array.from(messagesFrom(kernel), (message) => ({
      id: `socket:[${message.readUInt32LE(REPLY.inode)}]`,
      port: message.readUInt16BE(REPLY.port),
      host: hostOf(addressIn(message.subarray(REPLY.address), family)),
    }));
  } finally {
    closeSync(kernel);
  }
}

function* messagesFrom(kernel: number): Generator<Buffer> {
  for (;;) {
    const length = readSync(kernel, replies);
    for (let start = 0; start < length; start += replies.readUInt32LE(start)) {
      if (replies.readUInt16LE(start + REPLY.type) !== SOCKETS_BY_FAMILY) return;
      yield replies.subarray(start);
    }
  }
}

function addressIn(bytes: Buffer, family: number): string {
  if (family === IPV4) return bytes.subarray(0, 4).join('.');
  return `[${bytes.toString('hex', 0, 16).replace(/.{4}(?!$)/g, '$&:')}]`;
}

/** lsof prints a line `pPID` for each process, then `nADDRESS:PORT` for each of its sockets. It fails if there is none. */
export async function fromLsof(lsof: string): Promise<Listener[]> {
  const found = await promisify(execFile)(lsof, ['-nP', '-iTCP', '-sTCP:LISTEN', '-Fpn']).catch(() => null);
  return (found?.stdout.split(/^p/m) ?? []).flatMap((lines) => {
    const pid = Number.parseInt(lines, 10);
    return Array.from(lines.matchAll(/^n(.+):(\d+)$/gm), ([name, address = '', port]) => ({
      id: `${pid} ${name}`,
      port: Number(port),
      host: hostOf(address),
      pid,
    }));
  });
}

function hostOf(address: string): string {
  const host = URL.parse(`http://${address}`)?.hostname ?? address;
  return REACHED_AS_LOCALHOST.includes(host) ? 'localhost' : host;
}
