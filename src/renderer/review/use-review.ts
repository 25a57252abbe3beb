import { useCallback, useEffect, useState } from 'react';
import type { Comment, ReviewView, Scope } from '../../shared/review.ts';
import { useAgent } from '../app/agents.ts';
import { messageOf, request } from '../app/bridge.ts';
import { useWorktree } from '../worktrees/store.ts';

interface Reading {
  /** The last that could be read. */
  review?: ReviewView;
  /** Why the latest look failed. */
  failure?: string;
}

/** Reads the changes now, and again whenever the agent's turn or the project's check starts or ends. */
export function useReview(
  id: string,
  scope: Scope,
): Reading & { refresh(): void; showComments(comments: Comment[]): void } {
  const [reading, setReading] = useState<Reading>({});
  const [asked, setAsked] = useState(0);
  const refresh = useCallback(() => setAsked((count) => count + 1), []);
  const turn = useAgent(reading.review?.agent_id ?? undefined)?.state.turn.id ?? null;
  const isChecking = useWorktree(reading.review?.worktree_id)?.check?.state === 'running';

  useEffect(() => {
    let isWanted = true;
    request('reviews.get', { id, scope }).then(
      (review) => isWanted && setReading({ review }),
      (error) => isWanted && setReading(({ review }) => ({ review, failure: messageOf(error) })),
    );
    return () => {
      isWanted = false;
    };
  }, [id, scope, asked, turn, isChecking]);

  const showComments = (comments: Comment[]): void =>
    setReading(({ review, failure }) => ({ review: review && { ...review, comments }, failure }));
  return { ...reading, refresh, showComments };
}
