/** An inbox for each pane, named by the pane's id, and one for the operator. */
import { z } from 'zod';
import type { Clock } from '../../../shared/clock.ts';
import { newId } from '../../../shared/ids.ts';
import { MessageView, type NewMessage, OPERATOR } from '../../../shared/mail.ts';
import { Refusal } from '../../../shared/refusal.ts';
import type { Registry } from '../../agents/registry.ts';
import type { Caller } from '../../rights/caller.ts';
import { type Collection, unattended } from '../../store/collection.ts';
import type { EventLog } from '../../store/event-log.ts';
import { Topic } from '../../store/news.ts';
import type { Store } from '../../store/store.ts';

/** Beyond this, the oldest message that has been read makes room. An unread one never does. */
export const INBOX_SIZE = 200;

const Message = MessageView.extend({ inbox: z.string() });
type Message = z.infer<typeof Message>;

export function inboxOf(caller: Caller): string {
  return caller.role === 'pane' ? caller.paneId : OPERATOR;
}

export class Mail {
  /** The inbox that is different now. */
  readonly changed: Topic<string>;
  readonly #store: Store;
  readonly #events: EventLog;
  readonly #agents: Registry;
  readonly #clock: Clock;
  readonly #stored: Collection<Message>;

  constructor(store: Store, events: EventLog, agents: Registry, clock: Clock) {
    this.changed = new Topic(store.news);
    this.#store = store;
    this.#events = events;
    this.#agents = agents;
    this.#clock = clock;
    this.#stored = store.collection('mail', Message);
    agents.closed.on((pane) => unattended(() => this.#empty(pane.id)));
  }

  /** Oldest first. */
  list(inbox: string): MessageView[] {
    return this.#stored.all().flatMap(({ inbox: its, ...message }) => (its === inbox ? [message] : []));
  }

  unread(inbox: string): MessageView[] {
    return this.list(inbox).filter(({ read }) => !read);
  }

  send({ to, subject, body }: NewMessage, caller: Caller): MessageView {
    const recipient = to === OPERATOR ? undefined : this.#agents.get(to);
    const inbox = recipient?.id ?? OPERATOR;
    const message: MessageView = {
      id: newId('msg'),
      ...(caller.role === 'pane'
        ? { from: caller.name, from_role: 'agent' }
        : { from: OPERATOR, from_role: 'operator' }),
      to: recipient?.name ?? OPERATOR,
      subject,
      body,
      sent_at: new Date(this.#clock.now()).toISOString(),
      read: false,
    };
    this.#store.transaction(() => {
      this.#makeRoom(inbox, to);
      this.#stored.put({ ...message, inbox });
    });
    const pane = recipient ?? (caller.role === 'pane' ? this.#agents.find(caller.paneId) : undefined);
    if (pane) {
      const { id, from, to } = message;
      this.#events.publish({ kind: 'mail_sent', agent: pane.name, agent_id: pane.id, message_id: id, from, to });
    }
    this.changed.publish(inbox);
    return message;
  }

  /** Gives these messages, or else every unread one, and marks them read. */
  read(inbox: string, ids?: string[]): MessageView[] {
    const all = this.list(inbox);
    const missing = ids?.find((wanted) => !all.some(({ id }) => id === wanted));
    if (missing !== undefined) throw new Refusal('not_found', `Your inbox has no message "${missing}".`);
    const chosen = all.filter(({ id, read }) => ids?.includes(id) ?? !read).map((each) => ({ ...each, read: true }));
    this.#store.transaction(() => {
      for (const message of chosen) this.#stored.put({ ...message, inbox });
    });
    if (chosen.length > 0) this.changed.publish(inbox);
    return chosen;
  }

  #empty(inbox: string): void {
    this.#store.transaction(() => {
      for (const { id } of this.list(inbox)) this.#stored.delete(id);
    });
  }

  #makeRoom(inbox: string, address: string): void {
    const all = this.list(inbox);
    if (all.length < INBOX_SIZE) return;
    const oldest = all.find(({ read }) => read);
    if (!oldest) throw new Refusal('conflict', `The inbox of ${address} is full, with ${INBOX_SIZE} unread messages.`);
    this.#stored.delete(oldest.id);
  }
}
