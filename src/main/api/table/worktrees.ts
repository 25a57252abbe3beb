/** The worktrees that Interlock made: their set-up, the ways to finish one, and cleaning up. */

import { z } from 'zod';
import { Hosted } from '../../../shared/hosted.ts';
import {
  Approval,
  Attempt,
  Contents,
  MergeRequest,
  PullRequestRequest,
  WorktreeView,
} from '../../../shared/worktrees.ts';
import type { Registry } from '../../agents/registry.ts';
import type { Recipes } from '../../orchestration/recipes/recipes.ts';
import type { Cleaner } from '../../orchestration/worktrees/cleaner.ts';
import type { CommandRunner } from '../../orchestration/worktrees/command-runner.ts';
import type { Finisher } from '../../orchestration/worktrees/finisher.ts';
import type { Worktree } from '../../orchestration/worktrees/records.ts';
import type { Worktrees } from '../../orchestration/worktrees/worktrees.ts';
import type { Subjects } from '../../review/subjects.ts';
import { Nothing, using } from '../operation.ts';

interface Needs {
  agents: Registry;
  cleaner: Cleaner;
  commands: CommandRunner;
  finisher: Finisher;
  recipes: Recipes;
  subjects: Subjects;
  worktrees: Worktrees;
}

const { operation, stream } = using<Needs>();

const Named = z.object({ id: Hosted.describe("A worktree's id or branch, or its task or agent") });
const Clearing = Named.extend({
  skip_teardown: z.union([z.boolean(), z.stringbool()]).default(false).describe("Leave out the project's teardown"),
});
const Swept = z.object({
  gone: z.array(z.string()).describe('Their branches'),
  left: z.array(z.object({ branch: z.string(), reason: z.string() })),
});

/** Does something to the worktree that `id` names, and gives it as it is afterwards. */
async function changing(needs: Needs, id: string, change: (id: string) => unknown): Promise<WorktreeView> {
  const { records } = needs.worktrees;
  const worktree = needs.subjects.worktree(id);
  await change(worktree.id);
  return records.viewOf(records.get(worktree.id));
}

function attemptOf({ agents, recipes, worktrees }: Needs, worktree: Worktree): Attempt {
  const turns = recipes.runs().flatMap(({ steps }) => steps.flatMap((step) => step.turns));
  const turn = turns.find(({ agent_id }) => agent_id === worktree.agent_id);
  const pane = agents.find(worktree.agent_id ?? '');
  return {
    worktree: worktrees.records.viewOf(worktree),
    agent: pane?.name ?? turn?.agent ?? worktree.branch,
    summary: turn?.reply ?? pane?.lastMessage() ?? null,
  };
}

export const WORKTREES = {
  'worktrees.list': operation({
    summary: 'List every worktree that Interlock made, oldest first, with what it holds',
    access: 'operator',
    http: 'GET /v1/worktrees',
    input: Nothing,
    output: z.object({ worktrees: z.array(WorktreeView.extend({ contents: Contents })) }),
    handle: async ({ worktrees }) => {
      const listed = [];
      for (const each of worktrees.records.all) {
        listed.push({ ...worktrees.records.viewOf(each), contents: await worktrees.contentsOf(each) });
      }
      return { worktrees: listed };
    },
  }),
  'worktrees.follow': stream({
    summary: 'Every worktree, and then each one that changes. One that has gone is null',
    access: 'operator',
    input: Nothing,
    item: z.object({ id: Hosted, worktree: WorktreeView.nullable() }),
    open: ({ worktrees: { records } }, _, send, { signal }) => {
      const tell = (id: string): void => {
        const found = records.find(id);
        send({ id, worktree: found ? records.viewOf(found) : null });
      };
      for (const { id } of records.all) tell(id);
      records.changed.on(tell, signal);
    },
  }),
  'worktrees.get': operation({
    summary: "A worktree, with its project's commands and how each last went",
    access: 'operator',
    http: 'GET /v1/worktrees/:id',
    input: Named,
    output: WorktreeView,
    handle: ({ subjects, worktrees }, { id }) => worktrees.records.viewOf(subjects.worktree(id)),
  }),
  'worktrees.approve': operation({
    summary: "Approve the commands of a worktree's project, and run none of them",
    access: 'operator',
    http: 'POST /v1/worktrees/:id/approve',
    input: Named.extend(Approval.required().shape),
    output: WorktreeView,
    handle: (needs, { id, approve }) => changing(needs, id, (own) => needs.commands.approve(own, approve)),
  }),
  'worktrees.setUp': operation({
    summary: "Start the project's set-up, or skip it. The agent's prompts wait for one or the other",
    access: 'operator',
    http: 'POST /v1/worktrees/:id/setup',
    input: Named.extend({ ...Approval.shape, skip: z.boolean().default(false) }),
    output: WorktreeView,
    handle: (needs, { id, approve, skip }) =>
      changing(needs, id, (own) => (skip ? needs.commands.skipSetUp(own) : needs.commands.runSetUp(own, approve))),
  }),
  'worktrees.check': operation({
    summary: "Run the project's check in a pane, and reply at its end",
    access: 'operator',
    http: 'POST /v1/worktrees/:id/check',
    input: Named.extend(Approval.shape),
    output: WorktreeView,
    handle: (needs, { id, approve }) => changing(needs, id, (own) => needs.finisher.check(own, approve)),
  }),
  'worktrees.merge': operation({
    summary:
      'Run the check, commit what is uncommitted, and merge. A conflict gets 409 with its files, and changes nothing',
    access: 'operator',
    http: { routes: ['POST /v1/worktrees/:id/merge', 'POST /v1/tasks/:id/merge'] },
    input: Named.extend(MergeRequest.shape),
    output: WorktreeView,
    handle: (needs, { id, ...request }) => changing(needs, id, (own) => needs.finisher.merge(own, request)),
  }),
  'worktrees.propose': operation({
    summary: 'Run the check, commit what is uncommitted, push, and open a pull request with `gh`',
    access: 'operator',
    http: 'POST /v1/worktrees/:id/pull-request',
    input: Named.extend(PullRequestRequest.shape),
    output: WorktreeView,
    handle: (needs, { id, ...request }) => changing(needs, id, (own) => needs.finisher.propose(own, request)),
  }),
  'worktrees.resolve': operation({
    summary: 'Begin to merge the base into a worktree, and queue a prompt for its agent to mend the conflicts',
    access: 'operator',
    http: 'POST /v1/worktrees/:id/resolve',
    input: Named.extend(MergeRequest.pick({ into: true, message: true }).shape),
    output: z.object({ request_id: z.string().nullable().describe('Null if nothing conflicted') }),
    handle: async ({ finisher, subjects }, { id, ...request }, { caller }) => ({
      request_id: (await finisher.handConflictOver(subjects.worktree(id).id, request, caller))?.id ?? null,
    }),
  }),
  'attempts.list': operation({
    summary: 'The attempts of a fan-out: the worktrees of one step of a run',
    access: 'operator',
    http: 'GET /v1/worktrees/:id/attempts',
    input: z.object({ id: Hosted.describe('The run, or any of its worktrees') }),
    output: z.object({ attempts: z.array(Attempt) }),
    handle: (needs, { id }) => {
      const { records } = needs.worktrees;
      const one = records.all.find(({ run_id }) => run_id === id) ?? needs.subjects.worktree(id);
      return { attempts: records.rivalsOf(one).map((each) => attemptOf(needs, each)) };
    },
  }),
  'attempts.discardOthers': operation({
    summary: 'Discard the other attempts of a fan-out',
    access: 'operator',
    http: 'POST /v1/worktrees/:id/discard-others',
    input: Named,
    output: Swept,
    handle: ({ cleaner, subjects }, { id }) => cleaner.discardRivals(subjects.worktree(id).id),
  }),
  'worktrees.remove': operation({
    summary: 'Remove a worktree and its panes, unless work would be lost. Its branch goes if it is merged or empty',
    access: 'operator',
    http: 'DELETE /v1/worktrees/:id',
    input: Clearing,
    handle: ({ cleaner, subjects }, { id, ...how }) => cleaner.remove(subjects.worktree(id).id, how),
  }),
  'worktrees.discard': operation({
    summary: 'Remove a worktree, its panes and its branch, and keep its work under a ref',
    access: 'operator',
    http: 'POST /v1/worktrees/:id/discard',
    input: Clearing,
    output: WorktreeView.pick({ id: true, kept_ref: true }),
    handle: async ({ cleaner, subjects, worktrees }, { id: name, ...how }) => {
      const { id } = subjects.worktree(name);
      await cleaner.discard(id, how);
      return { id, kept_ref: worktrees.records.find(id)?.kept?.ref ?? null };
    },
  }),
  'worktrees.restore': operation({
    summary: 'Bring a discarded worktree back',
    access: 'operator',
    http: 'POST /v1/worktrees/:id/restore',
    input: Named,
    output: WorktreeView,
    handle: (needs, { id }) => changing(needs, id, (own) => needs.cleaner.restore(own)),
  }),
  'worktrees.forget': operation({
    summary: "Delete a discarded worktree's work for good",
    access: 'operator',
    http: 'DELETE /v1/worktrees/:id/kept',
    input: Named,
    handle: ({ subjects, worktrees }, { id: name }) => {
      const { id } = subjects.worktree(name);
      return worktrees.records.alone(id, () => worktrees.forget(id));
    },
  }),
  'worktrees.clean': operation({
    summary: 'Remove every worktree that is merged, or empty and without a pane',
    access: 'operator',
    http: 'POST /v1/worktrees/clean',
    input: Nothing,
    output: Swept,
    handle: ({ cleaner }) => cleaner.removeSpent(),
  }),
};
