/** A worktree's set-up, for as long as its agent's prompts wait for it. */
import { Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeSetUp, type WorktreeView } from '../../shared/worktrees.ts';
import { request } from '../app/bridge.ts';
import { useArmed } from '../controls/armed.ts';
import { useAttempt } from '../controls/attempt.ts';
import { FailureOutput, WatchButton } from './command-run.tsx';
import { approvalOf, CommandsToApprove } from './project-commands.tsx';

const HEADINGS: Record<string, string> = {
  needs_approval: 'Set this worktree up?',
  running: 'Setting up the worktree',
  failed: 'The set-up failed',
};

export function SetUp({ worktree }: { worktree: WorktreeView | undefined }): ReactNode {
  return worktree && describeSetUp(worktree) && <SetUpCard worktree={worktree} />;
}

function SetUpCard({ worktree: { id, setup, commands } }: { worktree: WorktreeView }): ReactNode {
  const { attempt, busy, problem } = useAttempt();
  const isArmed = useArmed(`${setup?.state} ${commands?.digest}`);
  const approve = approvalOf(commands);
  const isRunning = setup?.state === 'running';
  const isAsking = !isRunning && (approve !== undefined || setup?.state === 'needs_approval');
  return (
    <section className="set-up" aria-label="Set-up" data-state={setup?.state}>
      <h3>
        <Wrench /> {HEADINGS[setup?.state ?? '']}
      </h3>
      <p className="note">{setup?.detail} The agent’s prompts wait for it.</p>
      <FailureOutput run={setup} />
      {isAsking && commands && <CommandsToApprove commands={commands} />}
      {problem && <p role="alert">{problem}</p>}
      <div className="buttons">
        {!isRunning && (
          <button
            type="button"
            className="button attention"
            disabled={busy || !isArmed}
            onClick={() => attempt(() => request('worktrees.setUp', { id, approve }))}
          >
            {isAsking ? 'Approve and run' : 'Run it again'}
          </button>
        )}
        <WatchButton run={setup} />
        <button
          type="button"
          className="button"
          disabled={busy || !isArmed}
          onClick={() => attempt(() => request('worktrees.setUp', { id, skip: true }))}
        >
          Skip the set-up
        </button>
      </div>
    </section>
  );
}
