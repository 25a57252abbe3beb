/** A git worktree that Interlock made, the project's commands for it, and the ways to finish it. */

import { z } from 'zod';
import { Hosted } from './hosted.ts';

export const PORTS_EACH = 10;

export const CommandName = z.enum(['setup', 'check', 'teardown']);
export type CommandName = z.infer<typeof CommandName>;

export const ProjectCommands = z.object({
  file: Hosted,
  digest: z.string().describe('Stands for the content of the file, and is what `approve` takes'),
  needs_approval: z.boolean(),
  error: z.string().nullable().describe('Why the file cannot be used'),
  setup: z.string().nullable(),
  check: z.string().nullable(),
  teardown: z.string().nullable(),
});
export type ProjectCommands = z.infer<typeof ProjectCommands>;

export const CommandRun = z.object({
  state: z.enum(['needs_approval', 'running', 'passed', 'failed', 'skipped']),
  pane_id: Hosted.nullable().default(null).describe('The pane that it runs in. That stays open if it fails'),
  detail: z.string().nullable().default(null).describe('Why it failed or waits'),
  output: z.string().default('').describe('The last that it printed'),
});
export type CommandRun = z.infer<typeof CommandRun>;

export const WorktreeView = z.object({
  id: Hosted,
  title: z.string().describe('The start of what it was made for'),
  path: Hosted,
  repository: Hosted.describe('The checkout that it was made from'),
  branch: z.string(),
  into: z.string().nullable().describe('The branch that it is to be merged into'),
  first_port: z.int().nullable().describe(`The first of its ${PORTS_EACH} ports`),
  agent_id: Hosted.nullable().describe('The agent that it was made for'),
  task_id: Hosted.nullable(),
  run_id: Hosted.nullable(),
  step: z.string().nullable().describe('The step of that run. Its worktrees are attempts at one thing'),
  commands: ProjectCommands.nullable().describe("From the project's `.interlock/worktree.yaml`"),
  setup: CommandRun.nullable(),
  check: CommandRun.nullable(),
  teardown: CommandRun.nullable(),
  merged: z.object({ into: z.string(), commit: z.string() }).nullable().describe('Its last merge'),
  pull_request: z.string().nullable().describe('The address of its pull request'),
  kept_ref: z.string().nullable().describe('Set once it is discarded: the ref that holds its work'),
});
export type WorktreeView = z.infer<typeof WorktreeView>;

export const Contents = z
  .enum(['uncommitted', 'unmerged', 'merged', 'empty', 'missing', 'discarded'])
  .describe('What it holds. `missing` means that its folder was deleted or cannot be read');
export type Contents = z.infer<typeof Contents>;

export const Attempt = z.object({
  worktree: WorktreeView,
  agent: z.string().describe("Its agent's name"),
  summary: z.string().nullable().describe("Its agent's reply"),
});
export type Attempt = z.infer<typeof Attempt>;

export const Approval = z.object({
  approve: z.string().optional().describe("The digest of the project's commands, if they are new or have changed"),
});

const Finishing = Approval.extend({
  into: z.string().min(1).optional().describe('Another branch than the one that it started from'),
  message: z.string().trim().min(1).optional().describe('For the commit of uncommitted work, and for a squash'),
  skip_check: z.boolean().default(false),
});
export type Finishing = z.infer<typeof Finishing>;

export const MergeRequest = Finishing.extend({ method: z.enum(['merge', 'squash']).default('merge') });
export type MergeRequest = z.infer<typeof MergeRequest>;

export const PullRequestRequest = Finishing.extend({ draft: z.boolean().default(false) });
export type PullRequestRequest = z.infer<typeof PullRequestRequest>;

/** Why its agent's prompts wait, or null once they may go. */
export function describeSetUp({ setup }: Pick<WorktreeView, 'setup'>): string | null {
  if (setup?.state === 'running') return 'The worktree is being set up.';
  if (setup?.state === 'needs_approval') return `${setup.detail} Approve the set-up, or skip it.`;
  return setup?.state === 'failed' ? `The set-up failed. ${setup.detail} Run it again, or skip it.` : null;
}
