/** Who is calling: by the token, and by the processes behind the connection. */
import { createHash, timingSafeEqual } from 'node:crypto';
import type { Socket } from 'node:net';
import { Refusal } from '../../shared/refusal.ts';
import type { Pane } from '../agents/pane.ts';
import type { Registry } from '../agents/registry.ts';
import type { Provider } from '../providers/provider.ts';
import { PROVIDERS } from '../providers/registry.ts';
import { type Caller, GATEWAY } from '../rights/caller.ts';
import { peerOf } from '../terminal/peer.ts';
import { startOf } from '../terminal/process-start.ts';
import { ancestryOf } from '../terminal/processes.ts';

/** The process that made a connection, with all that started it. */
interface Peer {
  readonly ancestry: readonly number[];
  /** Set if one of them is this agent's daemon. */
  readonly daemonOf: Provider | undefined;
}

/** Each open connection's peer is looked up once. */
const peers = new WeakMap<Socket, Promise<Peer>>();

export async function identify(
  headers: Headers,
  socket: Socket,
  operatorToken: string,
  agents: Registry,
  { isHook = false } = {},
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
  // A daemon has the token of whichever pane happened to start it. None has our hooks, which cannot spare the time to look.
  const daemonOf = isHook ? undefined : (await peerBehind(socket)).daemonOf;
  if (daemonOf) throw refusalOfDaemon(daemonOf);
  return asCaller(pane);
}

/** An agent acts as its pane even with the operator's token, which it can come by through a flag or a lost variable. */
async function withOperatorsToken(socket: Socket, panes: readonly Pane[]): Promise<Caller> {
  if (panes.every(({ agentPids }) => agentPids.length === 0)) return GATEWAY;
  const { ancestry, daemonOf } = await peerBehind(socket);
  if (daemonOf && panes.some((pane) => mayUseDaemon(pane, daemonOf))) throw refusalOfDaemon(daemonOf);
  const pane = panes.find(({ agentPids }) => agentPids.some((pid) => ancestry.includes(pid)));
  return pane ? asCaller(pane) : GATEWAY;
}

function mayUseDaemon(pane: Pane, { id }: Provider): boolean {
  const { profile, state } = pane.view();
  return profile === id && state.observation_channels.some((channel) => channel.state === 'screen_only');
}

function refusalOfDaemon({ label, daemon }: Provider): Refusal {
  const cause = `This call comes from the server that ${label} shares among all terminals, so nothing shows whose it is.`;
  return new Refusal('forbidden', `${cause} Start ${label} with ${daemon?.avoidedBy}.`);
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
  const commands = [...new Set(core === -1 ? ancestry : ancestry.slice(0, core))].map((each) =>
    startOf(each).command.join(' '),
  );
  return {
    ancestry,
    daemonOf: PROVIDERS.find(({ daemon }) => commands.some((command) => daemon?.command.test(command))),
  };
}

function digest(token: string): Buffer {
  return createHash('sha256').update(token).digest();
}
