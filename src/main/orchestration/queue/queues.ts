/** A queue for every open pane. Every automatic path that can wait sends its prompts through one. */
import type { Pane } from '../../agents/pane.ts';
import type { Registry } from '../../agents/registry.ts';
import { unattended } from '../../store/collection.ts';
import type { EventLog } from '../../store/event-log.ts';
import { Topic } from '../../store/news.ts';
import type { Store } from '../../store/store.ts';
import type { Clocks } from './dispatcher.ts';
import { isFinished, Pause, type QueueStore, Request } from './ledger.ts';
import { Queue } from './queue.ts';

export class Queues {
  /** A request is in a new state, which is on disk. */
  readonly moved: Topic<Request>;
  readonly #store: QueueStore;
  readonly #agents: Registry;
  readonly #events: EventLog;
  readonly #clocks: Clocks;
  readonly #byAgent = new Map<string, { pane: Pane; queue: Queue }>();
  #stopped = false;

  constructor(store: Store, events: EventLog, agents: Registry, clocks: Clocks) {
    this.moved = new Topic(store.news);
    this.#store = {
      requests: store.collection('requests', Request, ({ agent_id }) => agent_id),
      pauses: store.collection('queue_pauses', Pause),
      transaction: (work) => store.transaction(work),
      news: store.news,
    };
    this.#agents = agents;
    this.#events = events;
    this.#clocks = clocks;
    agents.opened.on((pane) => this.#queueOf(pane));
    agents.changed.on(({ id }) => this.#byAgent.get(id)?.queue.wake());
    agents.closed.on(({ id }) => {
      unattended(() => this.#byAgent.get(id)?.queue.abandon());
      this.#byAgent.delete(id);
    });
    events.on((event) => this.#byAgent.get(event.agent_id)?.queue.hear(event));
  }

  /** The queue of an agent, by its id or name. */
  of(agent: string): Queue {
    return this.#queueOf(this.#agents.get(agent));
  }

  erasable(): string[] {
    return this.#erasableRequests.flatMap(({ prompt, reply }) => [prompt, reply ?? '']);
  }

  /** A finished request loses its text but stays, so that a repeat of it is still known for one. */
  erase(isToGo: (text: string) => boolean): void {
    const { requests } = this.#store;
    for (const request of this.#erasableRequests) {
      const prompt = isToGo(request.prompt) ? '' : request.prompt;
      const reply = request.reply !== null && isToGo(request.reply) ? null : request.reply;
      if (prompt !== request.prompt || reply !== request.reply) requests.put({ ...request, prompt, reply });
    }
    for (const { queue } of this.#byAgent.values()) queue.wake();
  }

  /** A task's own record follows its requests. */
  get #erasableRequests(): Request[] {
    return this.#store.requests.all().filter((each) => isFinished(each) && each.source !== 'task');
  }

  /** Before the panes go to another core: what is on its way is followed, and nothing more is sent. */
  handOver(): void {
    for (const { queue } of this.#byAgent.values()) queue.handOver();
  }

  /** Before a shut-down, which ends the panes and keeps what waits for them. */
  stop(): void {
    this.#stopped = true;
    for (const { queue } of this.#byAgent.values()) queue.stop();
  }

  /** A pane that is started again is a new one under its old id, and its new queue has what was stored for it. */
  #queueOf(pane: Pane): Queue {
    const known = this.#byAgent.get(pane.id);
    if (known?.pane === pane) return known.queue;
    known?.queue.stop();
    const queue = new Queue(pane, this.#store, this.#clocks, (request) => this.#publish(request, pane));
    if (this.#stopped) queue.stop();
    this.#byAgent.set(pane.id, { pane, queue });
    return queue;
  }

  #publish(request: Request, { id: agent_id, name: agent }: Pane): void {
    const { id: request_id, state, source, detail } = request;
    this.#events.publish({ kind: 'request_changed', agent, agent_id, request_id, state, source, detail });
    this.moved.publish(request);
  }
}
