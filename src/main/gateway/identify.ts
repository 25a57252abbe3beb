/** Who is calling: by the token, and by the processes behind the connection. */
import { createHash, timingSafeEqual } from 'node:crypto';
import type { Socket } from 'node:net';
import { Refusal } from '../../shared/refusal.ts';
import { sharedServerAt } from '../agents/foreground-agent.ts';
import type { Pane } from '../agents/pane.ts';
import type { Registry } from '../agents/registry.ts';
import type { Provider } from '../providers/provider.ts';
import { PROVIDERS } from '../providers/registry.ts';
import { type Caller, GATEWAY } from '../rights/caller.ts';
import { refuseSharedServer } from '../rights/rules.ts';
import { peerOf } from '../terminal/peer.ts';
import { ancestryOf } from '../terminal/processes.ts';

/** The process that made a connection, with all that started it. */
interface Peer {
  readonly ancestry: readonly number[];
  /** Set if one of them is this agent's shared server. */
  readonly serverOf: Provider | undefined;
}

/** Each open connection's peer is looked up once. */
const peers = new WeakMap<Socket, Promise<Peer>>();

/** `isOurOwn` is for our hooks and wrappers, which no shared server runs, and which cannot spare the time to look for one. */
export async function identify(
  headers: Headers,
  socket: Socket,
  operatorToken: string,
  agents: Registry,
  { isOurOwn = false } = {},
): Promise<Caller> {
  const [, token = ''] = /^Bearer +(\S+)$/i.exec(headers.get('authorization') ?? '') ?? [];
  if (timingSafeEqual(digest(token), digest(operatorToken))) return withOperatorsToken(socket, agents.list());
  const pane = agents.withToken(token);
  if (!pane) {
    throw new Refusal(
      'unauthorized',
      'Send "Authorization: Bearer TOKEN", with the token in gateway.json or INTERLOCK_TOKEN.',
    );
  }
  // A shared server has the token of whichever pane started it.
  const serverOf = isOurOwn ? undefined : (await peerBehind(socket)).serverOf;
  if (serverOf) refuseSharedServer(serverOf);
  return asCaller(pane);
}

/** An agent acts as its pane even with the operator's token, which it can come by through a flag or a lost variable. */
async function withOperatorsToken(socket: Socket, panes: readonly Pane[]): Promise<Caller> {
  if (panes.every(({ agentPids }) => agentPids.length === 0)) return GATEWAY;
  const { ancestry, serverOf } = await peerBehind(socket);
  if (serverOf && panes.some((pane) => mayUseServer(pane, serverOf))) refuseSharedServer(serverOf);
  const pane = panes.find(({ agentPids }) => agentPids.some((pid) => ancestry.includes(pid)));
  return pane ? asCaller(pane) : GATEWAY;
}

function mayUseServer(pane: Pane, { id }: Provider): boolean {
  const { profile, state } = pane.view();
  return profile === id && state.observation_channels.some((channel) => channel.state === 'screen_only');
}

function asCaller({ name, id }: Pane): Caller {
  return { role: 'pane', name, paneId: id };
}

function peerBehind(socket: Socket): Promise<Peer> {
  const ports = { ours: socket.localPort ?? 0, theirs: socket.remotePort ?? 0 };
  const known = peers.get(socket) ?? peerOf(ports).then(describePeer);
  peers.set(socket, known);
  return known;
}

function describePeer(pid: number | null): Peer {
  const ancestry = pid === null ? [] : ancestryOf(pid);
  // What started this core has no part in the calls of its panes.
  const core = ancestry.indexOf(process.pid);
  const own = new Set(core === -1 ? ancestry : ancestry.slice(0, core));
  return { ancestry, serverOf: [...own].map((each) => sharedServerAt(each, PROVIDERS)).find(Boolean) };
}

function digest(token: string): Buffer {
  return createHash('sha256').update(token).digest();
}
