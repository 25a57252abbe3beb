/** The files that a task has changed in its worktree. The review has their lines. */
import { GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import type { WorktreeView } from '../../shared/worktrees.ts';
import { Literal } from '../controls/literal.tsx';
import { Counts, Totals } from '../review/counts.tsx';
import { useReview } from '../review/use-review.ts';
import { CheckMark } from '../worktrees/command-run.tsx';

const MOST_LISTED = 8;

export function Changes({ worktree }: { worktree: WorktreeView }): ReactNode {
  const { review, failure } = useReview(worktree.id, 'all');
  const { merged } = worktree;
  return (
    <div>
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
                <Literal text={file.path} />
              </span>
              <Counts {...file} />
            </li>
          ))}
          {review.files.length > MOST_LISTED && <li className="note">and {review.files.length - MOST_LISTED} more</li>}
        </ul>
      ) : (
        <p className="note">
          {failure ?? (review ? `No changes${merged ? ' since then' : ''}.` : 'Reading the changes…')}
        </p>
      )}
    </div>
  );
}
