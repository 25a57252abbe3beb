/** The window's door onto tasks. */

import type { Tasks } from '../../orchestration/tasks/tasks.ts';
import { WINDOW } from '../../rights/caller.ts';
import type { HandlersOf } from '../requests.ts';

export function taskHandlers(tasks: Tasks): HandlersOf<'tasks'> {
  return {
    'tasks.list': () => tasks.list(),
    'tasks.create': (request) => tasks.create(request, WINDOW),
    'tasks.followUp': ({ task, prompt }) => void tasks.followUp(task, prompt, WINDOW),
    'tasks.cancel': ({ task }) => void tasks.cancel(task, WINDOW),
    'tasks.diff': ({ task }) => tasks.diff(task, WINDOW),
    'tasks.removeWorktree': async ({ task }) => void (await tasks.removeWorktree(task, WINDOW)),
  };
}
