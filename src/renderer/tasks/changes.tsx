/** What a task has changed in its worktree. */
import { GitBranch, RefreshCw } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { TaskView } from '../../shared/tasks.ts';
import { messageOf, request } from '../app/bridge.ts';
import { Literal } from '../controls/literal.tsx';

/** Each line is an element, and a generated file can have a million. */
const MAX_LINES = 3000;
const FILE_HEADING = /^diff --git a\/.* b\/(.*)\n(?:(?:index|new file|---|\+\+\+) .*\n)*/gm;

export function Changes({
  task,
  worktree,
}: {
  task: TaskView;
  worktree: NonNullable<TaskView['worktree']>;
}): ReactNode {
  const [found, setFound] = useState<{ diff: string } | { note: string }>({ note: 'Reading the changes…' });
  const [reading, setReading] = useState(0);
  useEffect(() => {
    if (worktree.removed) return setFound({ note: 'The worktree is removed. Its branch is kept.' });
    let wanted = true;
    request('tasks.diff', { id: task.id })
      .then(
        ({ diff }) => (diff ? { diff } : { note: 'No changes.' }),
        (error) => ({ note: messageOf(error) }),
      )
      .then((result) => wanted && setFound(result));
    return () => {
      wanted = false;
    };
  }, [task.id, task.state, worktree.removed, reading]);

  return (
    <div>
      <h3>
        Changes
        <span className="branch" title={worktree.path}>
          <GitBranch />
          {worktree.branch}
        </span>
        {!worktree.removed && (
          <button
            type="button"
            className="icon-button"
            aria-label="Read the changes again"
            onClick={() => setReading(reading + 1)}
          >
            <RefreshCw />
          </button>
        )}
      </h3>
      {'diff' in found ? <Diff diff={found.diff} /> : <p className="note">{found.note}</p>}
    </div>
  );
}

function Diff({ diff }: { diff: string }): ReactNode {
  const lines = diff.replace(FILE_HEADING, 'File $1\n').trimEnd().split(/\r?\n/);
  return (
    <pre>
      {lines.slice(0, MAX_LINES).map((line, index) => (
        <div key={index} data-sign={line[0]}>
          <Literal text={line.replace(/^File /, '')} />
        </div>
      ))}
      {lines.length > MAX_LINES && <div data-sign="@">… and {lines.length - MAX_LINES} more lines</div>}
    </pre>
  );
}
