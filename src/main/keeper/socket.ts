/** The socket in the data folder at which a keeper is found. It answers only while it has no core. */
import { once } from 'node:events';
import { chmodSync, lstatSync, renameSync, rmSync } from 'node:fs';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { basename, dirname, join } from 'node:path';
import { Refusal } from '../../shared/refusal.ts';
import { descriptorOf } from '../terminal/kernel.ts';
import { orElse } from '../terminal/or-else.ts';
import type { Holding } from './holding.ts';
import { closeAll, type Message, receive, send } from './link.ts';

export const SOCKET_NAME = 'keeper.sock';
/** Each end answers at once, so this is only for one that is frozen, or still starting on a very busy machine. */
export const PATIENCE_MS = 10_000;

export interface Answer {
  readonly socket: Socket;
  readonly holdings: Map<string, Holding>;
  readonly done: Extract<Message, { kind: 'done' }>;
}

/** The keeper has a core, or is frozen, or will not speak to this caller. */
export class KeeperIsBusy extends Refusal {
  constructor(dataDir: string) {
    const refusal = 'It answers no program that runs in one of them.';
    super('unavailable', `The keeper of the panes in ${dataDir} did not answer. ${refusal}`);
  }
}

/** Null if there is no keeper. Call it only while no core runs, since it stops this thread until the answer has come. */
export async function askKeeper(dataDir: string, kind: 'adopt' | 'stop' | 'describe'): Promise<Answer | null> {
  const socket = await connectTo(dataDir);
  if (!socket) return null;
  const fd = descriptorOf(socket.on('error', () => {}).unref());
  const holdings = new Map<string, Holding>();
  send(fd, { kind }, {}, PATIENCE_MS);
  for (let message = receive(fd, PATIENCE_MS); message; message = receive(fd, PATIENCE_MS)) {
    if (message.kind === 'hold') holdings.set(message.key, message);
    if (message.kind === 'done') return { socket, holdings, done: message };
  }
  for (const { files } of holdings.values()) closeAll(files);
  socket.destroy();
  // A keeper that had nothing left to hold was just exiting.
  if (!(await connectTo(dataDir))?.destroy()) return null;
  throw new KeeperIsBusy(dataDir);
}

/** Listens for this account alone. Node removes a socket's first name when it closes, so `path` is a second. */
export async function listenAt(path: string): Promise<Server> {
  const first = `${path}.unready`;
  rmSync(first, { force: true });
  const server = inFolder(dirname(path), () => createServer().listen(basename(first)));
  if (descriptorOf(server) < 0) await once(server, 'listening');
  try {
    chmodSync(first, 0o600);
    renameSync(first, path);
    return server;
  } catch (error) {
    server.close();
    throw error;
  }
}

/** Tells one socket from the next that has its path. Null if nothing has the path. */
export function identityOf(path: string): string | null {
  return orElse(() => String(lstatSync(path, { bigint: true }).ino), null);
}

/** Null only if nothing listens there. Any other failure must not pass for that, or running panes would be started again. */
async function connectTo(dataDir: string): Promise<Socket | null> {
  if (identityOf(join(dataDir, SOCKET_NAME)) === null) return null;
  // Node must not read from it, since that would drop the descriptors.
  const socket = inFolder(dataDir, () => connect(SOCKET_NAME)).pause();
  try {
    await once(socket, 'connect');
    return socket;
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    if (['ECONNREFUSED', 'ENOENT', 'ENOTSOCK'].includes(code)) return null;
    throw new Refusal('unavailable', `The keeper of the panes in ${dataDir} cannot be reached: ${message}`);
  }
}

/** A socket's path may have only about a hundred characters, so it is given from inside its folder. */
function inFolder<Result>(folder: string, act: () => Result): Result {
  const before = orElse(() => process.cwd(), '/');
  process.chdir(folder);
  try {
    return act();
  } finally {
    orElse(() => process.chdir(before), undefined);
  }
}
