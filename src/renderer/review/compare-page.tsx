/** The attempts of a fan-out, side by side: each one's summary, check and changes. */
import { GitBranch } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { Attempt, WorktreeView } from '../../shared/worktrees.ts';
import { useAgent } from '../app/agents.ts';
import { messageOf, request } from '../app/bridge.ts';
import { useArmed } from '../controls/armed.ts';
import { useAttempt } from '../controls/attempt.ts';
import { Detail } from '../decisions/detail.tsx';
import { closePalette, openPalette } from '../palette/pages.ts';
import { StatusMark } from '../pane/status-mark.tsx';
import { useRuns } from '../recipes/runs.ts';
import { CheckMark, FailureOutput } from '../worktrees/command-run.tsx';
import { openReview } from '../worktrees/commands.ts';
import { approvalOf, CommandsToApprove } from '../worktrees/project-commands.tsx';
import { useWorktree, useWorktrees } from '../worktrees/store.ts';
import { Totals } from './counts.tsx';
import { FileDiffs } from './file-diffs.tsx';
import { useReview, whyNoFiles } from './use-review.ts';

/** `of` is any of the attempts' worktrees. */
export default function ComparePage({ of }: { of: string }): ReactNode {
  const [attempts, setAttempts] = useState<Attempt[]>([]);
  const [failure, setFailure] = useState<string>();
  const { attempt, busy, problem } = useAttempt();
  const runs = useRuns((state) => state.runs);
  const all = useWorktrees();
  // A summary comes when its turn ends.
  useEffect(() => {
    request('attempts.list', { id: of }).then(
      (found) => {
        setAttempts(found.attempts);
        setFailure(undefined);
      },
      (error) => setFailure(messageOf(error)),
    );
  }, [of, runs]);

  const open = attempts.flatMap(({ worktree: { id } }) => (all[id] && !all[id].kept_ref ? all[id] : []));
  const commands = open[0]?.commands ?? null;
  const approve = approvalOf(commands);
  const isArmed = useArmed(approve ?? '') || !approve;
  const checkAll = (): Promise<unknown> =>
    Promise.all(open.map(({ id }) => request('worktrees.check', { id, approve })));
  return (
    <div className="review compare">
      <header>
        <h2>{attempts[0]?.worktree.title ?? 'Compare'}</h2>
        <span className="note">{attempts.length > 1 && `${attempts.length} attempts`}</span>
        {commands?.check && (
          <button type="button" className="button" disabled={busy || !isArmed} onClick={() => attempt(checkAll)}>
            {approve ? 'Approve, and check them all' : 'Check them all'}
          </button>
        )}
        <button type="button" className="button" onClick={closePalette}>
          Close <kbd>Esc</kbd>
        </button>
      </header>
      {approve && commands?.check && <CommandsToApprove commands={commands} />}
      {(problem ?? failure) && <p role="alert">{problem ?? failure}</p>}
      <div className="attempts">
        {attempts.map((each) => (
          <Column key={each.worktree.id} attempt={each} />
        ))}
      </div>
    </div>
  );
}

function Column({ attempt: { agent, summary, worktree: first } }: { attempt: Attempt }): ReactNode {
  const worktree = useWorktree(first.id);
  const pane = useAgent(first.agent_id ?? undefined);
  return (
    <article aria-label={agent}>
      <header>
        <h3>{pane?.label ?? agent}</h3>
        {pane && <StatusMark agent={pane} />}
        <span className="note" title={first.branch}>
          <GitBranch /> {first.branch}
        </span>
      </header>
      <div className="last-reply">
        {summary ? (
          <Detail decision={{ detail: summary, format: 'markdown', title: '' }} />
        ) : (
          <p className="no-reply">No summary yet.</p>
        )}
      </div>
      {worktree && !worktree.kept_ref ? <Work worktree={worktree} /> : <p className="note empty">It was discarded.</p>}
    </article>
  );
}

function Work({ worktree }: { worktree: WorktreeView }): ReactNode {
  const { id } = worktree;
  const { review, failure, isReading } = useReview(id, 'all');
  const whyEmpty = whyNoFiles({ failure, isReading }, worktree.merged !== null);
  return (
    <>
      <div className="verdict">
        {review && <Totals files={review.files} />}
        <CheckMark worktree={worktree} isCurrent={review?.is_checked ?? false} />
        <span className="spacer" />
        <button type="button" className="button" onClick={() => openReview(id)}>
          Review
        </button>
        <button
          type="button"
          className="button primary"
          disabled={!review?.files.length}
          onClick={() => openPalette({ name: 'review', of: id, finishing: true })}
        >
          Pick this one
        </button>
      </div>
      {review?.is_checked && <FailureOutput run={worktree.check} />}
      {review ? (
        <FileDiffs review={review} layout="unified" whyEmpty={whyEmpty} />
      ) : (
        <p className="note empty">{whyEmpty}</p>
      )}
    </>
  );
}
