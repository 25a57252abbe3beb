/** Starts tasks as places come free, and stores each one's state as soon as there is news that changes it. */
import { isDeepStrictEqual } from 'node:util';
import type { Cancel, Clock } from '../../../shared/clock.ts';
import type { InterlockEvent } from '../../../shared/events.ts';
import { isFinal, type TaskView } from '../../../shared/tasks.ts';
import type { Registry } from '../../agents/registry.ts';
import { INTERLOCK } from '../../rights/caller.ts';
import type { SettingsFile } from '../../settings/file.ts';
import { unattended } from '../../store/collection.ts';
import type { EventLog } from '../../store/event-log.ts';
import { Topic } from '../../store/news.ts';
import type { Store } from '../../store/store.ts';
import type { Launcher } from '../launcher.ts';
import type { Request } from '../queue/ledger.ts';
import type { Queues } from '../queue/queues.ts';
import { Records, type Task, viewOf } from './records.ts';
import { failure } from './status.ts';
import { Worker } from './worker.ts';

/** How long after a failed write the tasks are looked at again. */
const RETRY_MS = 1000;

export class Supervisor {
  readonly changed: Topic<TaskView>;
  readonly records: Records;
  readonly #store: Store;
  readonly #events: EventLog;
  readonly #settings: SettingsFile;
  readonly #agents: Registry;
  readonly #queues: Queues;
  readonly #launcher: Launcher;
  readonly #clock: Clock;
  readonly #launches = new Map<string, Promise<void>>();
  readonly #deadlines = new Map<string, Cancel>();
  readonly #stopping = new AbortController();
  #cancelRetry: Cancel | undefined;
  #isHandingOver = false;

  constructor(
    store: Store,
    events: EventLog,
    settings: SettingsFile,
    agents: Registry,
    queues: Queues,
    launcher: Launcher,
    clock: Clock,
  ) {
    this.changed = new Topic(store.news);
    this.records = new Records(store, (task, before) => this.#publish(task, before));
    this.#store = store;
    this.#events = events;
    this.#settings = settings;
    this.#agents = agents;
    this.#queues = queues;
    this.#launcher = launcher;
    this.#clock = clock;
  }

  /** Takes up the stored tasks. Call it once their panes are open again. */
  start(): void {
    const { signal } = this.#stopping;
    this.#agents.changed.on(({ id }) => this.#commitFor(id), signal);
    this.#agents.closed.on(({ id }) => this.#commitFor(id), signal);
    this.#events.on((event) => this.#hear(event), signal);
    this.#queues.moved.on((request) => this.#follow(request), signal);
    this.#settings.changed.on(() => this.fillPlaces(), signal);
    this.#catchUp('Interlock stopped while its agent was starting.');
  }

  /** Before a shut-down, whose ending of panes fails no task. */
  stop(): void {
    this.#stopping.abort();
    this.#cancelRetry?.();
    for (const cancel of this.#deadlines.values()) cancel();
  }

  /** Before the panes go to another core, which would take a launch that is under way for a failed one. */
  async handOver(): Promise<void> {
    this.#isHandingOver = true;
    await Promise.all(this.#launches.values());
  }

  /** Launches waiting tasks, up to `tasks.at_once`. */
  fillPlaces(): void {
    if (!this.#running || this.#isHandingOver) return;
    const { unfinished } = this.records;
    const waiting = unfinished.filter(({ launched }) => !launched);
    const free = this.#settings.current.tasks.at_once - (unfinished.length - waiting.length);
    for (const { id } of waiting.slice(0, Math.max(0, free))) {
      this.#attempt(() => {
        const launch = this.#launch(this.records.update(id, { launched: true, detail: 'Its agent is starting.' }))
          .catch(({ message }: Error) => this.#fail(id, 'spawn_failed', message))
          .finally(() => this.#launches.delete(id));
        this.#launches.set(id, launch);
      });
    }
  }

  /** Resolves once the task's agent has a pane, unless the task has failed or waits for a place. */
  async launched(id: string): Promise<void> {
    await this.#launches.get(id);
  }

  /** Before a worktree's panes are closed, which would fail the task that works there. */
  cancelIn(worktreeId: string): void {
    const task = this.records.unfinished.find(({ worktree }) => worktree?.id === worktreeId);
    if (task) this.commit(task.id, { state: 'canceled', status_reason: null, detail: 'Its worktree was taken away.' });
  }

  workerOf(task: Task): Worker | undefined {
    const pane = task.agent_id === null ? undefined : this.#agents.find(task.agent_id);
    return pane && new Worker(task, pane, this.#queues.of(pane.id));
  }

  /** Reads the evidence and stores the state, with no moment between for a decision to fall into. */
  commit(id: string, change: Partial<Task> = {}): Task {
    const known = { ...this.records.get(id), ...change };
    const observed =
      isFinal(known) || known.agent_id === null
        ? {}
        : (this.workerOf(known)?.observe() ?? failure('agent_exited', 'Its pane was closed.'));
    const save = (): Task => {
      const task = this.records.update(id, { ...change, ...observed });
      if (isFinal(task)) this.workerOf(task)?.dismiss();
      return task;
    };
    const task = isFinal({ ...known, ...observed }) ? this.#store.transaction(save) : save();
    this.#limitUnreadiness(id, this.workerOf(task)?.unready ?? false);
    return task;
  }

  get #running(): boolean {
    return !this.#stopping.signal.aborted;
  }

  /** The caller's rights were checked when the task was made. The objective is queued once the task knows its pane. */
  async #launch({ id, objective, caller, order: { agent, worktree } }: Task): Promise<void> {
    const givenUp = (): boolean => !this.#running || isFinal(this.records.get(id));
    const checkpoint = (): void => {
      if (givenUp()) throw new Error('The task was given up.');
    };
    const order = { ...agent, env: { ...agent.env, INTERLOCK_TASK: id }, worktree };
    const errand = { purpose: objective, task_id: id, askedBy: caller, checkpoint };
    const { pane, worktree: made } = await this.#launcher.start(order, INTERLOCK, errand);
    if (made)
      this.records.update(id, { worktree: { id: made.id, path: made.path, branch: made.branch, removed: false } });
    if (givenUp()) return this.#agents.close(pane.id);
    this.workerOf(this.records.update(id, { agent_id: pane.id, agent: pane.name }))?.brief();
  }

  /** Whatever a full disk keeps from being saved is made up for once there is room. */
  #attempt(write: () => void): void {
    const why = unattended(write);
    if (why === null || !this.#running) return;
    this.#cancelRetry ??= this.#clock.after(RETRY_MS, () => {
      this.#cancelRetry = undefined;
      this.#catchUp(why);
    });
  }

  /** `cause` is what cut short the launches that are neither done nor under way. */
  #catchUp(cause: string): void {
    for (const task of this.records.all) {
      if (!this.#launches.has(task.id)) this.#attempt(() => this.#recover(task, cause));
    }
    this.fillPlaces();
  }

  #recover(task: Task, cause: string): void {
    if (!isFinal(task) && task.launched && task.agent_id === null) this.#fail(task.id, 'spawn_failed', cause);
    const now = this.commit(task.id);
    if (!isFinal(now)) this.workerOf(now)?.brief();
  }

  #hear(event: InterlockEvent): void {
    const { kind, agent_id } = event;
    if (kind === 'turn_started') this.#commitFor(agent_id, { turn_seen: true });
    else if (kind === 'decision_opened' || kind === 'decision_closed') this.#commitFor(agent_id);
    else if (kind === 'task_changed' && isFinal(event)) this.fillPlaces();
  }

  #follow({ agent_id, source, kind, state }: Request): void {
    if (source !== 'task' || kind !== 'submit_prompt') return;
    this.#commitFor(agent_id, state === 'submitting' || state === 'parked' ? { turn_seen: false } : {});
    const task = this.records.ofWorker(agent_id);
    // It was canceled with this prompt already on its way.
    if (task?.state === 'canceled' && state === 'running')
      unattended(() => this.workerOf(task)?.interrupt(task.caller));
  }

  #commitFor(agentId: string, change?: Partial<Task>): void {
    const task = this.records.ofWorker(agentId);
    if (task) this.#attempt(() => this.commit(task.id, isFinal(task) ? {} : change));
  }

  #limitUnreadiness(id: string, unready: boolean): void {
    if (!unready) {
      this.#deadlines.get(id)?.();
      this.#deadlines.delete(id);
    } else if (this.#running && !this.#deadlines.has(id)) {
      const seconds = this.#settings.current.tasks.ready_timeout_seconds;
      const expire = (): void => {
        this.#deadlines.delete(id);
        const detail = `Its agent was not ready for ${seconds} s. ${this.records.get(id).detail ?? ''}`;
        this.#fail(id, 'ready_timeout', detail.trimEnd());
      };
      this.#deadlines.set(id, this.#clock.after(seconds * 1000, expire));
    }
  }

  #fail(id: string, ...why: Parameters<typeof failure>): void {
    if (this.#running) this.#attempt(() => this.commit(id, failure(...why)));
  }

  #publish(task: Task, before: Task | undefined): void {
    this.changed.publish(viewOf(task));
    const { id, state, status_reason, agent, agent_id } = task;
    if (state === before?.state && isDeepStrictEqual(status_reason, before.status_reason)) return;
    const worker = { agent: agent ?? '', agent_id: agent_id ?? '' };
    this.#events.publish({ kind: 'task_changed', task_id: id, state, status_reason, ...worker });
  }
}
