/** The page's copy of the tasks. */
import { create } from 'zustand';
import { isFinal, type TaskView } from '../../shared/tasks.ts';
import { listen, request } from '../app/bridge.ts';

const useTasks = create<Record<string, TaskView>>(() => ({}));

/** Keeps the copy current for as long as the page lives. A push is never older than the list. */
export async function followTasks(): Promise<void> {
  listen('tasks.changed', (task) => useTasks.setState({ [task.id]: task }));
  const listed = Object.fromEntries((await request('tasks.list', {})).map((task) => [task.id, task]));
  useTasks.setState((pushed) => ({ ...listed, ...pushed }));
}

/** The unfinished first, and otherwise the newest. */
export function useTaskList(): TaskView[] {
  return Object.values(useTasks()).sort(
    (a, b) => Number(isFinal(a)) - Number(isFinal(b)) || b.created_at.localeCompare(a.created_at),
  );
}
