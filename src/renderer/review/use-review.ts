import { useCallback, useEffect, useState } from 'react';
import type { Comment, ReviewView, Scope } from '../../shared/review.ts';
import { useAgent } from '../app/agents.ts';
import { messageOf, request } from '../app/bridge.ts';
import { useWorktree } from '../worktrees/store.ts';

interface Look {
  /** The last that could be read. */
  review?: ReviewView;
  /** The scope that `review` was read in. */
  scope?: Scope;
  /** Why the latest look failed. */
  failure?: string;
  /** Stands for all that the look was asked for with. */
  key?: string;
}

interface Review extends Pick<Look, 'review' | 'failure'> {
  /** A newer look is being read, so `review` may be out of date. */
  isReading: boolean;
  refresh(): void;
  showComments(comments: Comment[]): void;
}

/**
 * Reads the changes now, and again whenever `occasion` changes, the agent's turn or the project's check starts or ends, or
 * the work is merged.
 */
export function useReview(id: string, scope: Scope, occasion = ''): Review {
  const [look, setLook] = useState<Look>({});
  const [asked, setAsked] = useState(0);
  const refresh = useCallback(() => setAsked((count) => count + 1), []);
  const turn = useAgent(look.review?.agent_id ?? undefined)?.state.turn.id;
  const worktree = useWorktree(look.review?.worktree_id ?? id);
  const key = [id, scope, occasion, asked, turn, worktree?.check?.state === 'running', worktree?.merged?.commit].join();

  useEffect(() => {
    let isWanted = true;
    request('reviews.get', { id, scope }).then(
      (review) => isWanted && setLook({ review, scope, key }),
      (error) => isWanted && setLook((last) => ({ ...last, key, failure: messageOf(error) })),
    );
    return () => {
      isWanted = false;
    };
  }, [id, scope, key]);

  const showComments = (comments: Comment[]): void =>
    setLook((last) => ({ ...last, review: last.review && { ...last.review, comments } }));
  const isReading = look.key !== key;
  // The files of one scope must never pass for those of the other.
  const review = look.review && look.scope !== scope ? { ...look.review, files: [] } : look.review;
  return { review, failure: isReading ? undefined : look.failure, isReading, refresh, showComments };
}

/** What to say in place of a list of files that is empty. */
export function whyNoFiles({ failure, isReading }: Pick<Review, 'failure' | 'isReading'>, isMerged: boolean): string {
  if (isReading) return 'Reading the changes…';
  return failure ?? (isMerged ? 'No changes since the merge.' : 'No changes.');
}
