/** Every agent's reminders. One that is due joins the end of its agent's queue, where it has one entry at most. */
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { Addressee } from '../../shared/agents.ts';
import type { Clock } from '../../shared/clock.ts';
import { newId } from '../../shared/ids.ts';
import { MAX_PROMPT_BYTES } from '../../shared/prompts.ts';
import { Refusal } from '../../shared/refusal.ts';
import { type ReminderSpec, ReminderView } from '../../shared/reminders.ts';
import type { Pane } from '../agents/pane.ts';
import type { Registry } from '../agents/registry.ts';
import { Caller, INTERLOCK, senderOf } from '../rights/caller.ts';
import { requireNotHeld, requireOwner } from '../rights/rules.ts';
import { type Collection, unattended } from '../store/collection.ts';
import type { EventLog } from '../store/event-log.ts';
import { Topic } from '../store/news.ts';
import type { Store } from '../store/store.ts';
import { isFinished, type Request } from './queue/ledger.ts';
import type { Queues } from './queue/queues.ts';
import { type Review, Timetable } from './timetable.ts';

const MAX_PER_AGENT = 100;
/** Two of the longest prompts. A window is sent an agent's whole list at each change. */
const MAX_CHARACTERS_PER_AGENT = 2 * MAX_PROMPT_BYTES;

const Reminder = ReminderView.omit({ reminder_id: true, sender: true, next_due_at_utc: true }).extend({
  id: z.string(),
  agent_id: z.string(),
  /** Whose words the prompt is, whoever changes the reminder later. */
  caller: Caller,
  due: z.number(),
  /** It was the operator who paused it. */
  held: z.boolean().optional(),
  addressee: Addressee.optional(),
});
type Reminder = z.infer<typeof Reminder>;

type Schedule = Omit<Reminder, 'id' | 'agent_id' | 'caller' | 'created_at_utc'>;

export class Reminders {
  /** The id of the agent whose reminders are different now. */
  readonly changed: Topic<string>;
  readonly #store: Store;
  readonly #events: EventLog;
  readonly #agents: Registry;
  readonly #queues: Queues;
  readonly #clock: Clock;
  readonly #stored: Collection<Reminder>;
  readonly #timetable: Timetable;
  readonly #unannounced = new Set<string>();

  constructor(store: Store, events: EventLog, agents: Registry, queues: Queues, clock: Clock) {
    this.changed = new Topic(store.news);
    this.#store = store;
    this.#events = events;
    this.#agents = agents;
    this.#queues = queues;
    this.#clock = clock;
    this.#stored = store.collection('reminders', Reminder, ({ agent_id }) => agent_id);
    this.#timetable = new Timetable(clock, (now) => this.#review(now));
    agents.opened.on(() => store.news.afterwards(this.#timetable.review));
    agents.closed.on((pane) => {
      unattended(() => store.transaction(() => this.#of(pane).map((reminder) => this.#forget(reminder))));
    });
    queues.moved.on((request) => unattended(() => this.#follow(request)));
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
    this.#requireRoomFor(pane, charactersOf(specs));
    for (const { prompt } of specs) pane.check(prompt, caller);
    const now = this.#clock.now();
    const origin = {
      agent_id: pane.id,
      addressee: pane.addressee,
      caller,
      created_at_utc: new Date(now).toISOString(),
    };
    const added = this.#store.transaction(() =>
      specs.map((spec) => this.#put({ id: newId('rem'), ...origin, ...scheduled(spec, now) })),
    );
    this.#timetable.review();
    return added.map(viewOf);
  }

  replace(pane: Pane, id: string, spec: ReminderSpec, caller: Caller): ReminderView {
    const reminder = this.#own(pane, id, caller);
    this.#requireRoomFor(pane, spec.prompt.length - reminder.prompt.length);
    pane.check(spec.prompt, reminder.caller);
    return this.#change(reminder, scheduled(spec, this.#clock.now()), caller);
  }

  setPaused(pane: Pane, id: string, paused: boolean, caller: Caller): ReminderView {
    return this.#change(this.#own(pane, id, caller), { paused }, caller);
  }

  delete(pane: Pane, id: string, caller: Caller): void {
    this.#store.transaction(() => this.#forget(this.#withdraw(this.#own(pane, id, caller))));
  }

  stop(): void {
    this.#timetable.stop();
  }

  #change(reminder: Reminder, change: Partial<Reminder>, caller: Caller): ReminderView {
    requireNotHeld(caller, reminder);
    const held = caller.role === 'operator' && change.paused;
    const changed = this.#store.transaction(() => this.#put({ ...this.#withdraw(reminder), ...change, held }));
    this.#timetable.review();
    return viewOf(changed);
  }

  /** Only growth is refused, so reminders that an earlier version took can still be changed. */
  #requireRoomFor(pane: Pane, characters: number): void {
    const total = charactersOf(this.#of(pane)) + characters;
    if (characters <= 0 || total <= MAX_CHARACTERS_PER_AGENT) return;
    const limit = `the limit is ${MAX_CHARACTERS_PER_AGENT}`;
    throw new Refusal(
      'conflict',
      `The prompts of this agent's reminders would hold ${total} characters, and ${limit}.`,
    );
  }

  *#review(now: number): Review {
    const armed = (): Reminder[] => this.#agents.list().flatMap((pane) => this.#of(pane).filter(isArmed));
    for (const { id } of armed().filter(({ due }) => due <= now)) {
      // It may have been changed or deleted, or its pane closed, since the last slice.
      const reminder = this.#stored.get(id);
      if (!reminder || !isArmed(reminder) || reminder.due > now || !this.#agents.find(reminder.agent_id)) continue;
      unattended(() => this.#fire(reminder, this.#clock.now()));
      yield reminder.prompt.length;
    }
    return armed().map(({ due }) => due);
  }

  #fire(reminder: Reminder, now: number): void {
    const { id, agent_id, prompt, caller, mode, addressee } = reminder;
    const queue = this.#queues.of(agent_id);
    const entry = queue.openFor(id);
    // This entry is from before the reminder was replaced, so the new prompt is still owed.
    if (entry && entry.state !== 'accepted' && mode === 'one_off') return;
    try {
      this.#store.transaction(() => {
        const request =
          entry ?? queue.add({ kind: 'submit_prompt', prompt, source: 'reminder', caller, owner: id, addressee });
        this.#put({ ...reminder, due: dueAfter(reminder, now), request_id: request.id, detail: null });
      });
      if (!entry)
        this.#events.publish({
          kind: 'reminder_due',
          agent: this.#agents.get(agent_id).name,
          agent_id,
          reminder_id: id,
        });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#put({ ...reminder, detail: error.message });
    }
  }

  #follow(request: Request): void {
    const reminder = this.#stored.get(request.owner ?? '');
    if (!reminder) return;
    const over = request.state === 'running' || isFinished(request);
    if (over && reminder.mode === 'one_off' && reminder.request_id === request.id) this.#forget(reminder);
    // The user may have let its entry go to another agent, and its repeats follow.
    else if (request.state === 'running') this.#put({ ...reminder, addressee: request.addressee });
    this.#store.news.afterwards(this.#timetable.review);
  }

  /** Takes its waiting entry out of the queue. The reminder forgets the entry, or a one-off would end along with it. */
  #withdraw(reminder: Reminder): Reminder {
    const queue = this.#queues.of(reminder.agent_id);
    const entry = queue.openFor(reminder.id);
    if (entry?.state !== 'accepted') return reminder;
    queue.cancel(entry.id, INTERLOCK);
    return { ...reminder, request_id: null };
  }

  #of(pane: Pane): Reminder[] {
    return this.#stored.inGroup(pane.id).sort((a, b) => a.ranking - b.ranking || a.due - b.due);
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
    if (isDeepStrictEqual(reminder, this.#stored.get(reminder.id))) return reminder;
    this.#stored.put(reminder);
    this.#announce(reminder.agent_id);
    return reminder;
  }

  #forget({ id, agent_id }: Reminder): void {
    this.#stored.delete(id);
    this.#announce(agent_id);
  }

  /** Once for any number of changes in a step, since each listener reads the agent's whole list. */
  #announce(agentId: string): void {
    this.#unannounced.add(agentId);
    this.#store.news.afterwards(this.#publish);
  }

  readonly #publish = (): void => {
    for (const agentId of this.#unannounced) this.changed.publish(agentId);
    this.#unannounced.clear();
  };
}

function charactersOf(reminders: readonly { prompt: string }[]): number {
  return reminders.reduce((sum, { prompt }) => sum + prompt.length, 0);
}

function scheduled(spec: ReminderSpec, now: number): Schedule {
  const { start_after_seconds, deliver_at_utc, interval_seconds = null, ...rest } = spec;
  const due = deliver_at_utc ? Date.parse(deliver_at_utc) : now + (start_after_seconds ?? 0) * 1000;
  return { ...rest, interval_seconds, due, request_id: null, detail: null };
}

/** Whether its time, when it comes, puts anything in the queue. */
function isArmed({ paused, mode, request_id }: Reminder): boolean {
  return !paused && (mode === 'repeat' || request_id === null);
}

/** A repeat keeps its rhythm, and skips the times that it missed. */
function dueAfter({ due, interval_seconds }: Reminder, now: number): number {
  if (interval_seconds === null) return due;
  const interval = interval_seconds * 1000;
  return due + (Math.floor((now - due) / interval) + 1) * interval;
}

function viewOf(reminder: Reminder): ReminderView {
  const { id, caller, due } = reminder;
  const next_due_at_utc = new Date(due).toISOString();
  return ReminderView.parse({ ...reminder, reminder_id: id, sender: senderOf(caller), next_due_at_utc });
}
