import { ListChecks, ListPlus } from 'lucide-react';
import type { Actions } from '../app/actions.ts';
import { openPalette } from '../palette/pages.ts';

export function newTask(): void {
  openPalette({ name: 'new_task' });
}

export const TASK_ACTIONS = {
  new_task: { icon: ListPlus, action: () => newTask },
  tasks: { icon: ListChecks, action: () => () => openPalette({ name: 'tasks' }) },
} satisfies Actions;
