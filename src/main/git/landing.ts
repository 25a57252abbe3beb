/**
 * Brings a worktree's work onto another branch. The commits are made in the worktree, where the project's hooks find what
 * they need, and the other branch only ever moves forward to the result. So nothing that the user has begun is committed.
 */
import { existsSync, lstatSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RefusalDetails } from '../../shared/prompts.ts';
import { Refusal } from '../../shared/refusal.ts';
import { orElse } from '../terminal/or-else.ts';
import { NO_HOOKS } from './config.ts';
import { branchOf, commitOf, entriesOf, type Git, type GitOptions, isAncestor, orNull } from './git.ts';
import { commitTree } from './keeping.ts';
import { objectsEnv, scratchFolder, takeSnapshot } from './snapshot.ts';
import { laggingSubmodules } from './submodules.ts';

const CONFLICT_MARKER = '^(<{7}|>{7})( |$)';
/** How many files a refusal's words name. Its details have them all. */
const MOST_NAMED = 20;

export interface Tools {
  /** Runs nothing of the repository's. */
  readonly git: Git;
  /** Runs the user's hooks, filters and signing. */
  readonly usersGit: Git;
  readonly gh: Git;
}

/** An earlier landing of the same branch: the commit that it gave, and where the branch was. */
interface Landed {
  readonly commit: string;
  readonly head: string;
}

export function named(files: readonly string[]): string {
  const more = files.length > MOST_NAMED ? [`and ${files.length - MOST_NAMED} more`] : [];
  return [...files.slice(0, MOST_NAMED), ...more].map((file) => `\n  ${file}`).join('');
}

/** Refuses with these words and the files' names, if there are any files. */
export function refuseFiles(files: string[], words: string, obstacle?: RefusalDetails['obstacle']): void {
  if (files.length > 0) throw new Refusal('conflict', words + named(files), { ...(obstacle && { obstacle }), files });
}

export class Landing {
  readonly #tools: Tools;
  readonly #top: string;
  readonly #branch: string;
  readonly #into: string;
  readonly #last: Landed | null;

  constructor(tools: Tools, top: string, branch: string, into: string, last: Landed | null = null) {
    this.#tools = tools;
    this.#top = top;
    this.#branch = branch;
    this.#into = into;
    this.#last = last;
  }

  /** Refuses a worktree whose files could not be committed to its branch as they are. */
  async requireCommittable(): Promise<void> {
    if ((await branchOf(this.#tools.git, this.#top)) !== this.#branch) {
      const advice = `Finish what is under way there, and run \`git switch ${this.#branch}\`.`;
      throw new Refusal('conflict', `${this.#top} is not on its branch. ${advice}`);
    }
    // `git add` would commit a pointer to each of these, and none of its files.
    const untracked = await this.#tools.git(this.#top, ['ls-files', '-z', '--others', '--exclude-standard']);
    refuseFiles(
      entriesOf(untracked).filter((path) => path.endsWith('/')),
      'These folders are repositories but no submodules, so no commit can hold their files. Move or ignore them:',
    );
    refuseFiles(
      await laggingSubmodules(this.#tools.git, this.#top),
      `A commit would take these submodules back to an older version. Run \`git submodule update\` in ${this.#top}, or \`git add\` those that are meant to go back:`,
    );
    // A sandboxed agent can mend a conflict but not tell git so. A file that has no markers left counts as mended.
    const unmerged = await this.#unmerged();
    const searching = ['--literal-pathspecs', 'grep', '-z', '-l', '-E', CONFLICT_MARKER, '--', ...unmerged];
    const marked = unmerged.length > 0 ? await this.#tools.git(this.#top, searching, { mayDecline: true }) : '';
    refuseFiles([...new Set(entriesOf(marked))], 'These files still have conflict markers:', 'conflict');
  }

  /** Tries the merge in memory, and refuses if it could not be made. Nothing is written to the repository. */
  async rehearse(): Promise<void> {
    await this.requireCommittable();
    const target = await this.#target();
    await using scratch = scratchFolder();
    const { tree, objects } = await takeSnapshot(this.#tools.git, this.#top, { scratch: scratch.path });
    const git: Git = (folder, args, options) =>
      this.#tools.usersGit(folder, args, { ...options, env: objectsEnv(objects) });
    const work = await commitTree(git, this.#top, tree, ['HEAD', await commitOf(git, this.#top, 'MERGE_HEAD')], 'Work');
    const merging = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', target, work];
    const merged = await this.#merging(merging, { env: objectsEnv(objects), mayDecline: true }).catch(
      (error: Error) => {
        if (!error.message.includes('usage: git merge-tree')) throw error;
        throw new Refusal('unavailable', 'Merging needs git 2.38 or later. Update git, or open a pull request.');
      },
    );
    const [result = '', ...conflicts] = entriesOf(merged);
    const words = `${this.#branch} conflicts with ${this.#into}, so nothing was changed. The conflicts are in:`;
    refuseFiles(conflicts, words, 'conflict');

    const differing = async (filter: string): Promise<string[]> =>
      entriesOf(
        await git(this.#top, ['diff-tree', '-r', '-z', '--name-only', `--diff-filter=${filter}`, target, result]),
      );
    const [added, changed] = [await differing('A'), await differing('a')];
    if (added.length + changed.length === 0) {
      throw new Refusal('conflict', `${this.#branch} has nothing that ${this.#into} lacks.`);
    }
    await this.#requireRoom(added, changed);
  }

  /** Commits whatever is not committed yet. */
  async commitWork(message: string): Promise<void> {
    // In a sparse checkout, git otherwise refuses the files that were written outside its folders.
    await this.#asUser('add', '--all', '--sparse');
    const isMerging = await commitOf(this.#tools.git, this.#top, 'MERGE_HEAD');
    if (isMerging) await this.#asUser('commit', '--quiet', '--no-edit', '--cleanup=strip');
    else if (await this.#hasStaged()) await this.#commit(message);
  }

  /** Gives the commit that the other branch is at afterwards. Call `commitWork` first. */
  async merge(method: 'merge' | 'squash', message: string): Promise<string> {
    // The filters must be those that the commits are made with, or git would take the files for changed.
    const withoutHooks = (...args: string[]): Promise<string> => this.#asUser('-c', NO_HOOKS.join('='), ...args);
    const switchTo = (...where: string[]): Promise<string> =>
      withoutHooks('switch', '--quiet', '--no-overwrite-ignore', '--no-recurse-submodules', ...where);
    const merging = ['merge', '--quiet', '--no-autostash'];
    const work = `refs/heads/${this.#branch}`;
    let result: string;
    await switchTo('--detach', await this.#target());
    try {
      if (method === 'merge') {
        await this.#merging([...merging, '--no-edit', '-m', `Merge branch '${this.#branch}'`, work]);
      } else {
        await this.#merging([...merging, '--ff', '--squash', work]);
        await this.#commit(message);
      }
      result = await this.#tools.git(this.#top, ['rev-parse', 'HEAD']);
    } catch (error) {
      await withoutHooks('reset', '--quiet', '--merge', '--no-recurse-submodules');
      throw error;
    } finally {
      await switchTo(this.#branch);
    }
    await this.#advanceTo(result);
    return result;
  }

  /** Merges the other branch into the worktree, as far as git can. Gives the files that are left in conflict. */
  async beginResolving(message: string): Promise<string[]> {
    const left = await this.#unmerged();
    if (left.length > 0) return left;
    await this.requireCommittable();
    await this.commitWork(message);
    const words = `Merge branch '${this.#into}' into ${this.#branch}`;
    const merging = ['merge', '--quiet', '--ff', '--no-edit', '--no-autostash', '-m', words, await this.#target()];
    const failure = await this.#merging(merging).then(
      () => null,
      (error: Error) => error,
    );
    const conflicts = await this.#unmerged();
    if (failure && conflicts.length === 0) throw failure;
    return conflicts;
  }

  /** Refuses now what would stop a pull request after the push. Gives the remote to push to. */
  async requireRemote(): Promise<string> {
    const remotes = (await this.#asUser('remote')).split('\n').filter(Boolean);
    const wanted = [await this.#setting('remote.pushDefault'), await this.#setting(`branch.${this.#into}.remote`)];
    const remote = [...wanted, 'origin', ...remotes].find((name) => remotes.includes(name ?? ''));
    if (!remote) throw new Refusal('conflict', 'The repository has no remote to push to.');
    await this.#tools.gh(this.#top, ['--version']);
    return remote;
  }

  async push(remote: string): Promise<void> {
    // With no destination, git may pick the branch's upstream, which can be the base itself.
    const ref = `refs/heads/${this.#branch}`;
    await this.#asUser('push', '--quiet', '--set-upstream', remote, `${ref}:${ref}`);
  }

  /** Gives its address. */
  async openPullRequest(
    remote: string,
    { title, body, draft }: { title: string; body: string; draft: boolean },
  ): Promise<string> {
    // From a fork, gh works out whose branch it is only if it is not named.
    const isFork = remote !== ((await this.#setting(`branch.${this.#into}.remote`)) ?? remote);
    const flags = [...(isFork ? [] : ['--head', this.#branch]), ...(draft ? ['--draft'] : [])];
    const args = ['pr', 'create', '--base', this.#into, ...flags, '--title', title, '--body', body];
    const printed = await this.#tools.gh(this.#top, args).catch((error: Error) => {
      // The agent or the user may have opened one already.
      const [, address] = /already exists:\s+(https?:\S+)/.exec(error.message) ?? [];
      return address ?? Promise.reject(error);
    });
    return printed.trim().split('\n').at(-1) ?? '';
  }

  /**
   * Runs a command that merges. A squash does not record what it took in, so later work on the same lines would conflict
   * with it. For this one command, a graft gives the last squash the parent that it lacks.
   */
  async #merging(args: string[], options: GitOptions = {}): Promise<string> {
    const { git, usersGit } = this.#tools;
    const last = this.#last;
    const isSquashed =
      last !== null &&
      !(await isAncestor(git, this.#top, last.head, last.commit)) &&
      (await isAncestor(git, this.#top, last.head, `refs/heads/${this.#branch}`));
    const withParents =
      isSquashed && (await orNull(git(this.#top, ['rev-list', '-1', '--parents', last.commit, '--'])));
    if (!last || !withParents) return usersGit(this.#top, args, options);
    await using scratch = scratchFolder();
    const env = { ...options.env, GIT_GRAFT_FILE: join(scratch.path, 'grafts') };
    writeFileSync(env.GIT_GRAFT_FILE, `${withParents} ${last.head}\n`);
    return await usersGit(this.#top, ['-c', 'advice.graftFileDeprecated=false', ...args], { ...options, env });
  }

  /** Refuses if the merge would touch a file that the user has changed, or put where the merge adds one. */
  async #requireRoom(added: string[], changed: string[]): Promise<void> {
    const checkout = await this.#checkout();
    if (!checkout) return;
    const listing = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=no', '--ignore-submodules=all'];
    const own = new Set(entriesOf(await this.#tools.usersGit(checkout, listing)).map((entry) => entry.slice(3)));
    const isTaken = (path: string): boolean => orElse(() => !lstatSync(join(checkout, path)).isDirectory(), false);
    const files = [...changed.filter((path) => own.has(path)), ...added.filter(isTaken)];
    const words = `Nothing was changed, since you have uncommitted work in ${checkout} that the merge would overwrite. Commit or stash:`;
    refuseFiles(files, words, 'own_changes');
  }

  /** git refuses both of these if the branch has moved on meanwhile, or if a file of the user's is in the way. */
  async #advanceTo(commit: string): Promise<void> {
    const checkout = await this.#checkout();
    const careful = ['--ff-only', '--no-squash', '--no-autostash', '--no-overwrite-ignore'];
    const alone = ['--no-write-fetch-head', '--no-recurse-submodules', '--no-tags', '--no-prune'];
    if (checkout) await this.#tools.usersGit(checkout, ['merge', '--quiet', ...careful, commit]);
    else await this.#asUser('fetch', ...alone, '.', `${commit}:refs/heads/${this.#into}`);
  }

  /** The folder in which the other branch is checked out. */
  async #checkout(): Promise<string | undefined> {
    const listed = await this.#tools.git(this.#top, ['worktree', 'list', '--porcelain', '-z']);
    const lines = listed
      .split('\0\0')
      .map(entriesOf)
      .find((each) => each.includes(`branch refs/heads/${this.#into}`));
    const folder = lines?.[0]?.slice('worktree '.length);
    return folder && existsSync(folder) ? folder : undefined;
  }

  async #target(): Promise<string> {
    const commit = await commitOf(this.#tools.git, this.#top, `refs/heads/${this.#into}`);
    if (!commit) throw new Refusal('conflict', `There is no branch "${this.#into}". Name another to merge into.`);
    return commit;
  }

  async #unmerged(): Promise<string[]> {
    const entries = entriesOf(await this.#tools.git(this.#top, ['ls-files', '-z', '--unmerged']));
    return [...new Set(entries.map((entry) => entry.slice(entry.indexOf('\t') + 1)))];
  }

  async #hasStaged(): Promise<boolean> {
    return (await this.#asUser('diff-index', '--cached', '--name-only', 'HEAD', '--')) !== '';
  }

  #commit(message: string): Promise<string> {
    return this.#tools.usersGit(this.#top, ['commit', '--quiet', '--cleanup=whitespace', '--file=-'], {
      input: message,
    });
  }

  #setting(key: string): Promise<string | null> {
    return orNull(this.#asUser('config', key));
  }

  #asUser(...args: string[]): Promise<string> {
    return this.#tools.usersGit(this.#top, args);
  }
}
