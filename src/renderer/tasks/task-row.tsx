import { Ban, CircleCheck, CircleDashed, CircleDot, CircleX, Hand } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TaskState, TaskView } from '../../shared/tasks.ts';
import { type Look, Mark } from '../controls/mark.tsx';
import { HostTag } from '../hosts/marks.tsx';
import { openPalette } from '../palette/pages.ts';
import { useTaskList } from './store.ts';

/** The sidebar is for what goes on now. The panel has the rest. */
const IN_SIDEBAR = 8;
const TITLE_LENGTH = 120;

const LOOKS: Record<TaskState, Look> = {
  pending: { word: 'Pending', Shape: CircleDashed },
  working: { word: 'Working', Shape: CircleDot, tone: 'working' },
  input_required: { word: 'Needs input', Shape: Hand, tone: 'attention' },
  completed: { word: 'Completed', Shape: CircleCheck, tone: 'good' },
  failed: { word: 'Failed', Shape: CircleX, tone: 'bad' },
  canceled: { word: 'Canceled', Shape: Ban },
};

export function TaskMark({ task }: { task: TaskView }): ReactNode {
  return <Mark {...LOOKS[task.state]} />;
}

export function TaskRow({ task, current = false }: { task: TaskView; current?: boolean }): ReactNode {
  const title = task.objective.trimStart().slice(0, TITLE_LENGTH).split('\n')[0];
  return (
    <li>
      <button
        type="button"
        className="agent-row task-row"
        title={title}
        aria-current={current}
        data-autofocus={current || undefined}
        onClick={() => openPalette({ name: 'tasks', task: task.id })}
      >
        <span className="name">{title}</span>
        <HostTag of={task.id} />
        <TaskMark task={task} />
      </button>
    </li>
  );
}

export function SidebarTasks(): ReactNode {
  const tasks = useTaskList();
  return (
    <>
      {tasks.slice(0, IN_SIDEBAR).map((task) => (
        <TaskRow key={task.id} task={task} />
      ))}
      {tasks.length > IN_SIDEBAR && (
        <li>
          <button type="button" className="agent-row note" onClick={() => openPalette({ name: 'tasks' })}>
            Show all {tasks.length}
          </button>
        </li>
      )}
    </>
  );
}
