/** Finishing a worktree: its check, a merge or a pull request, and a conflict. */
import { type Command, Option } from 'commander';
import { spelt } from '../shared/hidden-characters.ts';
import { Refusal } from '../shared/refusal.ts';
import type { ProjectCommands } from '../shared/worktrees.ts';
import { askApproval } from './approval.ts';
import type { Client, Input, Reply } from './client.ts';
import { connect } from './connect.ts';
import { Failure } from './failure.ts';
import { type CommonOptions, gatewayCommand } from './options.ts';
import { indented, paragraphs, print } from './output.ts';

export interface ApproveOptions extends CommonOptions {
  readonly approve?: string;
}

interface FinishOptions extends ApproveOptions {
  readonly into?: string;
  readonly message?: string;
  readonly skipCheck?: true;
}

export function approveOption(): Option {
  return new Option('--approve <digest>', "approve the project's commands, as `worktree show` prints them");
}

export function finishCommands(): Command[] {
  return [
    gatewayCommand('check <worktree>', "run the project's check, and wait for its end")
      .addOption(approveOption())
      .action(check),
    mergeCommand('worktree'),
    withFinishOptions(gatewayCommand('pr <worktree>', 'run the check, push, and open a pull request with gh'))
      .option('--draft', 'open it as a draft')
      .action(propose),
    gatewayCommand('resolve <worktree>', "hand a merge's conflicts to the worktree's agent")
      .option('--into <branch>', 'the branch that it conflicts with, if that is not its base')
      .action(resolve),
  ];
}

export function mergeCommand(of: 'task' | 'worktree'): Command {
  const merging = gatewayCommand(
    `merge <${of}>`,
    'run the check, and merge all the work, committed or not, into its base',
    `${of} merge interlock/fix-login --squash --message "Fix the login"`,
  );
  return withFinishOptions(merging)
    .option('--squash', 'as one commit')
    .option('--discard-others', 'then discard the other attempts of its fan-out')
    .action(merge);
}

/** Makes a call, and once more if it only lacked an approval that is then given. */
export async function approving<Result>(
  client: Client,
  id: string,
  options: ApproveOptions,
  call: () => Promise<Result>,
): Promise<Result> {
  if (options.approve !== undefined) await client.call('worktrees.approve', { id, approve: options.approve });
  return call().catch(async (error) => {
    if (!(error instanceof Refusal) || error.details.obstacle !== 'needs_approval') throw error;
    const { commands } = await client.call('worktrees.get', { id });
    if (!commands) throw error;
    const question = { shown: describeCommands(commands), what: 'file', digest: commands.digest, details: commands };
    await client.call('worktrees.approve', { id, approve: await askApproval(question, options) });
    return call();
  });
}

export function describeCommands({ file, digest, needs_approval, error, ...commands }: ProjectCommands): string {
  const blocks = Object.entries(commands).map(([name, command]) => command && `${name}:\n${indented(command)}`);
  return error ?? spelt(paragraphs(file, ...blocks, needs_approval && `Digest: ${digest}`));
}

export function describeSwept(verb: string, { gone, left }: Reply<'worktrees.clean'>): string {
  const stayed = left.map(({ branch, reason }) => `${branch} stays. ${reason}`);
  return [...gone.map((branch) => `${verb} ${branch}.`), ...stayed].join('\n');
}

function withFinishOptions(command: Command): Command {
  return command
    .option('-m, --message <text>', "for the commit; by default the start of the worktree's objective")
    .option('--into <branch>', 'another branch than the one that it started from')
    .option('--skip-check', "leave out the project's check")
    .addOption(approveOption());
}

function finishing(id: string, { into, message, skipCheck }: FinishOptions): Input<'worktrees.merge'> {
  return { id, into, message, skip_check: skipCheck };
}

async function check(id: string, options: ApproveOptions): Promise<void> {
  const client = connect(options);
  const worktree = await approving(client, id, options, () => client.call('worktrees.check', { id }));
  const { state, detail, output } = worktree.check ?? {};
  if (state !== 'passed') throw new Failure('failed', paragraphs(`The check failed. ${detail}`, output), worktree);
  print(options, worktree, paragraphs(output, 'The check passed.'));
}

async function merge(id: string, options: FinishOptions & { squash?: true; discardOthers?: true }): Promise<void> {
  const client = connect(options);
  const request = { ...finishing(id, options), method: options.squash ? 'squash' : 'merge' } as const;
  const worktree = await approving(client, id, options, () => client.call('worktrees.merge', request)).catch(
    (error) => {
      if (!(error instanceof Refusal) || error.details.obstacle !== 'conflict') throw error;
      const next = `Hand it to the agent with \`interlock worktree resolve ${id}\`.`;
      throw new Refusal(error.code, `${error.message}\n${next}`, error.details);
    },
  );
  const others = options.discardOthers && (await client.call('attempts.discardOthers', { id: worktree.id }));
  const words = `Merged ${worktree.branch} into ${worktree.into}.`;
  print(options, { ...worktree, others }, paragraphs(words, others && describeSwept('Discarded', others)));
}

async function propose(id: string, options: FinishOptions & { draft?: true }): Promise<void> {
  const client = connect(options);
  const request = { ...finishing(id, options), draft: options.draft };
  const worktree = await approving(client, id, options, () => client.call('worktrees.propose', request));
  print(options, worktree, worktree.pull_request ?? '');
}

async function resolve(id: string, options: FinishOptions): Promise<void> {
  const handed = await connect(options).call('worktrees.resolve', { id, into: options.into });
  const words = handed.request_id ? `Queued ${handed.request_id}.` : 'Nothing conflicted, and the base is merged in.';
  print(options, handed, words);
}
