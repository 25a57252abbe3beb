/** Finds out what runs in the panes, and on which ports it listens. The system announces neither, so this keeps looking. */
import { Alarm, type Clock } from '../../shared/clock.ts';
import { type Listener, listeners, socketsOf } from '../terminal/listeners.ts';
import { HAS_PROC, living, treeOf } from '../terminal/processes.ts';
import type { Pane } from './pane.ts';
import type { Registry } from './registry.ts';

/** A command that is over sooner need not be shown. With no /proc, each look has to start programs. */
const LOOK_EVERY_MS = HAS_PROC ? 1000 : 5000;
/** Finding a new socket's pane can mean reading all that the panes have open. Searches get one part in 400 of the time. */
const REST_PER_SEARCH = { factor: 400, mostMs: 10_000 };

export class ProcessWatch {
  readonly #agents: Pick<Registry, 'list' | 'opened'>;
  readonly #clock: Clock;
  readonly #nextLook: Alarm;
  /** The first process of the pane that each socket is in, by the socket's id. Null for one that is in no pane. */
  #owners = new Map<string, number | null>();
  #nextSearchAt = -Infinity;
  /** It rests while there is no pane. */
  #state: 'unstarted' | 'looking' | 'resting' | 'stopped' = 'unstarted';

  constructor(agents: Pick<Registry, 'list' | 'opened'>, clock: Clock) {
    this.#agents = agents;
    this.#clock = clock;
    this.#nextLook = new Alarm(clock, () => void this.#look());
    agents.opened.on(() => {
      if (this.#state === 'resting') this.start();
    });
  }

  /** Call once the panes are back, since a socket's pane is searched for only once. */
  start(): void {
    if (this.#state === 'stopped') return;
    this.#state = this.#agents.list().length > 0 ? 'looking' : 'resting';
    if (this.#state === 'looking') this.#nextLook.set(this.#clock.now() + LOOK_EVERY_MS);
  }

  stop(): void {
    this.#state = 'stopped';
    this.#nextLook.clear();
  }

  async #look(): Promise<void> {
    try {
      const sockets = await listeners();
      this.#findOwners(sockets);
      const byOwner = Map.groupBy(sockets, ({ id }) => this.#owners.get(id));
      await Promise.all(this.#agents.list().map((pane) => pane.lookAtProcesses(byOwner.get(pane.terminal.pid) ?? [])));
    } finally {
      this.start();
    }
  }

  #findOwners(sockets: readonly Listener[]): void {
    const startedAt = this.#clock.now();
    const unknown = sockets.filter(({ id }) => !this.#owners.has(id));
    if (unknown.length === 0 || startedAt < this.#nextSearchAt) return;
    const found = ownersOf(unknown, this.#agents.list());
    this.#owners = new Map(sockets.map(({ id }) => [id, this.#owners.get(id) ?? found.get(id) ?? null]));
    const { factor, mostMs } = REST_PER_SEARCH;
    this.#nextSearchAt = startedAt + Math.min(factor * (this.#clock.now() - startedAt), mostMs);
  }
}

/** An agent's own ports, such as its sandbox's proxy, are nothing that the user would open. */
function ownersOf(sockets: readonly Listener[], panes: readonly Pane[]): Map<string, number> {
  const all = living();
  const owners = new Map<string, number>();
  for (const { terminal, agentPids } of panes) {
    if (!terminal.running) continue;
    for (const pid of treeOf(terminal.pid, all).difference(new Set(agentPids))) {
      const open = socketsOf(pid);
      for (const { id, pid: holder } of sockets) if (holder === pid || open.includes(id)) owners.set(id, terminal.pid);
    }
  }
  return owners;
}
