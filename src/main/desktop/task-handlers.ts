/** The window's door onto tasks. */
import { WINDOW } from '../admission/caller.ts';
import type { Tasks } from '../orchestration/tasks/tasks.ts';
import type { Handlers } from './requests.ts';

export type TaskHandlers = Pick<Handlers, Extract<keyof Handlers, `tasks.${string}`>>;

export function createTaskHandlers(tasks: Tasks): TaskHandlers {
  return {
    'tasks.list': () => tasks.list(),
    'tasks.create': (request) => tasks.create(request, WINDOW),
    'tasks.followUp': ({ task, prompt }) => void tasks.followUp(task, prompt, WINDOW),
    'tasks.cancel': ({ task }) => void tasks.cancel(task, WINDOW),
    'tasks.diff': ({ task }) => tasks.diff(task, WINDOW),
    'tasks.removeWorktree': async ({ task }) => void (await tasks.removeWorktree(task, WINDOW)),
  };
}
