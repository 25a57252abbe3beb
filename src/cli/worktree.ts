/** The worktrees that Interlock made: seeing them, setting one up, and cleaning up. */
import type { Command } from 'commander';
import type { CommandRun, WorktreeView } from '../shared/worktrees.ts';
import { connect } from './connect.ts';
import {
  type ApproveOptions,
  approveOption,
  approving,
  describeCommands,
  describeSwept,
  finishCommands,
} from './finish.ts';
import { type CommonOptions, gatewayCommand, group } from './options.ts';
import { excerpt, fields, indented, paragraphs, print, table } from './output.ts';
import { describeFiles } from './review.ts';

interface ClearOptions extends ApproveOptions {
  readonly skipTeardown?: true;
}

export function worktreeCommand(): Command {
  const clearing = (usage: string, description: string): Command =>
    gatewayCommand(usage, description)
      .option('--skip-teardown', "leave out the project's teardown")
      .addOption(approveOption());
  return group('worktree', 'set up, finish and clean up worktrees, each named by its id, branch, task or agent', [
    gatewayCommand('list', 'list every worktree that Interlock made').action(list),
    gatewayCommand('show <worktree>', "show a worktree, and its project's commands").action(show),
    gatewayCommand('setup <worktree>', "start the project's set-up, for which the agent's prompts wait")
      .option('--skip', 'let the prompts go without it')
      .addOption(approveOption())
      .action(setUp),
    ...finishCommands(),
    gatewayCommand('compare <run>', 'show each attempt of a fan-out: its summary, its changes and its check').action(
      compare,
    ),
    clearing('remove <worktree>', 'remove a worktree and its panes, unless work would be lost').action(remove),
    clearing('discard <worktree>', 'remove a worktree, its panes and its branch, and keep its work under a ref').action(
      discard,
    ),
    gatewayCommand('restore <worktree>', 'bring a discarded worktree back').action(restore),
    gatewayCommand('forget <worktree>', "delete a discarded worktree's work for good").action(forget),
    gatewayCommand('clean', 'remove every worktree that is merged, or empty and without a pane').action(clean),
  ]);
}

function describeRun(run: CommandRun | null): string | null {
  return run && [run.state.replace('_', ' '), run.detail].filter(Boolean).join('. ');
}

async function list(options: CommonOptions): Promise<void> {
  const found = await connect(options).call('worktrees.list', {});
  const rows = found.worktrees.map((each) => [
    each.id,
    each.branch,
    each.contents,
    each.check?.state,
    excerpt(each.title),
  ]);
  print(options, found, table(['WORKTREE', 'BRANCH', 'HOLDS', 'CHECK', 'FOR'], rows, 'There are no worktrees.'));
}

async function show(id: string, options: CommonOptions): Promise<void> {
  const worktree = await connect(options).call('worktrees.get', { id });
  const { commands, setup, check, teardown } = worktree;
  const facts = fields({
    Worktree: worktree.id,
    For: worktree.title,
    Folder: worktree.kept_ref ? `discarded, and kept as ${worktree.kept_ref}` : worktree.path,
    Branch: worktree.branch,
    'Goes into': worktree.into,
    'First port': worktree.first_port,
    'Set-up': describeRun(setup),
    Check: describeRun(check),
    Merged: worktree.merged?.commit,
    'Pull request': worktree.pull_request,
  });
  const failures = [setup, check, teardown].map((run) => run?.state === 'failed' && indented(run.output));
  print(options, worktree, paragraphs(facts, commands && describeCommands(commands), ...failures));
}

async function setUp(id: string, options: ApproveOptions & { skip?: true }): Promise<void> {
  const client = connect(options);
  const worktree = await approving(client, id, options, () =>
    client.call('worktrees.setUp', { id, skip: options.skip }),
  );
  print(options, worktree, describeSetUp(worktree));
}

function describeSetUp({ setup }: WorktreeView): string {
  return setup ? `Set-up: ${describeRun(setup)}` : 'The project has no set-up.';
}

async function compare(id: string, options: CommonOptions): Promise<void> {
  const client = connect(options);
  const attempts = await Promise.all(
    (await client.call('attempts.list', { id })).attempts.map(async (attempt) => {
      const { kept_ref, id } = attempt.worktree;
      const review = kept_ref ? null : await client.call('reviews.get', { id });
      return { ...attempt, files: review?.files ?? null, is_checked: review?.is_checked ?? false };
    }),
  );
  const blocks = attempts.map(({ agent, summary, worktree, files, is_checked }) => {
    const check = `Check: ${(is_checked && describeRun(worktree.check)) || 'not run on these files'}`;
    const body = paragraphs(summary, files ? `${describeFiles(files)}\n${check}` : 'Discarded.');
    return `${agent}, on ${worktree.branch}\n${indented(body)}`;
  });
  print(options, { attempts }, paragraphs(...blocks));
}

async function remove(id: string, options: ClearOptions): Promise<void> {
  const client = connect(options);
  await approving(client, id, options, () =>
    client.call('worktrees.remove', { id, skip_teardown: options.skipTeardown }),
  );
  print(options, {}, 'Removed.');
}

async function discard(id: string, options: ClearOptions): Promise<void> {
  const client = connect(options);
  const gone = await approving(client, id, options, () =>
    client.call('worktrees.discard', { id, skip_teardown: options.skipTeardown }),
  );
  const kept = `Discarded. Its work is kept as ${gone.kept_ref}: \`interlock worktree restore ${gone.id}\` brings it back.`;
  print(options, gone, gone.kept_ref ? kept : 'Removed. It held nothing that needed keeping.');
}

async function restore(id: string, options: CommonOptions): Promise<void> {
  const worktree = await connect(options).call('worktrees.restore', { id });
  print(options, worktree, `Restored ${worktree.branch}, in ${worktree.path}.`);
}

async function forget(id: string, options: CommonOptions): Promise<void> {
  await connect(options).call('worktrees.forget', { id });
  print(options, {}, 'Its work is deleted.');
}

async function clean(options: CommonOptions): Promise<void> {
  const swept = await connect(options).call('worktrees.clean', {});
  print(options, swept, describeSwept('Removed', swept) || 'There is nothing to clean up.');
}
