/** Wakes an agent once for new mail, through its queue, and takes the wake-up back if the agent reads the mail first. */
import { EventEmitter } from 'node:events';
import { z } from 'zod';
import type { Clock } from '../../../shared/clock.ts';
import { type MessageView, type NotifierChange, NotifierView } from '../../../shared/mail.ts';
import type { Pane } from '../../agents/pane.ts';
import { INTERLOCK } from '../../rights/caller.ts';
import { type Collection, unattended } from '../../store/collection.ts';
import type { Services } from '../services.ts';
import { Timetable } from '../timetable.ts';
import { wakeUp } from './wake-up.ts';

const OWNER = 'mail-notifier';
const DEFAULT_INTERVAL_SECONDS = 5;

/** `announced` holds the ids of the messages that the last wake-up was for. */
const Setting = NotifierView.extend({ id: z.string(), announced: z.array(z.string()) });
type Setting = z.infer<typeof Setting>;

type Needs = Pick<Services, 'store' | 'agents' | 'queues' | 'mail'>;

/** Emits `changed` with the id of the agent whose notifier was set. */
export class MailNotifier extends EventEmitter<{ changed: [string] }> {
  readonly #services: Needs;
  readonly #stored: Collection<Setting>;
  readonly #timetable: Timetable;

  constructor(services: Needs, clock: Clock) {
    super();
    this.#services = services;
    this.#stored = services.store.collection('mail_notifiers', Setting);
    this.#timetable = new Timetable(clock, (now) => this.#review(now));
    services.mail.on('changed', () => this.#timetable.review());
    services.queues.on('moved', ({ owner }) => owner === OWNER && this.#timetable.reviewSoon());
    services.agents.on('opened', () => this.#timetable.reviewSoon());
    services.agents.on('closed', ({ id }) => unattended(() => this.#stored.delete(id)));
  }

  of(pane: Pane): NotifierView {
    return NotifierView.parse(this.#setting(pane));
  }

  set(pane: Pane, { enabled, interval_seconds }: NotifierChange): NotifierView {
    const last = this.#setting(pane);
    this.#stored.put({ ...last, enabled, interval_seconds: interval_seconds ?? last.interval_seconds });
    this.#timetable.review();
    this.emit('changed', pane.id);
    return this.of(pane);
  }

  stop(): void {
    this.#timetable.stop();
  }

  #setting({ id }: Pane): Setting {
    return this.#stored.get(id) ?? { id, enabled: false, interval_seconds: DEFAULT_INTERVAL_SECONDS, announced: [] };
  }

  #review(now: number): number[] {
    const panes = this.#services.agents.list().filter(({ id }) => this.#stored.get(id));
    for (const pane of panes) unattended(() => this.#tend(pane, now));
    return panes.flatMap((pane) => this.#due(pane) ?? []);
  }

  #tend(pane: Pane, now: number): void {
    const queue = this.#services.queues.of(pane.id);
    const [setting, unread, due] = [this.#setting(pane), this.#unread(pane), this.#due(pane)];
    const entry = queue.openFor(OWNER);
    if (entry && entry.state !== 'accepted') return;
    if (entry && unread.length === 0) {
      queue.cancel(entry.id, INTERLOCK);
      this.#stored.put({ ...setting, announced: [] });
    } else if (due !== undefined && (entry || due <= now) && pane.view().is_agent) {
      const prompt = wakeUp(unread);
      if (entry) queue.edit(entry.id, { prompt }, INTERLOCK);
      else queue.add({ kind: 'submit_prompt', prompt, source: 'mail', caller: INTERLOCK, owner: OWNER });
      this.#stored.put({ ...setting, announced: unread.map(({ id }) => id) });
    }
  }

  /** The mail that a wake-up would be for. */
  #unread(pane: Pane): MessageView[] {
    return this.#setting(pane).enabled ? this.#services.mail.unread(pane.id) : [];
  }

  #due(pane: Pane): number | undefined {
    const { announced, interval_seconds } = this.#setting(pane);
    const first = this.#unread(pane).find(({ id }) => !announced.includes(id));
    return first && Date.parse(first.sent_at) + interval_seconds * 1000;
  }
}
