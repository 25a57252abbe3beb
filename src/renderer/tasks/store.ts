/** The page's copy of the tasks. */

import { create } from 'zustand';
import { isFinal, type TaskView } from '../../shared/tasks.ts';
import { followEverywhere } from '../app/bridge.ts';
import { withoutThoseOn } from '../app/by-host.ts';

const useTasks = create<Record<string, TaskView>>(() => ({}));

/** Keeps the copy current for as long as the page lives. */
export function followTasks(): Promise<void> {
  return followEverywhere('tasks.follow', {
    replace: (host, tasks) =>
      useTasks.setState(
        (all) => ({ ...withoutThoseOn(host, all), ...Object.fromEntries(tasks.map((task) => [task.id, task])) }),
        true,
      ),
    update: (task) => useTasks.setState({ [task.id]: task }),
  });
}

/** The unfinished first, and otherwise the newest. */
export function useTaskList(): TaskView[] {
  return Object.values(useTasks())
    .filter(({ dismissed }) => !dismissed)
    .sort((a, b) => Number(isFinal(a)) - Number(isFinal(b)) || b.created_at.localeCompare(a.created_at));
}
