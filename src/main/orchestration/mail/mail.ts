/** An inbox for each pane, named by the pane's id, and one for the operator. */
import { EventEmitter } from 'node:events';
import { z } from 'zod';
import type { Clock } from '../../../shared/clock.ts';
import { newId } from '../../../shared/ids.ts';
import { MessageView, type NewMessage, OPERATOR } from '../../../shared/mail.ts';
import { Refusal } from '../../../shared/refusal.ts';
import type { Caller } from '../../rights/caller.ts';
import { type Collection, unattended } from '../../store/collection.ts';
import type { Services } from '../services.ts';

/** Beyond this, the oldest message that has been read makes room. An unread one never does. */
export const INBOX_SIZE = 200;

const Message = MessageView.extend({ inbox: z.string() });
type Message = z.infer<typeof Message>;

type Needs = Pick<Services, 'store' | 'agents' | 'events'>;

export function inboxOf(caller: Caller): string {
  return caller.role === 'pane' ? caller.paneId : OPERATOR;
}

/** Emits `changed` with the inbox that is different now. */
export class Mail extends EventEmitter<{ changed: [string] }> {
  readonly #services: Needs;
  readonly #clock: Clock;
  readonly #stored: Collection<Message>;

  constructor(services: Needs, clock: Clock) {
    super();
    this.#services = services;
    this.#clock = clock;
    this.#stored = services.store.collection('mail', Message);
    services.agents.on('closed', (pane) => {
      for (const { id } of this.list(pane.id)) unattended(() => this.#stored.delete(id));
    });
  }

  /** Oldest first. */
  list(inbox: string): MessageView[] {
    return this.#stored.all().flatMap(({ inbox: its, ...message }) => (its === inbox ? [message] : []));
  }

  unread(inbox: string): MessageView[] {
    return this.list(inbox).filter(({ read }) => !read);
  }

  send({ to, subject, body }: NewMessage, caller: Caller): MessageView {
    const { agents, events } = this.#services;
    const recipient = to === OPERATOR ? undefined : agents.get(to);
    const inbox = recipient?.id ?? OPERATOR;
    this.#makeRoom(inbox, to);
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
    this.#stored.put({ ...message, inbox });
    const pane = recipient ?? (caller.role === 'pane' ? agents.find(caller.paneId) : undefined);
    if (pane) {
      const { id, from, to } = message;
      events.record({ kind: 'mail_sent', agent: pane.name, agent_id: pane.id, message_id: id, from, to });
    }
    this.emit('changed', inbox);
    return message;
  }

  /** Gives these messages, or else every unread one, and marks them read. */
  read(inbox: string, ids?: string[]): MessageView[] {
    const all = this.list(inbox);
    const missing = ids?.find((wanted) => !all.some(({ id }) => id === wanted));
    if (missing !== undefined) throw new Refusal('not_found', `Your inbox has no message "${missing}".`);
    const chosen = all.filter(({ id, read }) => ids?.includes(id) ?? !read).map((each) => ({ ...each, read: true }));
    for (const message of chosen) this.#stored.put({ ...message, inbox });
    if (chosen.length > 0) this.emit('changed', inbox);
    return chosen;
  }

  #makeRoom(inbox: string, address: string): void {
    const all = this.list(inbox);
    if (all.length < INBOX_SIZE) return;
    const oldest = all.find(({ read }) => read);
    if (!oldest) throw new Refusal('conflict', `The inbox of ${address} is full, with ${INBOX_SIZE} unread messages.`);
    this.#stored.delete(oldest.id);
  }
}
