/** A queue for every open pane. Every automatic path that can wait sends its prompts through one. */
import { EventEmitter } from 'node:events';
import { systemClock } from '../../../shared/clock.ts';
import type { Pane } from '../../agents/pane.ts';
import type { Registry } from '../../agents/registry.ts';
import { unattended } from '../../store/collection.ts';
import type { EventLog } from '../../store/event-log.ts';
import type { Store } from '../../store/store.ts';
import { Request } from './ledger.ts';
import { StoredPause } from './pause.ts';
import { Queue } from './queue.ts';

/** Emits `moved` whenever a request is in a new state, after that is on disk. */
export class Queues extends EventEmitter<{ moved: [Request] }> {
  readonly #agents: Registry;
  readonly #byAgent = new Map<string, Queue>();

  constructor(store: Store, agents: Registry, events: EventLog) {
    super();
    this.setMaxListeners(0);
    this.#agents = agents;
    const requests = store.collection('requests', Request);
    const pauses = store.collection('queue_pauses', StoredPause);
    const moved = ({ id, name }: Pane, request: Request): void => {
      const { state, source, detail } = request;
      events.record({
        kind: 'request_changed',
        agent: name,
        agent_id: id,
        request_id: request.id,
        state,
        source,
        detail,
      });
      this.emit('moved', request);
    };

    agents.on('opened', (agent) => {
      // A pane that is started again opens anew under its old id, and keeps what was stored for it.
      this.#byAgent.get(agent.id)?.stop();
      this.#byAgent.set(
        agent.id,
        new Queue({ agent, clock: systemClock, requests, pauses, moved: (request) => moved(agent, request) }),
      );
    });
    agents.on('changed', ({ id }) => this.#byAgent.get(id)?.wake());
    agents.on('closed', ({ id }) => {
      unattended(() => this.#byAgent.get(id)?.abandon());
      this.#byAgent.delete(id);
    });
    events.on('event', (event) => this.#byAgent.get(event.agent_id)?.hear(event));
  }

  /** The queue of an agent, by its id or name. */
  of(agent: string): Queue {
    const queue = this.#byAgent.get(this.#agents.get(agent).id);
    if (!queue) throw new Error(`${agent} has no queue`);
    return queue;
  }

  /** Before a shut-down, which closes panes without giving them up. */
  stop(): void {
    for (const queue of this.#byAgent.values()) queue.stop();
    this.#byAgent.clear();
  }
}
