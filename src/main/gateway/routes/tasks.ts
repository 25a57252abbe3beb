import { NewTask, TaskFollowUp, TaskReport, TaskWait } from '../../../shared/tasks.ts';
import { type Route, route } from '../route.ts';
import { permitted } from './agents.ts';

export const taskRoutes: Route[] = [
  route({
    method: 'POST',
    path: '/v1/tasks',
    summary: 'Start an agent in the background, and give it an objective',
    access: 'any',
    body: NewTask,
    status: 201,
    handle: ({ tasks, body, caller }) => tasks.create({ ...body, agent: permitted(body.agent, caller) }, caller),
  }),
  route({
    method: 'GET',
    path: '/v1/tasks',
    summary: 'List the tasks, oldest first',
    access: 'any',
    handle: ({ tasks }) => ({ tasks: tasks.list() }),
  }),
  route({
    method: 'GET',
    path: '/v1/tasks/:id',
    summary: "A task's state and evidence",
    access: 'any',
    handle: ({ tasks, param, caller }) => tasks.get(param('id'), caller),
  }),
  route({
    method: 'POST',
    path: '/v1/tasks/:id/report',
    summary: 'End a task as its own agent, for which its id may be "current", or as the operator',
    access: 'any',
    body: TaskReport,
    handle: ({ tasks, param, body, caller }) => tasks.report(param('id'), body, caller),
  }),
  route({
    method: 'POST',
    path: '/v1/tasks/:id/follow-up',
    summary: "Send a task's agent another prompt",
    access: 'any',
    body: TaskFollowUp,
    handle: ({ tasks, param, body, caller }) => tasks.followUp(param('id'), body.prompt, caller),
  }),
  route({
    method: 'POST',
    path: '/v1/tasks/:id/wait',
    summary: 'Wait until a task is final or needs input, or until the time-out',
    access: 'any',
    body: TaskWait,
    handle: async ({ tasks, param, body, caller, http }) => {
      const timeout = new AbortController();
      const timer = setTimeout(() => timeout.abort(), body.timeout_seconds * 1000);
      try {
        return await tasks.wait(param('id'), caller, AbortSignal.any([timeout.signal, http.req.raw.signal]));
      } finally {
        clearTimeout(timer);
      }
    },
  }),
  route({
    method: 'POST',
    path: '/v1/tasks/:id/cancel',
    summary: 'Cancel a task, and interrupt its agent',
    access: 'any',
    handle: ({ tasks, param, caller }) => tasks.cancel(param('id'), caller),
  }),
  route({
    method: 'GET',
    path: '/v1/tasks/:id/diff',
    summary: "All that differs in a task's worktree, committed or not",
    access: 'any',
    handle: async ({ tasks, param, caller }) => ({ diff: await tasks.diff(param('id'), caller) }),
  }),
  route({
    method: 'DELETE',
    path: '/v1/tasks/:id/worktree',
    summary: "Remove a finished task's worktree and pane, unless work would be lost",
    access: 'operator',
    handle: ({ tasks, param, caller }) => tasks.removeWorktree(param('id'), caller),
  }),
];
