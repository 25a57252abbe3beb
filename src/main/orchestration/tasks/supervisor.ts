/** Starts tasks as places come free, and commits each one's state in the same tick as the news that changes it. */
import { isDeepStrictEqual } from 'node:util';
import type { RecordedEvent } from '../../../shared/events.ts';
import { Refusal } from '../../../shared/refusal.ts';
import { isFinal } from '../../../shared/tasks.ts';
import type { Pane } from '../../agents/pane.ts';
import { unattended } from '../../store/collection.ts';
import type { Request } from '../queue/ledger.ts';
import type { Services } from '../services.ts';
import { Records, type Task } from './records.ts';
import { failure } from './standing.ts';
import { Worker } from './worker.ts';

/** How long after a failed write the tasks are looked at again. */
const RETRY_MS = 1000;

export type TaskServices = Pick<Services, 'store' | 'settings' | 'events' | 'agents' | 'queues' | 'worktrees'>;

export class Supervisor {
  readonly records: Records;
  readonly #services: TaskServices;
  readonly #launches = new Map<string, Promise<void>>();
  readonly #deadlines = new Map<string, NodeJS.Timeout>();
  #retry: NodeJS.Timeout | undefined;
  #running = false;

  constructor(services: TaskServices, changed: (task: Task) => void) {
    this.#services = services;
    this.records = new Records(services.store, (task, before) => {
      changed(task);
      if (task.state === before?.state && isDeepStrictEqual(task.status_reason, before.status_reason)) return;
      // The news that moved it is still being told, and must reach every listener first.
      queueMicrotask(() => this.#announce(task));
    });
  }

  /** Takes up what the last run left, once its panes are open again. */
  start(): void {
    const { agents, events, queues, settings } = this.#services;
    this.#running = true;
    agents.on('changed', this.#see).on('closed', this.#see);
    events.on('event', this.#hear);
    queues.on('moved', this.#follow);
    settings.on('changed', this.fillPlaces);
    this.#catchUp('Interlock stopped while its agent was starting.');
  }

  stop(): void {
    const { agents, events, queues, settings } = this.#services;
    this.#running = false;
    agents.off('changed', this.#see).off('closed', this.#see);
    events.off('event', this.#hear);
    queues.off('moved', this.#follow);
    settings.off('changed', this.fillPlaces);
    clearTimeout(this.#retry);
    for (const deadline of this.#deadlines.values()) clearTimeout(deadline);
  }

  readonly fillPlaces = (): void => {
    if (!this.#running) return;
    const { unfinished } = this.records;
    const waiting = unfinished.filter(({ launched }) => !launched);
    const free = this.#services.settings.current.tasks.at_once - (unfinished.length - waiting.length);
    for (const { id } of waiting.slice(0, Math.max(0, free))) {
      this.#attempt(() => {
        const launch = this.#launch(this.records.update(id, { launched: true, detail: 'Its agent is starting.' }))
          .catch(({ message }: Error) => this.#fail(id, 'spawn_failed', message))
          .finally(() => this.#launches.delete(id));
        this.#launches.set(id, launch);
      });
    }
  };

  /** Resolves once the task's agent has a pane, unless the task has failed or waits for a place. */
  async launched(id: string): Promise<void> {
    await this.#launches.get(id);
  }

  workerOf(task: Task): Worker | undefined {
    const pane = task.agent_id === null ? undefined : this.#services.agents.find(task.agent_id);
    return pane && new Worker(task, pane, this.#services.queues.of(pane.id));
  }

  /** Reads the evidence and stores the state, with no moment between for a decision to fall into. */
  commit(id: string, change: Partial<Task> = {}): Task {
    const known = { ...this.records.get(id), ...change };
    const observed =
      isFinal(known) || known.agent_id === null
        ? {}
        : (this.workerOf(known)?.observe() ?? failure('agent_exited', 'Its pane was closed.'));
    const task = this.records.update(id, { ...change, ...observed });
    const worker = this.workerOf(task);
    this.#limitUnreadiness(id, worker?.unready ?? false);
    if (isFinal(task)) worker?.dismiss();
    return task;
  }

  async #launch({ id, order: { agent, worktree: wanted } }: Task): Promise<void> {
    const { agents, worktrees } = this.#services;
    const givenUp = (): boolean => !this.#running || isFinal(this.records.get(id));
    // Checked first, so that a mistake leaves no branch behind.
    let { cwd, failure: cause } = await agents.starter.plan(agent);
    if (agent.name && agents.find(agent.name)) cause ??= `An agent named "${agent.name}" is already open.`;
    if (cause) throw new Refusal('invalid_request', cause);
    if (wanted && !givenUp()) {
      const { branch = `interlock/${id.replace('_', '-')}`, base } = wanted === true ? {} : wanted;
      const made = await worktrees.create({ folder: cwd, branch, base });
      this.records.update(id, { worktree: { id: made.id, path: made.path, branch, removed: false } });
      cwd = made.folder;
    }
    if (givenUp()) return;
    const pane = await agents.start({ ...agent, cwd, env: { ...agent.env, INTERLOCK_TASK: id } });
    if (givenUp()) return agents.close(pane.id);
    this.workerOf(this.records.update(id, { agent_id: pane.id, agent: pane.name }))?.brief();
  }

  /** Whatever a full disk keeps from being saved is made up for once there is room. */
  #attempt(write: () => void): void {
    const why = unattended(write);
    if (why === null || !this.#running) return;
    this.#retry ??= setTimeout(() => {
      this.#retry = undefined;
      this.#catchUp(why);
    }, RETRY_MS);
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

  readonly #see = ({ id }: Pane): void => this.#commitFor(id);

  readonly #hear = ({ kind, agent_id }: RecordedEvent): void => {
    if (kind === 'turn_started') this.#commitFor(agent_id, { turn_seen: true });
    else if (kind === 'decision_opened' || kind === 'decision_closed') this.#commitFor(agent_id);
  };

  readonly #follow = ({ agent_id, source, kind, state }: Request): void => {
    if (source !== 'task' || kind !== 'submit_prompt') return;
    this.#commitFor(agent_id, state === 'submitting' || state === 'parked' ? { turn_seen: false } : {});
    const task = this.records.ofWorker(agent_id);
    // It was canceled with this prompt already on its way.
    if (task?.state === 'canceled' && state === 'running')
      unattended(() => this.workerOf(task)?.interrupt(task.caller));
  };

  #commitFor(agentId: string, change?: Partial<Task>): void {
    const task = this.records.ofWorker(agentId);
    if (task) this.#attempt(() => this.commit(task.id, isFinal(task) ? {} : change));
  }

  #limitUnreadiness(id: string, unready: boolean): void {
    if (!unready) {
      clearTimeout(this.#deadlines.get(id));
      this.#deadlines.delete(id);
    } else if (this.#running && !this.#deadlines.has(id)) {
      const seconds = this.#services.settings.current.tasks.ready_timeout_seconds;
      const expire = (): void => {
        this.#deadlines.delete(id);
        const detail = `Its agent was not ready for ${seconds} s. ${this.records.get(id).detail ?? ''}`;
        this.#fail(id, 'ready_timeout', detail.trimEnd());
      };
      this.#deadlines.set(id, setTimeout(expire, seconds * 1000));
    }
  }

  #fail(id: string, ...why: Parameters<typeof failure>): void {
    if (this.#running) this.#attempt(() => this.commit(id, failure(...why)));
  }

  #announce(task: Task): void {
    const { id, state, status_reason, agent, agent_id } = task;
    const worker = { agent: agent ?? '', agent_id: agent_id ?? '' };
    this.#services.events.record({ kind: 'task_changed', task_id: id, state, status_reason, ...worker });
    if (isFinal(task)) this.fillPlaces();
  }
}
