/** A worktree's set-up, for as long as its agent's prompts wait for it. */
import { Wrench } from 'lucide-react';
import type { ReactNode, Ref } from 'react';
import { describeSetUp, type WorktreeView } from '../../shared/worktrees.ts';
import { useAgent } from '../app/agents.ts';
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

interface SetUpProps {
  worktree: WorktreeView | undefined;
  /** The card has no more use for the keyboard: a button was pressed, or Esc. */
  onLeave?(): void;
  ref?: Ref<HTMLElement>;
}

export function SetUp({ worktree, ...props }: SetUpProps): ReactNode {
  return worktree && describeSetUp(worktree) && <SetUpCard worktree={worktree} {...props} />;
}

function SetUpCard({ worktree, onLeave, ref }: SetUpProps & { worktree: WorktreeView }): ReactNode {
  const { id, setup, commands } = worktree;
  const agent = useAgent(worktree.agent_id ?? undefined);
  const { attempt, busy, problem } = useAttempt();
  const isArmed = useArmed(`${setup?.state} ${commands?.digest}`);
  const approve = approvalOf(commands);
  const isRunning = setup?.state === 'running';
  const isAsking = !isRunning && (approve !== undefined || setup?.state === 'needs_approval');
  const answer = (how: { approve?: string; skip?: boolean }): void => {
    attempt(() => request('worktrees.setUp', { id, ...how }));
    onLeave?.();
  };
  return (
    <section
      className="set-up"
      aria-label="Set-up"
      data-state={setup?.state}
      tabIndex={-1}
      ref={ref}
      onKeyDown={({ key }) => key === 'Escape' && onLeave?.()}
    >
      <h3>
        <Wrench /> {HEADINGS[setup?.state ?? '']}
      </h3>
      <p className="note">
        {setup?.detail} {agent && 'The agent’s prompts wait for the set-up.'}
      </p>
      <FailureOutput run={setup} />
      {isAsking && commands && <CommandsToApprove commands={commands} />}
      {problem && <p role="alert">{problem}</p>}
      <div className="buttons">
        {!isRunning && (
          <button
            type="button"
            className="button attention"
            disabled={busy || !isArmed}
            onClick={() => answer({ approve })}
          >
            {isAsking ? 'Approve and run' : 'Run it again'}
          </button>
        )}
        <WatchButton run={setup} />
        <button type="button" className="button" disabled={busy || !isArmed} onClick={() => answer({ skip: true })}>
          Skip the set-up
        </button>
      </div>
    </section>
  );
}
