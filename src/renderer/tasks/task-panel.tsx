/** Every task, beside the one that is chosen. */
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { WorktreesButton } from '../worktrees/list-button.tsx';
import { newTask } from './commands.ts';
import { useTaskList } from './store.ts';
import { TaskDetail } from './task-detail.tsx';
import { TaskRow } from './task-row.tsx';

export function TaskPanel({ task: asked }: { task?: string }): ReactNode {
  const tasks = useTaskList();
  // The order changes as tasks finish, and the choice must not follow it.
  const [first] = useState(tasks[0]?.id);
  const chosen = tasks.find(({ id }) => id === (asked ?? first)) ?? tasks[0];
  return (
    <div className="task-panel">
      <nav aria-label="All tasks">
        <header>
          <h2>Tasks</h2>
          <WorktreesButton />
          <button type="button" className="icon-button" aria-label="New task" title="New task" onClick={newTask}>
            <Plus />
          </button>
        </header>
        <ul>
          {tasks.map((task) => (
            <TaskRow key={task.id} task={task} current={task === chosen} />
          ))}
        </ul>
      </nav>
      {chosen ? (
        <TaskDetail key={chosen.id} task={chosen} />
      ) : (
        <p className="note">No tasks yet. A task is an agent that works on one objective in the background.</p>
      )}
    </div>
  );
}
