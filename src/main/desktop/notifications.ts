/** Shows the core's events as native notifications. */
import { Notification } from 'electron';
import type { RecordedEvent } from '../../shared/events.ts';
import type { EventLog } from '../store/event-log.ts';
import { escapeMarkup, type Notice, noticeOf } from './notice.ts';

export class Notifications {
  /** By cause. Holding them also keeps their click handlers from being collected. */
  readonly #shown = new Map<string, { agent: string; notification: Notification }>();
  readonly #events: EventLog;
  readonly #reveal: (agent: string) => void;

  constructor(events: EventLog, reveal: (agent: string) => void) {
    this.#events = events;
    this.#reveal = reveal;
    events.on('event', this.#take);
  }

  dispose(): void {
    this.#events.off('event', this.#take);
    for (const cause of this.#shown.keys()) this.#withdraw(cause);
  }

  readonly #take = (event: RecordedEvent): void => {
    const notice = noticeOf(event);
    // Events are recorded under a pane's lock, and showing a notification can block on the desktop's daemon.
    if (notice) setImmediate(() => this.#show(event.agent_id, notice));
    if (event.kind !== 'agent_closed') return;
    for (const [cause, { agent }] of this.#shown) if (agent === event.agent_id) this.#withdraw(cause);
  };

  #show(agent: string, { cause, title, body }: Notice): void {
    this.#withdraw(cause);
    const notification = new Notification({ title, body: process.platform === 'linux' ? escapeMarkup(body) : body });
    notification.on('click', () => this.#reveal(agent));
    this.#shown.set(cause, { agent, notification });
    notification.show();
  }

  #withdraw(cause: string): void {
    this.#shown.get(cause)?.notification.close();
    this.#shown.delete(cause);
  }
}
