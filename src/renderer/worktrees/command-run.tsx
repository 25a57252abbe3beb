/** How one of the project's commands went. */
import { CircleCheck, CircleDashed, CircleDot, CircleX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CommandRun, WorktreeView } from '../../shared/worktrees.ts';
import { useAgent } from '../app/agents.ts';
import { Mark } from '../controls/mark.tsx';
import { leaveFor } from '../palette/leave.ts';

/** `isCurrent` says that the last check ran on the files as they are now. */
export function CheckMark({ worktree, isCurrent }: { worktree: WorktreeView; isCurrent: boolean }): ReactNode {
  const { check, commands } = worktree;
  if (!commands?.check) return null;
  if (check?.state === 'running') return <Mark word="Checking" Shape={CircleDot} tone="working" />;
  if (!check || !isCurrent)
    return <Mark word={check ? 'Changed since the check' : 'Not checked'} Shape={CircleDashed} />;
  if (check.state === 'passed') return <Mark word="Check passed" Shape={CircleCheck} tone="good" />;
  return <Mark word="Check failed" Shape={CircleX} tone="bad" />;
}

export function FailureOutput({ run }: { run: CommandRun | null }): ReactNode {
  if (run?.state !== 'failed' || !run.output) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it
    <pre className="command-output" tabIndex={0} ref={showEnd}>
      {run.output}
    </pre>
  );
}

export function WatchButton({ run }: { run: CommandRun | null }): ReactNode {
  const pane = useAgent(run?.pane_id ?? undefined);
  return (
    pane && (
      <button type="button" className="button" onClick={() => leaveFor(pane)}>
        {run?.state === 'running' ? 'Watch' : 'Show its pane'}
      </button>
    )
  );
}

function showEnd(output: HTMLElement | null): void {
  output?.scrollTo({ top: output.scrollHeight });
}
