/** Reading what has changed in a repository, and commenting on it. */

import { z } from 'zod';
import { Hosted } from '../../../shared/hosted.ts';
import { Refusal } from '../../../shared/refusal.ts';
import { NewComment, ReviewView, Scope } from '../../../shared/review.ts';
import type { Comments } from '../../review/comments.ts';
import type { Reviews } from '../../review/reviews.ts';
import type { Subjects } from '../../review/subjects.ts';
import { withLongText } from '../long-text.ts';
import { using } from '../operation.ts';

const { operation } = using<{ comments: Comments; reviews: Reviews; subjects: Subjects }>();

const Of = z.object({ id: Hosted.describe("A pane, a task, or a worktree's id or branch") });
const Scoped = Of.extend({
  scope: Scope.default('all').describe("`turn` shows only what changed since the agent's last turn began"),
});
const Waiting = ReviewView.pick({ comments: true });

export const REVIEWS = {
  'reviews.get': operation({
    summary: 'The files that have changed, with their counts, and the comments that wait',
    access: 'operator',
    http: 'GET /v1/reviews/:id',
    input: Scoped,
    output: ReviewView,
    handle: async ({ comments, reviews, subjects }, { id, scope }) => {
      const subject = subjects.checkout(id);
      return { ...(await reviews.read(subject, scope)), comments: comments.on(subject.key) };
    },
  }),
  'reviews.diff': operation({
    summary: 'The same changes, as one patch',
    access: 'operator',
    http: 'GET /v1/reviews/:id/diff',
    input: Scoped,
    output: z.object({ diff: z.string() }),
    handle: async ({ reviews, subjects }, { id, scope }) =>
      withLongText('diff', await reviews.patch(subjects.checkout(id), scope)),
  }),
  'reviews.hunks': operation({
    summary: "One file's lines, as they were at a reading",
    access: 'operator',
    input: ReviewView.pick({ reading: true }).extend({
      file: z.int().min(0).describe("Its place in that reading's files"),
      context: z.int().min(0).max(1_000_000).default(3).describe('How many unchanged lines stand around each change'),
    }),
    output: z.object({ hunks: z.string() }),
    handle: async ({ reviews }, { reading, file, context }) => ({ hunks: await reviews.hunks(reading, file, context) }),
  }),
  'comments.put': operation({
    summary: 'Comment on a line. The comment waits until they are all sent',
    access: 'operator',
    http: 'POST /v1/reviews/:id/comments',
    input: Of.extend({ ...NewComment.shape, comment: z.string().optional().describe('A comment that this replaces') }),
    output: Waiting,
    handle: ({ comments, subjects }, { id, comment, ...written }) => {
      const { key } = subjects.checkout(id);
      comments.put(key, written, comment);
      return { comments: comments.on(key) };
    },
  }),
  'comments.delete': operation({
    summary: 'Take back a comment that has not been sent',
    access: 'operator',
    http: 'DELETE /v1/reviews/:id/comments/:comment',
    input: Of.extend({ comment: z.string() }),
    output: Waiting,
    handle: ({ comments, subjects }, { id, comment }) => {
      const { key } = subjects.checkout(id);
      comments.delete(key, comment);
      return { comments: comments.on(key) };
    },
  }),
  'comments.send': operation({
    summary: "Queue the comments for the agent, as one prompt. A task's state stays as it is, if that is final",
    access: 'operator',
    http: 'POST /v1/reviews/:id/send',
    input: Of.extend({
      remark: z.string().trim().default('').describe('Words on the whole, which follow the comments'),
    }),
    output: z.object({ agent: z.string(), request_id: z.string() }),
    handle: ({ comments, subjects }, { id, remark }, { caller }) => {
      const { key, top, agent } = subjects.checkout(id);
      if (!agent)
        throw new Refusal('conflict', `No agent is open in ${top}. Start one there, and send the comments then.`);
      return { agent: agent.name, request_id: comments.send(key, agent.id, remark, caller).id };
    },
  }),
};
