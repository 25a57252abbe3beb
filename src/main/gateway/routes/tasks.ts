import { z } from 'zod';
import { NewTask, TaskFollowUp, TaskReport, TaskView } from '../../../shared/tasks.ts';
import { type Route, route } from '../route.ts';

export const taskRoutes: Route[] = [
  route({
    method: 'POST',
    path: '/v1/tasks',
    summary: 'Start an agent in the background, and give it an objective',
    access: 'any',
    body: NewTask,
    status: 201,
    reply: TaskView,
    handle: ({ tasks, body, caller }) => tasks.create(body, caller),
  }),
  route({
    method: 'GET',
    path: '/v1/tasks',
    summary: 'List the tasks, oldest first',
    access: 'any',
    reply: z.object({ tasks: z.array(TaskView) }),
    handle: ({ tasks }) => ({ tasks: tasks.list() }),
  }),
  route({
    method: 'GET',
    path: '/v1/tasks/:id',
    summary: "A task's state and evidence",
    access: 'any',
    reply: TaskView,
    handle: ({ tasks, param, caller }) => tasks.get(param('id'), caller),
  }),
  route({
    method: 'POST',
    path: '/v1/tasks/:id/report',
    summary: 'End a task as its own agent, for which its id may be "current", or as the operator',
    access: 'any',
    body: TaskReport,
    reply: TaskView,
    handle: ({ tasks, param, body, caller }) => tasks.report(param('id'), body, caller),
  }),
  route({
    method: 'POST',
    path: '/v1/tasks/:id/follow-up',
    summary: "Send a task's agent another prompt",
    access: 'any',
    body: TaskFollowUp,
    reply: TaskView,
    handle: ({ tasks, param, body, caller }) => tasks.followUp(param('id'), body.prompt, caller),
  }),
  route({
    method: 'POST',
    path: '/v1/tasks/:id/cancel',
    summary: 'Cancel a task, and interrupt its agent',
    access: 'any',
    reply: TaskView,
    handle: ({ tasks, param, caller }) => tasks.cancel(param('id'), caller),
  }),
  route({
    method: 'GET',
    path: '/v1/tasks/:id/diff',
    summary: "All that differs in a task's worktree, committed or not",
    access: 'any',
    reply: z.object({ diff: z.string() }),
    handle: async ({ tasks, param, caller }) => ({ diff: await tasks.diff(param('id'), caller) }),
  }),
  route({
    method: 'DELETE',
    path: '/v1/tasks/:id/worktree',
    summary: "Remove a finished task's worktree and pane, unless work would be lost",
    access: 'operator',
    reply: TaskView,
    handle: ({ tasks, param, caller }) => tasks.removeWorktree(param('id'), caller),
  }),
];
