/** Every agent's reminders. One that is due joins the end of its agent's queue, where it has one entry at most. */
import { EventEmitter } from 'node:events';
import type { Clock } from '../../../shared/clock.ts';
import { newId } from '../../../shared/ids.ts';
import { Refusal } from '../../../shared/refusal.ts';
import type { ReminderSpec, ReminderView } from '../../../shared/reminders.ts';
import type { Pane } from '../../agents/pane.ts';
import { type Caller, INTERLOCK } from '../../rights/caller.ts';
import { requireNotHeld, requireOwner } from '../../rights/rules.ts';
import { type Collection, unattended } from '../../store/collection.ts';
import { isFinished, type Request } from '../queue/ledger.ts';
import type { Services } from '../services.ts';
import { Timetable } from '../timetable.ts';
import { dueAfter, isArmed, Reminder, scheduled, viewOf } from './reminder.ts';

const MAX_PER_AGENT = 100;

type Needs = Pick<Services, 'store' | 'agents' | 'queues' | 'events'>;

/** Emits `changed` with the id of the agent whose reminders are different now. */
export class Reminders extends EventEmitter<{ changed: [string] }> {
  readonly #services: Needs;
  readonly #clock: Clock;
  readonly #stored: Collection<Reminder>;
  readonly #timetable: Timetable;

  constructor(services: Needs, clock: Clock) {
    super();
    this.#services = services;
    this.#clock = clock;
    this.#stored = services.store.collection('reminders', Reminder);
    this.#timetable = new Timetable(clock, (now) => this.#review(now));
    services.agents.on('opened', () => this.#timetable.reviewSoon());
    services.agents.on('closed', (pane) => {
      for (const reminder of this.#of(pane)) unattended(() => this.#forget(reminder));
    });
    services.queues.on('moved', (request) => unattended(() => this.#follow(request)));
  }

  list(pane: Pane): ReminderView[] {
    return this.#of(pane).map(viewOf);
  }

  get(pane: Pane, id: string): ReminderView {
    return viewOf(this.#find(pane, id));
  }

  /** If one of them is refused, none is added. */
  add(pane: Pane, specs: ReminderSpec[], caller: Caller): ReminderView[] {
    if (this.#of(pane).length + specs.length > MAX_PER_AGENT)
      throw new Refusal('conflict', `An agent can have ${MAX_PER_AGENT} reminders at most.`);
    for (const { prompt } of specs) pane.check(prompt, caller);
    const now = this.#clock.now();
    const origin = {
      agent_id: pane.id,
      addressee: pane.addressee,
      caller,
      created_at_utc: new Date(now).toISOString(),
    };
    const added = specs.map((spec) => this.#put({ id: newId('rem'), ...origin, ...scheduled(spec, now) }));
    this.#timetable.review();
    return added.map(viewOf);
  }

  replace(pane: Pane, id: string, spec: ReminderSpec, caller: Caller): ReminderView {
    const reminder = this.#own(pane, id, caller);
    pane.check(spec.prompt, reminder.caller);
    return this.#change(reminder, scheduled(spec, this.#clock.now()), caller);
  }

  setPaused(pane: Pane, id: string, paused: boolean, caller: Caller): ReminderView {
    return this.#change(this.#own(pane, id, caller), { paused }, caller);
  }

  delete(pane: Pane, id: string, caller: Caller): void {
    this.#forget(this.#withdraw(this.#own(pane, id, caller)));
  }

  stop(): void {
    this.#timetable.stop();
  }

  #change(reminder: Reminder, change: Partial<Reminder>, caller: Caller): ReminderView {
    requireNotHeld(caller, reminder);
    const held = caller.role === 'operator' && change.paused;
    const changed = this.#put({ ...this.#withdraw(reminder), ...change, held });
    this.#timetable.review();
    return viewOf(changed);
  }

  #review(now: number): number[] {
    const { agents } = this.#services;
    const armed = (): Reminder[] => agents.list().flatMap((pane) => this.#of(pane).filter(isArmed));
    for (const reminder of armed()) if (reminder.due <= now) unattended(() => this.#fire(reminder, now));
    return armed().map(({ due }) => due);
  }

  #fire(reminder: Reminder, now: number): void {
    const { id, agent_id, prompt, caller, mode, addressee } = reminder;
    const { agents, queues, events } = this.#services;
    const queue = queues.of(agent_id);
    const entry = queue.openFor(id);
    // This entry is from before the reminder was replaced, so the new prompt is still owed.
    if (entry && entry.state !== 'accepted' && mode === 'one_off') return;
    try {
      const request =
        entry ?? queue.add({ kind: 'submit_prompt', prompt, source: 'reminder', caller, owner: id, addressee });
      this.#put({ ...reminder, due: dueAfter(reminder, now), request_id: request.id, detail: null });
      if (!entry) events.record({ kind: 'reminder_due', agent: agents.get(agent_id).name, agent_id, reminder_id: id });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.message !== reminder.detail) this.#put({ ...reminder, detail: error.message });
    }
  }

  #follow(request: Request): void {
    const reminder = this.#stored.get(request.owner ?? '');
    if (!reminder) return;
    const over = request.state === 'running' || isFinished(request);
    if (over && reminder.mode === 'one_off' && reminder.request_id === request.id) this.#forget(reminder);
    // The user may have let its entry go to another agent, and its repeats follow.
    else if (request.state === 'running') this.#put({ ...reminder, addressee: request.addressee });
    this.#timetable.reviewSoon();
  }

  /** Takes its waiting entry out of the queue. The two are parted first, or a one-off would end with its entry. */
  #withdraw(reminder: Reminder): Reminder {
    const queue = this.#services.queues.of(reminder.agent_id);
    const entry = queue.openFor(reminder.id);
    if (entry?.state !== 'accepted') return reminder;
    const parted = this.#put({ ...reminder, request_id: null });
    queue.cancel(entry.id, INTERLOCK);
    return parted;
  }

  #of(pane: Pane): Reminder[] {
    const own = this.#stored.all().filter(({ agent_id }) => agent_id === pane.id);
    return own.sort((a, b) => a.ranking - b.ranking || a.due - b.due);
  }

  #find(pane: Pane, id: string): Reminder {
    const reminder = this.#stored.get(id);
    if (reminder?.agent_id !== pane.id) throw new Refusal('not_found', `${pane.name} has no reminder "${id}".`);
    return reminder;
  }

  #own(pane: Pane, id: string, caller: Caller): Reminder {
    const reminder = this.#find(pane, id);
    requireOwner(caller, reminder, 'reminder');
    return reminder;
  }

  #put(reminder: Reminder): Reminder {
    this.#stored.put(reminder);
    this.emit('changed', reminder.agent_id);
    return reminder;
  }

  #forget({ id, agent_id }: Reminder): void {
    this.#stored.delete(id);
    this.emit('changed', agent_id);
  }
}
