import type { RecordedEvent } from '../../shared/events.ts';
import { type Push, TIMELINE_LENGTH } from '../../shared/ipc.ts';
import type { EventLog } from '../store/event-log.ts';

/** The timelines that one page is showing. With none, nothing listens to the log. */
export class Timelines {
  readonly #relays = new Map<string, (event: RecordedEvent) => void>();
  readonly #log: EventLog;
  readonly #push: Push;

  constructor(log: EventLog, push: Push) {
    this.#log = log;
    this.#push = push;
  }

  follow(viewer: string, agent: string): void {
    this.leave(viewer);
    const past = this.#log.since(0).filter(({ agent_id }) => agent_id === agent);
    this.#push('timeline.events', { viewer, events: past.slice(-TIMELINE_LENGTH) });
    const relay = (event: RecordedEvent): void => {
      if (event.agent_id === agent) this.#push('timeline.events', { viewer, events: [event] });
    };
    this.#relays.set(viewer, relay);
    this.#log.on('event', relay);
  }

  leave(viewer: string): void {
    const relay = this.#relays.get(viewer);
    if (relay) this.#log.off('event', relay);
    this.#relays.delete(viewer);
  }

  leaveAll(): void {
    for (const viewer of this.#relays.keys()) this.leave(viewer);
  }
}
