/** A review: what has changed in a repository, and the user's comments on it. */

import { z } from 'zod';
import { Hosted } from './hosted.ts';

export const Scope = z.enum(['all', 'turn']);
export type Scope = z.infer<typeof Scope>;

export const ChangedFile = z.object({
  path: z.string(),
  old_path: z.string().nullable().describe('Set for a rename'),
  status: z.enum(['added', 'deleted', 'modified', 'renamed']),
  added: z.int(),
  removed: z.int(),
  is_binary: z.boolean().describe('It is not text, or is over 4 MiB, so its lines are not shown'),
  modes: z.string().nullable().describe('Its old and new mode, if they differ'),
  version: z.string().describe('Differs whenever its change does'),
});
export type ChangedFile = z.infer<typeof ChangedFile>;

export const NewComment = z.object({
  path: z.string().min(1).describe('From the top of the repository'),
  line: z.int().min(1),
  side: z.enum(['old', 'new']).default('new').describe('`old` counts the lines as they were, for one that was removed'),
  code: z.string().default('').describe('The line itself, which is quoted to the agent'),
  text: z.string().trim().min(1).max(20_000),
});
export type NewComment = z.infer<typeof NewComment>;

export const Comment = NewComment.extend({ id: z.string() });
export type Comment = z.infer<typeof Comment>;

export const ReviewView = z.object({
  reading: Hosted.describe('Names this look at the files, for asking for the lines of each'),
  folder: Hosted.describe('The top of the repository'),
  branch: z.string().nullable(),
  against: z.string().describe('What the files are compared with, in words'),
  has_turn: z.boolean().describe('The start of the last turn is known, so that `turn` can be asked for'),
  agent_id: Hosted.nullable().describe('The agent that comments go to'),
  worktree_id: Hosted.nullable().describe('Set in a worktree that Interlock made'),
  is_checked: z.boolean().describe("The worktree's last check ran on the files as they are now"),
  files: z.array(ChangedFile),
  comments: z.array(Comment).describe('Those that are not sent yet'),
});
export type ReviewView = z.infer<typeof ReviewView>;

export function totalsOf(files: readonly ChangedFile[]): { added: number; removed: number } {
  const sum = (count: 'added' | 'removed'): number => files.reduce((total, file) => total + file[count], 0);
  return { added: sum('added'), removed: sum('removed') };
}
