/** Tasks as they are stored. A change is on disk before anybody hears of it, and a final state is never left. */
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { newId } from '../../../shared/ids.ts';
import { Refusal } from '../../../shared/refusal.ts';
import { isFinal, NewTask, TaskView } from '../../../shared/tasks.ts';
import { Caller, senderOf } from '../../rights/caller.ts';
import type { Collection } from '../../store/collection.ts';
import type { Store } from '../../store/store.ts';
import { fingerprintOf, madeBefore } from '../repeats.ts';

const MAX_UNFINISHED = 500;
const KEPT_WHEN_FINISHED = 200;

export const Task = TaskView.omit({ created_by: true }).extend({
  caller: Caller,
  order: NewTask.pick({ agent: true, worktree: true }),
  /** Tells a repeated request from a different one under the same `client_request_id`. */
  fingerprint: z.string(),
  /** It counts towards `tasks.at_once`, and is never started again. */
  launched: z.boolean(),
  submitted: z.boolean(),
  turn_seen: z.boolean(),
});
export type Task = z.infer<typeof Task>;

export function viewOf(task: Task): TaskView {
  return TaskView.parse({ ...task, created_by: senderOf(task.caller) });
}

export class Records {
  readonly #store: Store;
  readonly #stored: Collection<Task>;
  readonly #changed: (task: Task, before?: Task) => void;

  constructor(store: Store, changed: (task: Task, before?: Task) => void) {
    this.#store = store;
    this.#stored = store.collection('tasks', Task);
    this.#changed = changed;
  }

  /** Oldest first. */
  get all(): Task[] {
    return this.#stored.all();
  }

  get unfinished(): Task[] {
    return this.all.filter((task) => !isFinal(task));
  }

  get(id: string): Task {
    const task = this.#stored.get(id);
    if (!task) throw new Refusal('not_found', `There is no task "${id}".`);
    return task;
  }

  ofWorker(agentId: string): Task | undefined {
    return this.all.find(({ agent_id }) => agent_id === agentId);
  }

  /** The task that this caller has already made with this request's id. */
  repeated(request: NewTask, caller: Caller): Task | undefined {
    const { client_request_id } = request;
    return madeBefore(this.all, { caller, client_request_id, fingerprint: fingerprintOf(fieldsOf(request)) }, 'task');
  }

  /** `cwd` is the folder that the request came to mean. */
  add(request: NewTask, cwd: string, caller: Caller): Task {
    if (this.unfinished.length >= MAX_UNFINISHED) {
      throw new Refusal('conflict', `The limit of ${MAX_UNFINISHED} unfinished tasks is reached.`);
    }
    const finished = this.all.filter((old) => isFinal(old) && (!old.worktree || old.worktree.removed));
    finished.sort((a, b) => Date.parse(a.updated_at) - Date.parse(b.updated_at));

    const now = new Date().toISOString();
    const task: Task = {
      id: newId('task'),
      state: 'pending',
      status_reason: null,
      detail: 'It starts when another task has finished.',
      objective: request.objective,
      summary: null,
      reply: null,
      prompt_state: null,
      agent: null,
      agent_id: null,
      worktree: null,
      dismissed: false,
      client_request_id: request.client_request_id ?? null,
      created_at: now,
      updated_at: now,
      caller,
      order: { agent: { ...request.agent, cwd }, worktree: request.worktree },
      fingerprint: fingerprintOf(fieldsOf(request)),
      launched: false,
      submitted: false,
      turn_seen: false,
    };
    this.#store.transaction(() => {
      for (const { id } of finished.slice(0, -KEPT_WHEN_FINISHED)) this.#stored.delete(id);
      this.#stored.put(task);
    });
    this.#changed(task);
    return task;
  }

  update(id: string, change: Partial<Task>): Task {
    const before = this.get(id);
    const { state, status_reason, detail, summary } = before;
    const changed = { ...before, ...change, ...(isFinal(before) && { state, status_reason, detail, summary }) };
    if (isDeepStrictEqual(changed, before)) return before;
    const stamped = { ...changed, updated_at: new Date().toISOString() };
    // While its agent is at work, the state follows that agent's hooks, and the next start works it out afresh.
    const observed = before.agent_id !== null && isFinal(changed) === isFinal(before);
    const task = observed ? this.#stored.note(stamped) : this.#stored.put(stamped);
    this.#changed(task, before);
    return task;
  }
}

/** The schema has put every field in order but the environment's. */
function fieldsOf({ objective, agent: { env = {}, ...agent }, worktree = false }: NewTask): unknown[] {
  return [objective, agent, Object.entries(env).sort(), worktree];
}
