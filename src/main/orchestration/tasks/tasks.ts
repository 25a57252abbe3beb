/** What a caller can do with tasks. The supervisor moves them on between calls. */
import { Refusal } from '../../../shared/refusal.ts';
import { isFinal, type NewTask, type TaskReport, type TaskView } from '../../../shared/tasks.ts';
import { permitted } from '../../admission/prompt.ts';
import type { Registry } from '../../agents/registry.ts';
import type { Caller } from '../../rights/caller.ts';
import { requireOwner, requireRightToReport } from '../../rights/rules.ts';
import { unattended } from '../../store/collection.ts';
import type { Topic } from '../../store/news.ts';
import type { Store } from '../../store/store.ts';
import type { Cleaner } from '../worktrees/cleaner.ts';
import type { Worktrees } from '../worktrees/worktrees.ts';
import { type Records, type Task, viewOf } from './records.ts';
import type { Supervisor } from './supervisor.ts';
import { briefing } from './worker.ts';

/** In place of an id: the task that the calling pane works on. */
const CURRENT = 'current';

export class Tasks {
  readonly changed: Topic<TaskView>;
  readonly #store: Store;
  readonly #agents: Registry;
  readonly #worktrees: Worktrees;
  readonly #cleaner: Cleaner;
  readonly #supervisor: Supervisor;
  readonly #records: Records;

  constructor(store: Store, agents: Registry, worktrees: Worktrees, cleaner: Cleaner, supervisor: Supervisor) {
    this.changed = supervisor.changed;
    this.#store = store;
    this.#agents = agents;
    this.#worktrees = worktrees;
    this.#supervisor = supervisor;
    this.#cleaner = cleaner;
    this.#records = supervisor.records;
    worktrees.records.changed.on((id) => unattended(() => this.#followWorktree(id)));
  }

  list(): TaskView[] {
    return this.#records.all.filter(({ dismissed }) => !dismissed).map(viewOf);
  }

  get(id: string, caller: Caller): TaskView {
    return viewOf(this.#find(id, caller));
  }

  async create(request: NewTask, caller: Caller): Promise<TaskView> {
    const beside = caller.role === 'pane' ? this.#agents.get(caller.paneId).view().cwd : undefined;
    const { provider, cwd } = await this.#agents.planFor(
      { ...request.agent, cwd: request.agent.cwd ?? beside },
      caller,
    );
    if (!provider.isAgent) throw new Refusal('invalid_request', 'A task needs an agent, and a plain shell is none.');
    for (const text of [request.objective, briefing(request.objective)]) permitted(text, provider, caller);

    // Nothing is awaited between looking and adding, so calls that overlap make one task.
    const { id } = this.#records.repeated(request, caller) ?? this.#records.add(request, cwd, caller);
    this.#supervisor.fillPlaces();
    await this.#supervisor.launched(id);
    return this.get(id, caller);
  }

  report(id: string, { status, summary }: TaskReport, caller: Caller): TaskView {
    const task = this.#find(id, caller);
    requireRightToReport(caller, task.agent_id);
    if (task.state !== status || task.summary !== summary) refuseIfFinal(task);
    const detail = caller.role === 'pane' ? 'Reported by its agent.' : 'Reported by the operator.';
    return viewOf(this.#supervisor.commit(task.id, { state: status, status_reason: null, detail, summary }));
  }

  followUp(id: string, prompt: string, caller: Caller): TaskView {
    const task = this.#find(id, caller);
    refuseIfFinal(task);
    const worker = this.#supervisor.workerOf(task);
    if (!worker) throw new Refusal('conflict', `${task.id} has no agent yet.`);
    return this.#store.transaction(() => {
      worker.followUp(prompt, caller);
      return viewOf(this.#supervisor.commit(task.id));
    });
  }

  /** Its agent is interrupted and stays open. */
  cancel(id: string, caller: Caller): TaskView {
    const task = this.#find(id, caller);
    requireOwner(caller, task, 'task');
    if (task.state === 'canceled') return viewOf(task);
    refuseIfFinal(task);
    return this.#store.transaction(() => {
      const canceled = this.#supervisor.commit(task.id, { state: 'canceled', status_reason: null, detail: null });
      this.#supervisor.workerOf(canceled)?.interrupt(caller);
      return viewOf(canceled);
    });
  }

  async diff(id: string, caller: Caller): Promise<string[]> {
    return this.#worktrees.diff(worktreeOf(this.#find(id, caller)).id);
  }

  /** A final state is never left, so this makes a new task of the same order. The old one's worktree stays as it is. */
  async retry(id: string, caller: Caller): Promise<TaskView> {
    const old = this.#find(id, caller);
    requireFinal(old);
    const { name, ...agent } = old.order.agent;
    const isNameFree = name !== undefined && !this.#agents.find(name);
    const { worktree: wanted } = old.order;
    // The branch that the order names is taken if the first try got as far as making it.
    const worktree = typeof wanted === 'object' && old.worktree ? { base: wanted.base } : wanted;
    const request = { objective: old.objective, agent: isNameFree ? { ...agent, name } : agent, worktree };
    const { id: again } = this.#records.add(request, agent.cwd ?? '~', old.caller);
    this.#supervisor.fillPlaces();
    await this.#supervisor.launched(again);
    return this.get(again, caller);
  }

  /** Its pane and its worktree stay. */
  dismiss(id: string, caller: Caller): TaskView {
    const task = this.#find(id, caller);
    requireFinal(task);
    return viewOf(this.#records.update(task.id, { dismissed: true }));
  }

  async removeWorktree(id: string, caller: Caller): Promise<TaskView> {
    const task = this.#find(id, caller);
    const worktree = worktreeOf(task);
    requireFinal(task);
    await this.#cleaner.remove(worktree.id);
    return viewOf(this.#records.update(task.id, { worktree: { ...worktree, removed: true } }));
  }

  /** A worktree can be removed, discarded or restored with no word to its task. */
  #followWorktree(id: string): void {
    const task = this.#records.all.find(({ worktree }) => worktree?.id === id);
    if (!task?.worktree) return;
    const now = this.#worktrees.records.find(id);
    const { path, branch } = now ?? task.worktree;
    this.#records.update(task.id, { worktree: { id, path, branch, removed: !now || now.kept !== null } });
  }

  #find(id: string, caller: Caller): Task {
    if (id !== CURRENT) return this.#records.get(id);
    const task = caller.role === 'pane' ? this.#records.ofWorker(caller.paneId) : undefined;
    if (!task) throw new Refusal('not_found', "Only a task's own agent has a current task. Name the task by its id.");
    return task;
  }
}

function refuseIfFinal(task: Task): void {
  if (isFinal(task)) throw new Refusal('conflict', `${task.id} is already ${task.state}, and that is final.`);
}

function requireFinal(task: Task): void {
  if (!isFinal(task)) throw new Refusal('conflict', 'The task is not over. Wait for it, or cancel it first.');
}

function worktreeOf({ id, worktree }: Task): NonNullable<Task['worktree']> {
  if (!worktree || worktree.removed) throw new Refusal('not_found', `${id} has no worktree.`);
  return worktree;
}
