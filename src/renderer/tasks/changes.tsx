/** The files that a task has changed in its worktree. The review has their lines. */
import { GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TaskState } from '../../shared/tasks.ts';
import type { WorktreeView } from '../../shared/worktrees.ts';
import { Literal } from '../controls/literal.tsx';
import { Counts, Totals } from '../review/counts.tsx';
import { useReview, whyNoFiles } from '../review/use-review.ts';
import { CheckMark } from '../worktrees/command-run.tsx';

const MOST_LISTED = 8;

export function Changes({ worktree, state }: { worktree: WorktreeView; state: TaskState }): ReactNode {
  // An agent reports in the middle of its turn, so the turn's end would come too late.
  const { review, failure, isReading } = useReview(worktree.id, 'all', state);
  const { merged } = worktree;
  return (
    <div aria-busy={isReading}>
      <h3>
        Changes
        {review?.files.length ? <Totals files={review.files} /> : null}
        <span className="branch" title={worktree.path}>
          <GitBranch />
          {worktree.branch}
          {merged && `, merged into ${merged.into}`}
        </span>
        {review && <CheckMark worktree={worktree} isCurrent={review.is_checked} />}
      </h3>
      {review?.files.length ? (
        <ul className="changed-files">
          {review.files.slice(0, MOST_LISTED).map((file) => (
            <li key={file.path}>
              <span>
                <Literal text={file.old_path ? `${file.old_path} → ${file.path}` : file.path} />
              </span>
              <Counts {...file} />
            </li>
          ))}
          {review.files.length > MOST_LISTED && <li className="note">and {review.files.length - MOST_LISTED} more</li>}
        </ul>
      ) : (
        <p className="note">{whyNoFiles({ failure, isReading }, merged !== null)}</p>
      )}
    </div>
  );
}
