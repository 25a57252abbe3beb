/** Who is calling: by the token, and for the operator's token also by the process behind the connection. */
import { createHash, timingSafeEqual } from 'node:crypto';
import type { Socket } from 'node:net';
import { Refusal } from '../../shared/refusal.ts';
import type { Pane } from '../agents/pane.ts';
import type { Registry } from '../agents/registry.ts';
import { type Caller, GATEWAY } from '../rights/caller.ts';
import { peerOf } from '../terminal/peer.ts';
import { ancestryOf } from '../terminal/processes.ts';

/** The processes behind each open connection, which are looked up once. */
const ancestries = new WeakMap<Socket, Promise<number[]>>();

/** An agent acts as its pane even with the operator's token, which it can come by through a flag or a lost variable. */
export async function identify(
  headers: Headers,
  socket: Socket,
  operatorToken: string,
  agents: Registry,
): Promise<Caller> {
  const [, token = ''] = /^Bearer +(\S+)$/i.exec(headers.get('authorization') ?? '') ?? [];
  const isOperators = timingSafeEqual(digest(token), digest(operatorToken));
  const pane = isOperators ? await agentBehind(socket, agents) : agents.withToken(token);
  if (pane) return { role: 'pane', name: pane.name, paneId: pane.id };
  if (isOperators) return GATEWAY;
  throw new Refusal(
    'unauthorized',
    'Send "Authorization: Bearer TOKEN", with the token in gateway.json or INTERLOCK_TOKEN.',
  );
}

/** The pane whose agent made this connection, or started the process that did. */
async function agentBehind(socket: Socket, agents: Registry): Promise<Pane | undefined> {
  const panes = agents.list();
  if (panes.every(({ agentPids }) => agentPids.length === 0)) return undefined;
  const ports = { ours: socket.localPort ?? 0, theirs: socket.remotePort ?? 0 };
  const known = ancestries.get(socket) ?? peerOf(ports).then((pid) => (pid === null ? [] : ancestryOf(pid)));
  ancestries.set(socket, known);
  const ancestry = await known;
  return panes.find(({ agentPids }) => agentPids.some((pid) => ancestry.includes(pid)));
}

function digest(token: string): Buffer {
  return createHash('sha256').update(token).digest();
}
