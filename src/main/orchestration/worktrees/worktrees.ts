/** Git worktrees in a folder of Interlock's, so that agents can work on one repository without meeting. No panes here. */
import { existsSync, mkdirSync, readdirSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { newId } from '../../../shared/ids.ts';
import { OneAtATime } from '../../../shared/one-at-a-time.ts';
import { Refusal } from '../../../shared/refusal.ts';
import type { Contents } from '../../../shared/worktrees.ts';
import { atCommit, Comparison } from '../../git/changes.ts';
import { branchOf, commitOf, type Git, isAncestor, orNull } from '../../git/git.ts';
import { copyFiles } from '../../git/included.ts';
import { bringBack, type Kept, keep, type Leftovers, leftoversIn, saveAutostashes } from '../../git/keeping.ts';
import { refuseFiles } from '../../git/landing.ts';
import { scratchFolder, takeSnapshot } from '../../git/snapshot.ts';
import { copySubmodules } from '../../git/submodules.ts';
import { worktreesDir } from '../../store/data-dir.ts';
import type { Store } from '../../store/store.ts';
import { branchFor, folderFor, freeName, titleOf } from './names.ts';
import { freePorts } from './ports.ts';
import { Worktree, WorktreeRecords } from './records.ts';

export interface WorktreeRequest extends Partial<Pick<Worktree, 'task_id' | 'run_id' | 'step' | 'has_agents_code'>> {
  /** Any folder in the repository. */
  readonly folder: string;
  /** What it is for, such as a task's objective. Its title comes from that, and so does its branch unless one is named. */
  readonly purpose?: string;
  /** Ends the branch's made-up name. */
  readonly suffix?: string;
  /** A branch that does not exist yet. */
  readonly branch?: string;
  /** Where the branch starts: the folder's `HEAD` by default. */
  readonly base?: string;
}

export class Worktrees {
  readonly records: WorktreeRecords;
  readonly #root: string;
  /** Holds the ignored files of discarded worktrees. Those may be secrets, which must stay out of git. */
  readonly #keptRoot: string;
  readonly #git: Git;
  /** Two at once could pick the same folder, branch or ports, or meet at git's locks. */
  readonly #creations = new OneAtATime();

  constructor(store: Store, dataDir: string, git: Git) {
    this.records = new WorktreeRecords(store, git);
    this.#root = worktreesDir(dataDir);
    this.#keptRoot = join(dataDir, 'kept');
    this.#git = git;
  }

  create(request: WorktreeRequest): Promise<Worktree> {
    return this.#creations.run(() => this.#create(request));
  }

  /** Takes back a worktree that was only just made, and its branch, before anything has worked in it. */
  async undo(worktree: Worktree): Promise<void> {
    await this.#takeBack(worktree);
    this.records.delete(worktree.id);
  }

  /** The commit that its own work starts from. That moves on when it is merged, or the base branch is merged into it. */
  async forkOf({ path, base, into, merged }: Worktree): Promise<string> {
    const target = into && (await commitOf(this.#git, path, `refs/heads/${into}`));
    if (!target) return (await orNull(this.#git(path, ['merge-base', 'HEAD', base]))) ?? base;
    // In the middle of a merge, the files already hold what is being merged in.
    const merging = await commitOf(this.#git, path, 'MERGE_HEAD');
    if (merging && (await isAncestor(this.#git, path, merging, target))) return merging;
    const upstream = await commitOf(this.#git, path, `${into}@{upstream}`);
    const squashed = merged && (await isAncestor(this.#git, path, merged.commit, target)) && merged.head;
    const notItsOwn = [base, target, upstream || base, squashed || base];
    return (await orNull(this.#git(path, ['merge-base', 'HEAD', ...notItsOwn]))) ?? base;
  }

  /** A patch of all its work: committed, staged, unstaged and untracked. It is in pieces. */
  async diff(id: string): Promise<string[]> {
    const worktree = this.present(id);
    await using scratch = scratchFolder();
    const now = await takeSnapshot(this.#git, worktree.path, { scratch: scratch.path });
    return await new Comparison(this.#git, worktree.path, atCommit(await this.forkOf(worktree)), now).patch();
  }

  /** The record of one whose folder is there. */
  present(id: string): Worktree {
    const worktree = this.records.getOpen(id);
    if (!existsSync(worktree.path)) throw new Refusal('not_found', `The worktree ${worktree.path} has been deleted.`);
    return worktree;
  }

  async contentsOf(worktree: Worktree): Promise<Contents> {
    if (worktree.kept) return 'discarded';
    try {
      if ((await this.#uncommittedIn(worktree)).length > 0) return 'uncommitted';
      if ((await this.records.included.changedIn(worktree)).length > 0) return 'uncommitted';
      const head = await this.#git(worktree.path, ['rev-parse', '--verify', 'HEAD']);
      if (!(await this.#isSpent(worktree, head))) return 'unmerged';
      return head === worktree.base ? 'empty' : 'merged';
    } catch (error) {
      if (error instanceof Refusal) return 'missing';
      throw error;
    }
  }

  /** Refuses what `remove` would refuse. */
  async requireRemovable(worktree: Worktree): Promise<void> {
    const { path } = worktree;
    if (!existsSync(path)) return;
    refuseFiles(await this.#uncommittedIn(worktree), `${path} has uncommitted work. Merge or discard it first:`);
    refuseFiles(
      await this.records.included.changedIn(worktree),
      `${path} has ignored files that differ from yours, and no merge takes those. Discard it, which keeps them:`,
    );
    if (await this.#git(path, ['rev-list', '-1', 'HEAD', '--not', '--branches', '--tags', '--remotes', '--'])) {
      throw new Refusal('conflict', `${path} has commits that are on no branch. Put them on one first.`);
    }
  }

  /** Refuses if a repository inside it has work, which no commit or ref of the one around it can hold. */
  async requireKeepable({ path, base }: Worktree): Promise<Leftovers> {
    const leftovers = await leftoversIn(this.#git, path, base);
    const words = `${path} has repositories inside it with work that is nowhere else. Push that work, or move them out:`;
    refuseFiles(leftovers.repositories, words);
    return leftovers;
  }

  /**
   * Deletes the folder, unless work would go with it. The branch goes too if it is merged or empty. Unlisted ignored files
   * stop nothing, since most are some tool's, but a worktree that has any is left as a discarded one.
   */
  async remove(id: string): Promise<void> {
    const worktree = this.records.getOpen(id);
    await this.requireRemovable(worktree);
    const isThere = existsSync(worktree.path);
    if (isThere) await saveAutostashes(this.#git, worktree.path);
    const keeps = isThere && (await this.records.included.hasUnlistedWork(worktree));
    const remains = keeps ? (await this.#putAway(worktree)).remains : await this.#deleteFolder(worktree);
    await this.#deleteBranchIf(worktree, (tip) => this.#isSpent(worktree, tip));
    if (!keeps) this.records.delete(id);
    if (remains) throw remains;
  }

  /** Keeps all its work, and deletes its folder and branch. One that has no work is only removed. */
  async discard(id: string): Promise<void> {
    const worktree = this.records.getOpen(id);
    const { path, git_dir } = worktree;
    if (!existsSync(path)) return this.remove(id);
    const isSpent = ['merged', 'empty'].includes(await this.contentsOf(worktree));
    if (isSpent && (await this.records.included.unlistedIn(worktree)).length === 0) return this.remove(id);
    await this.requireKeepable(worktree);
    await saveAutostashes(this.#git, path);
    const { kept, remains } = await this.#putAway(worktree);
    await this.#deleteBranchIf(worktree, (tip) => isAncestor(this.#git, git_dir, tip, kept.head));
    if (remains) throw remains;
  }

  /** Makes a discarded worktree again, with its commits on its branch and the rest uncommitted. */
  restore(id: string): Promise<Worktree> {
    return this.#creations.run(async () => {
      const old = this.records.get(id);
      const { kept, git_dir } = old;
      if (!kept) throw new Refusal('conflict', `${old.branch} is not discarded.`);
      const branch = await this.#freeBranch(git_dir, old.branch);
      const path = await freeName(old.path, existsSync);
      const shelf = join(this.#keptRoot, id);
      const worktree = { ...old, branch, path, folder: path + old.folder.slice(old.path.length), kept: null };
      await this.#add(worktree, kept.head, () => bringBack(this.#git, path, kept));
      await copyFiles(shelf, path, existsSync(shelf) ? readdirSync(shelf) : []);
      const restored = this.records.put({ ...worktree, first_port: await this.#freePorts() });
      await this.#dropKept(old);
      return restored;
    });
  }

  /** Deletes a discarded worktree's work for good. */
  async forget(id: string): Promise<void> {
    const worktree = this.records.get(id);
    if (!worktree.kept) throw new Refusal('conflict', `${worktree.branch} is not discarded.`);
    await this.#dropKept(worktree);
    this.records.delete(id);
  }

  async #create(request: WorktreeRequest): Promise<Worktree> {
    const { folder, purpose, suffix, branch: wanted, base: start = 'HEAD', ...owners } = request;
    const git = (...args: string[]): Promise<string> => this.#git(folder, args);

    if (!existsSync(folder)) throw new Refusal('invalid_request', `There is no folder ${folder}.`);
    const top = await git('rev-parse', '--show-toplevel').catch(({ code, message }: Refusal) => {
      throw new Refusal(code, `A worktree needs a git repository, and ${folder} gave none. ${message}`);
    });
    // The project's commands and ignored files are always those of the user's own checkout.
    const repository = this.records.around(top)?.repository ?? top;
    const branch = wanted ?? (await this.#freeBranch(folder, branchFor(purpose ?? '', suffix)));
    // git expands shorthands such as @{-1} here, and those name no new branch.
    if ((await orNull(git('check-ref-format', '--branch', branch))) !== branch) {
      throw new Refusal('invalid_request', `"${branch}" is not a valid name for a branch.`);
    }
    if (await commitOf(this.#git, folder, `refs/heads/${branch}`)) {
      throw new Refusal('conflict', `The branch "${branch}" already exists. Choose another name.`);
    }
    const base = await commitOf(this.#git, folder, start);
    if (!base) {
      const lack = start === 'HEAD' ? 'no commit yet' : `no commit "${start}"`;
      throw new Refusal('invalid_request', `${repository} has ${lack} to start a worktree from.`);
    }

    const git_dir = await git('rev-parse', '--path-format=absolute', '--git-common-dir');
    const path = await this.#freePath(join(basename(repository), folderFor(branch)));
    const title = purpose === undefined ? branch : titleOf(purpose);
    const into = await this.#branchNamedBy(folder, start);
    const place = { path, folder: path, git_dir, repository };
    const worktree = Worktree.parse({ id: newId('wt'), title, branch, base, into, ...place, ...owners });
    await this.#add(worktree, base);
    const within = resolve(path, await git('rev-parse', '--show-prefix'));
    // At the base commit that place may be missing, or a link to anywhere.
    const isThere = existsSync(within) && realpathSync(within) === within;
    const included_stamp = await this.records.included.stampOf(worktree);
    const first_port = await this.#freePorts();
    return this.records.put({ ...worktree, folder: isThere ? within : path, included_stamp, first_port });
  }

  /** `fill` may change the files before the submodules and the ignored files join them. */
  async #add(worktree: Worktree, commit: string, fill?: () => Promise<void>): Promise<void> {
    const { git_dir, repository, path, branch } = worktree;
    await this.#git(git_dir, ['worktree', 'add', '--quiet', '--no-checkout', '-b', branch, path, commit]);
    try {
      // A step of its own, since the worktree may have settings that the folder has not.
      await this.#git(path, ['reset', '--quiet', '--hard', '--no-recurse-submodules']);
      await fill?.();
      await copySubmodules(this.#git, repository, path);
      await this.records.included.copyInto(worktree);
    } catch (error) {
      await this.#takeBack(worktree);
      throw error instanceof Refusal ? error : new Refusal('unavailable', (error as Error).message);
    }
  }

  /** Puts its ignored work on the shelf and the rest under a ref, and then deletes its folder as `#deleteFolder` does. */
  async #putAway(worktree: Worktree): Promise<{ kept: Kept; remains: Refusal | null }> {
    const { id, path } = worktree;
    const { included } = this.records;
    const exposed = await included.exposedIn(worktree);
    const ignored = [...(await included.changedIn(worktree)), ...(await included.unlistedIn(worktree))];
    const shelf = join(this.#keptRoot, id);
    mkdirSync(shelf, { recursive: true, mode: 0o700 });
    await copyFiles(path, shelf, [...exposed, ...ignored]).catch(async ({ message }: Error) => {
      await this.#dropKept(worktree);
      throw new Refusal('conflict', `${path} stays, since an ignored file in it could not be kept. ${message}`);
    });
    const kept = await keep(this.#git, path, `refs/interlock/kept/${newId('work')}`, exposed);
    // Recorded before anything is deleted, so that a crash cannot leave the work where nobody would look.
    const forgotten = {
      first_port: null,
      included_stamp: null,
      unlisted_stamp: null,
      setup: null,
      check: null,
      checked: null,
      teardown: null,
    };
    const discarded = this.records.update(id, { kept, ...forgotten });
    const remains = await this.#deleteFolder(worktree).catch(async (error) => {
      this.records.put(worktree);
      await this.#dropKept(discarded);
      throw error;
    });
    return { kept, remains };
  }

  async #takeBack(worktree: Worktree): Promise<void> {
    await this.#deleteFolder(worktree);
    await this.#git(worktree.git_dir, ['branch', '--delete', '--force', worktree.branch]);
  }

  /**
   * Rejects only if the worktree is untouched. When git meets a file that it may not delete, as one that a container
   * made, it still drops the worktree. The caller must then go on, and is given the refusal to end with.
   */
  async #deleteFolder({ git_dir, path }: Worktree): Promise<Refusal | null> {
    const env = { GIT_DIR: join(path, '.git') };
    const isCheckout = (): Promise<string | null> => orNull(this.#git(path, ['rev-parse', '--git-dir'], { env }));
    const wasThere = existsSync(path);
    try {
      // Forced, since git refuses any worktree that has a submodule checked out.
      await this.#git(git_dir, ['worktree', 'remove', '--force', path]);
      return null;
    } catch (error) {
      if (!wasThere) return null;
      if (await isCheckout()) throw error;
      const words = `The worktree is gone, but not all of its folder. Delete ${path} yourself.`;
      return new Refusal('conflict', `${words} ${(error as Error).message}`);
    }
  }

  /** git keeps a branch that is checked out somewhere else. */
  async #deleteBranchIf({ git_dir, branch }: Worktree, mayGo: (tip: string) => Promise<boolean>): Promise<void> {
    const tip = await commitOf(this.#git, git_dir, `refs/heads/${branch}`);
    if (tip && (await mayGo(tip))) await orNull(this.#git(git_dir, ['branch', '--delete', '--force', branch]));
  }

  async #dropKept({ id, git_dir, kept }: Worktree): Promise<void> {
    if (kept) await orNull(this.#git(git_dir, ['update-ref', '-d', kept.ref]));
    await rm(join(this.#keptRoot, id), { recursive: true, force: true });
  }

  /** Whether all the work up to this commit is merged, or there never was any. */
  async #isSpent({ git_dir, branch, base, into, merged }: Worktree, tip: string): Promise<boolean> {
    const isOn = (commit: string, other: string): Promise<boolean> =>
      isAncestor(this.#git, git_dir, commit, `refs/heads/${other}`);
    if (merged?.head === tip && (await isOn(merged.commit, merged.into))) return true;
    if (tip !== base) return into !== null && isOn(tip, into);
    const elsewhere = [`--exclude=${branch}`, '--branches', '--tags', '--remotes'];
    return (await this.#git(git_dir, ['rev-list', '-1', tip, '--not', ...elsewhere])) === '';
  }

  /** The files and folders that hold something that no commit does. */
  async #uncommittedIn({ path, base }: Worktree): Promise<string[]> {
    const { uncommitted, repositories } = await leftoversIn(this.#git, path, base);
    return [...uncommitted, ...repositories];
  }

  /** The local branch that a base stands for: itself, the one that tracks it, or else the one that is checked out. */
  async #branchNamedBy(folder: string, base: string): Promise<string | null> {
    const full = await this.#git(folder, ['rev-parse', '--verify', '--symbolic-full-name', '--end-of-options', base]);
    const [, name] = /^refs\/(?:heads|remotes\/[^/]+)\/(.+)$/.exec(full) ?? [];
    return name ?? branchOf(this.#git, folder);
  }

  #freeBranch(folder: string, stem: string): Promise<string> {
    return freeName(stem, (name) => commitOf(this.#git, folder, `refs/heads/${name}`));
  }

  #freePath(name: string): Promise<string> {
    mkdirSync(dirname(join(this.#root, name)), { recursive: true });
    const isTaken = (path: string): boolean => existsSync(path) || this.records.all.some((old) => old.path === path);
    return freeName(join(realpathSync(this.#root), name), isTaken);
  }

  #freePorts(): Promise<number | null> {
    return freePorts(new Set(this.records.all.map(({ first_port }) => first_port)));
  }
}
