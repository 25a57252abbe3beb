/** Who is calling: by the token, and by the processes behind the connection. */
import { createHash, timingSafeEqual } from 'node:crypto';
import type { Socket } from 'node:net';
import { Refusal } from '../../shared/refusal.ts';
import type { Pane } from '../agents/pane.ts';
import type { Registry } from '../agents/registry.ts';
import { PROVIDERS } from '../providers/registry.ts';
import { type Caller, GATEWAY } from '../rights/caller.ts';
import { peerOf } from '../terminal/peer.ts';
import { startOf } from '../terminal/process-start.ts';
import { ancestryOf } from '../terminal/processes.ts';

/** The processes behind each open connection, which are looked up once. */
const ancestries = new WeakMap<Socket, Promise<number[]>>();

/** An agent acts as its pane even with the operator's token, which it can come by through a flag or a lost variable. */
export async function identify(
  headers: Headers,
  socket: Socket,
  operatorToken: string,
  agents: Registry,
  { isHook = false } = {},
): Promise<Caller> {
  const [, token = ''] = /^Bearer +(\S+)$/i.exec(headers.get('authorization') ?? '') ?? [];
  const isOperators = timingSafeEqual(digest(token), digest(operatorToken));
  const pane = isOperators ? await agentBehind(socket, agents) : agents.withToken(token);
  if (!pane && !isOperators) {
    throw new Refusal(
      'unauthorized',
      'Send "Authorization: Bearer TOKEN", with the token in gateway.json or INTERLOCK_TOKEN.',
    );
  }
  // The search for a caller takes milliseconds, which a hook cannot spare, and no shared server has our hooks.
  if (!isOperators && !isHook) await processesBehind(socket);
  return pane ? { role: 'pane', name: pane.name, paneId: pane.id } : GATEWAY;
}

/** The pane whose agent made this connection, or started the process that did. */
async function agentBehind(socket: Socket, agents: Registry): Promise<Pane | undefined> {
  const panes = agents.list();
  if (panes.every(({ agentPids }) => agentPids.length === 0)) return undefined;
  const ancestry = await processesBehind(socket);
  return panes.find(({ agentPids }) => agentPids.some((pid) => ancestry.includes(pid)));
}

/** Refuses the tools of an agent's shared server, which hold the token of whichever pane happened to start it. */
function processesBehind(socket: Socket): Promise<number[]> {
  const ports = { ours: socket.localPort ?? 0, theirs: socket.remotePort ?? 0 };
  const known =
    ancestries.get(socket) ??
    peerOf(ports).then((pid) => {
      const ancestry = pid === null ? [] : ancestryOf(pid);
      // What started this core has no part in the calls of its panes.
      const core = ancestry.indexOf(process.pid);
      for (const ancestor of new Set(core === -1 ? ancestry : ancestry.slice(0, core))) {
        requireNoSharedServer(startOf(ancestor).command);
      }
      return ancestry;
    });
  ancestries.set(socket, known);
  return known;
}

function requireNoSharedServer(command: readonly string[]): void {
  for (const { sharedServer } of PROVIDERS) {
    if (sharedServer?.isProcess(command)) throw new Refusal('forbidden', sharedServer.refusal);
  }
}

function digest(token: string): Buffer {
  return createHash('sha256').update(token).digest();
}
