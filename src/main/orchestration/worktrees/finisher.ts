/** The ways out of a worktree that keep its work: the project's check, and then a merge or a pull request. */
import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../../../shared/refusal.ts';
import type { CommandRun, Finishing, MergeRequest, PullRequestRequest } from '../../../shared/worktrees.ts';
import type { Registry } from '../../agents/registry.ts';
import { branchOf, orNull } from '../../git/git.ts';
import { Landing, named, refuseFiles, type Tools } from '../../git/landing.ts';
import { scratchFolder, takeSnapshot } from '../../git/snapshot.ts';
import type { Caller } from '../../rights/caller.ts';
import type { Request } from '../queue/ledger.ts';
import type { Queues } from '../queue/queues.ts';
import { asData } from '../recipes/template.ts';
import type { CommandRunner } from './command-runner.ts';
import type { Worktree } from './records.ts';
import { agentIn, requireAtRest } from './tenants.ts';
import type { Worktrees } from './worktrees.ts';

/** A hook, or a prompt for a key's passphrase, can hold a merge up for ever, and must not do that to a quit. */
const LONGEST_WAIT_MS = 15_000;

export class Finisher {
  readonly #worktrees: Worktrees;
  readonly #commands: CommandRunner;
  readonly #agents: Registry;
  readonly #queues: Queues;
  readonly #tools: Tools;
  readonly #merges = new Set<Promise<unknown>>();

  constructor(worktrees: Worktrees, commands: CommandRunner, agents: Registry, queues: Queues, tools: Tools) {
    this.#worktrees = worktrees;
    this.#commands = commands;
    this.#agents = agents;
    this.#queues = queues;
    this.#tools = tools;
  }

  /** A merge takes its worktree off its branch for a moment, so a core does not go in the middle of one. */
  async idle(): Promise<void> {
    await Promise.race([Promise.allSettled(this.#merges), sleep(LONGEST_WAIT_MS, null, { ref: false })]);
  }

  /** Runs the project's check, and resolves at its end. */
  async check(id: string, approval: string | undefined): Promise<void> {
    const worktree = this.#worktrees.present(id);
    const command = this.#commands.commandFor(worktree, 'check', approval);
    if (command === null) throw new Refusal('conflict', 'The project has no `check` in .interlock/worktree.yaml.');
    await this.#runCheck(worktree, command, await this.#treeOf(worktree));
  }

  merge(id: string, request: MergeRequest): Promise<Worktree> {
    return this.#finishing(id, request, async (worktree, landing, into) => {
      await landing.rehearse();
      // The check takes time, in which either side may have moved.
      if (await this.#requireCheck(worktree, request)) await landing.rehearse();
      const message = request.message ?? worktree.title;
      const merging = landing.commitWork(message).then(async () => {
        const head = await this.#tools.git(worktree.path, ['rev-parse', 'HEAD']);
        const commit = await landing.merge(request.method, message);
        return this.#worktrees.records.update(id, { into, merged: { into, commit, head } });
      });
      this.#merges.add(merging);
      return merging.finally(() => this.#merges.delete(merging));
    });
  }

  /** Pushes the branch, and opens a pull request unless it has one. */
  propose(id: string, request: PullRequestRequest): Promise<Worktree> {
    return this.#finishing(id, request, async (worktree, landing, into) => {
      await landing.requireCommittable();
      const remote = await landing.requireRemote();
      if ((await this.#worktrees.contentsOf(worktree)) === 'empty') {
        throw new Refusal('conflict', `${worktree.branch} has no changes.`);
      }
      await this.#requireCheck(worktree, request);
      const message = request.message ?? worktree.title;
      await landing.commitWork(message);
      await landing.push(remote);
      const [title = '', ...rest] = message.split('\n');
      const words = { title, body: rest.join('\n').trim(), draft: request.draft };
      const pull_request = worktree.pull_request ?? (await landing.openPullRequest(remote, words));
      return this.#worktrees.records.update(id, { into, pull_request });
    });
  }

  /**
   * Gives a conflict to the worktree's agent. Interlock begins the merge itself, since an agent's sandbox may not let it
   * write to git's own folder. Null if git settled it all.
   */
  handConflictOver(id: string, request: Pick<Finishing, 'into' | 'message'>, caller: Caller): Promise<Request | null> {
    return this.#finishing(id, request, async (worktree, landing, into) => {
      const agent = agentIn(worktree, this.#agents);
      if (!agent) throw new Refusal('conflict', 'No agent is open in the worktree. Start one there first.');
      const files = await landing.beginResolving(request.message ?? worktree.title);
      this.#worktrees.records.update(id, { into });
      if (files.length === 0) return null;
      const prompt = [
        `I have begun to merge ${asData(into)} into your branch, and these files conflict:${asData(named(files))}`,
        'Mend them so that what both sides meant is kept and no conflict marker is left, and check that the result works. ' +
          'Do not abort the merge. You need not stage or commit anything.',
      ].join('\n\n');
      return this.#queues.of(agent.id).add({ kind: 'submit_prompt', prompt, source: 'queue', caller });
    });
  }

  /** Refuses what stands in the way of every way to finish. */
  #finishing<Result>(
    id: string,
    request: Pick<Finishing, 'into'>,
    work: (worktree: Worktree, landing: Landing, into: string) => Promise<Result>,
  ): Promise<Result> {
    return this.#worktrees.records.alone(id, async () => {
      const worktree = this.#worktrees.present(id);
      const into = request.into ?? worktree.into ?? (await orNull(branchOf(this.#tools.git, worktree.repository)));
      if (into === null || into === worktree.branch) {
        throw new Refusal('invalid_request', `Name the branch that ${worktree.branch} is to go into.`);
      }
      requireAtRest(worktree, this.#agents);
      const { strays } = await this.#worktrees.requireKeepable(worktree);
      refuseFiles(
        strays,
        'No commit can hold the files in these folders, which belong to submodules that are not checked out:',
      );
      await this.#requireNoSecrets(worktree, into);
      const { path, branch, merged } = worktree;
      return work(worktree, new Landing(this.#tools, path, branch, into, merged), into);
    });
  }

  async #requireNoSecrets(worktree: Worktree, into: string): Promise<void> {
    const { included } = this.#worktrees.records;
    refuseFiles(
      [...new Set([...(await included.exposedIn(worktree)), ...(await included.committedIn(worktree, into))])],
      'These files come from .worktreeinclude and may hold secrets, but the branch would take them along. ' +
        'Have git ignore them in the worktree, and take them out of its commits:',
    );
  }

  /** Says whether the project has a check. One that has passed on these very files is not run again. */
  async #requireCheck(worktree: Worktree, { skip_check, approve }: Finishing): Promise<boolean> {
    const command = skip_check ? null : this.#commands.commandFor(worktree, 'check', approve);
    if (command === null) return false;
    const last = await this.#commands.outcomeOf(worktree.id, 'check');
    const { checked } = this.#worktrees.records.get(worktree.id);
    const tree = await this.#treeOf(worktree);
    if (last?.state !== 'passed' || checked?.command !== command || checked.tree !== tree) {
      const run = await this.#runCheck(worktree, command, tree);
      if (run?.state !== 'passed') {
        const words = `The check failed, so nothing was changed. ${run?.detail ?? ''}\n${run?.output ?? ''}`;
        throw new Refusal('conflict', words.trim(), { obstacle: 'check_failed' });
      }
      if ((await this.#treeOf(worktree)) !== tree) {
        throw new Refusal('conflict', 'Files changed while the check ran. Look at the changes, and try again.');
      }
    }
    requireAtRest(worktree, this.#agents);
    return true;
  }

  async #runCheck(worktree: Worktree, command: string, tree: string): Promise<CommandRun | null> {
    const begun = this.#commands.begin(worktree.id, 'check', command);
    this.#worktrees.records.update(worktree.id, { checked: { tree, command } });
    await begun;
    return this.#commands.outcomeOf(worktree.id, 'check');
  }

  async #treeOf({ path }: Worktree): Promise<string> {
    await using scratch = scratchFolder();
    return (await takeSnapshot(this.#tools.git, path, { scratch: scratch.path })).tree;
  }
}
