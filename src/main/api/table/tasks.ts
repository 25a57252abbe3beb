import { z } from 'zod';
import { NewTask, TaskFollowUp, TaskReport, TaskView } from '../../../shared/tasks.ts';
import type { Tasks } from '../../orchestration/tasks/tasks.ts';
import { withLongText } from '../long-text.ts';
import { Id, Nothing, using } from '../operation.ts';

const { operation, stream } = using<{ tasks: Tasks }>();

export const TASKS = {
  'tasks.create': operation({
    summary: 'Start an agent in the background, and give it an objective',
    access: 'any',
    http: { routes: ['POST /v1/tasks'], status: 201 },
    input: NewTask,
    output: TaskView,
    handle: ({ tasks }, task, { caller }) => tasks.create(task, caller),
  }),
  'tasks.list': operation({
    summary: 'List the tasks, oldest first',
    access: 'any',
    http: 'GET /v1/tasks',
    input: Nothing,
    output: z.object({ tasks: z.array(TaskView) }),
    handle: ({ tasks }) => ({ tasks: tasks.list() }),
  }),
  'tasks.follow': stream({
    summary: 'Every task, and then each one that changes',
    access: 'operator',
    input: Nothing,
    item: TaskView,
    open: ({ tasks }, _, send, { signal }) => {
      for (const task of tasks.list()) send(task);
      tasks.changed.on(send, signal);
    },
  }),
  'tasks.get': operation({
    summary: "A task's state and evidence",
    access: 'any',
    http: 'GET /v1/tasks/:id',
    input: Id,
    output: TaskView,
    handle: ({ tasks }, { id }, { caller }) => tasks.get(id, caller),
  }),
  'tasks.report': operation({
    summary: 'End a task as its own agent, for which its id may be "current", or as the operator',
    access: 'any',
    http: 'POST /v1/tasks/:id/report',
    input: Id.extend(TaskReport.shape),
    output: TaskView,
    handle: ({ tasks }, { id, ...report }, { caller }) => tasks.report(id, report, caller),
  }),
  'tasks.followUp': operation({
    summary: "Send a task's agent another prompt",
    access: 'any',
    http: 'POST /v1/tasks/:id/follow-up',
    input: Id.extend(TaskFollowUp.shape),
    output: TaskView,
    handle: ({ tasks }, { id, prompt }, { caller }) => tasks.followUp(id, prompt, caller),
  }),
  'tasks.cancel': operation({
    summary: 'Cancel a task, and interrupt its agent',
    access: 'any',
    http: 'POST /v1/tasks/:id/cancel',
    input: Id,
    output: TaskView,
    handle: ({ tasks }, { id }, { caller }) => tasks.cancel(id, caller),
  }),
  'tasks.retry': operation({
    summary: 'Give the objective of a finished task to a new agent, as a new task',
    access: 'operator',
    http: { routes: ['POST /v1/tasks/:id/retry'], status: 201 },
    input: Id,
    output: TaskView,
    handle: ({ tasks }, { id }, { caller }) => tasks.retry(id, caller),
  }),
  'tasks.dismiss': operation({
    summary: 'Take a finished task off the list. Its pane and its worktree stay',
    access: 'operator',
    http: 'POST /v1/tasks/:id/dismiss',
    input: Id,
    output: TaskView,
    handle: ({ tasks }, { id }, { caller }) => tasks.dismiss(id, caller),
  }),
  'tasks.diff': operation({
    summary: "All that differs in a task's worktree, committed or not",
    access: 'any',
    http: 'GET /v1/tasks/:id/diff',
    input: Id,
    output: z.object({ diff: z.string() }),
    handle: async ({ tasks }, { id }, { caller }) => withLongText('diff', await tasks.diff(id, caller)),
  }),
  'tasks.removeWorktree': operation({
    summary: "Remove a finished task's worktree and pane, unless work would be lost",
    access: 'operator',
    http: 'DELETE /v1/tasks/:id/worktree',
    input: Id,
    output: TaskView,
    handle: ({ tasks }, { id }, { caller }) => tasks.removeWorktree(id, caller),
  }),
};
