/** Git worktrees in a folder of Interlock's, so that agents can work on one repository without meeting. */
import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { newId } from '../../shared/ids.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { Collection } from '../store/collection.ts';
import { worktreesDir } from '../store/data-dir.ts';
import type { Store } from '../store/store.ts';
import { type Git, orNull } from './git.ts';

/** To look inside a submodule, git would run there under that repository's settings. */
const SKIP_SUBMODULES = '--ignore-submodules=dirty';
const PLAIN_DIFF = [
  '--no-color',
  '--no-ext-diff',
  '--no-textconv',
  '--submodule=short',
  SKIP_SUBMODULES,
  '--src-prefix=a/',
  '--dst-prefix=b/',
];

export const Worktree = z.object({
  id: z.string(),
  path: z.string(),
  folder: z.string().describe('The place in the worktree that matches the folder it was made from'),
  git_dir: z.string().describe("The repository's own git folder"),
  branch: z.string(),
  base: z.string().describe('The commit that the branch started at'),
});
export type Worktree = z.infer<typeof Worktree>;

export interface WorktreeRequest {
  /** Any folder in the repository. */
  readonly folder: string;
  /** A branch that does not exist yet. */
  readonly branch: string;
  /** Where the branch starts: the folder's `HEAD` by default. */
  readonly base?: string;
}

export class Worktrees {
  readonly #records: Collection<Worktree>;
  readonly #root: string;
  readonly #git: Git;
  #lastCreation: Promise<unknown> = Promise.resolve();

  constructor(store: Store, dataDir: string, git: Git) {
    this.#records = store.collection('worktrees', Worktree);
    this.#root = worktreesDir(dataDir);
    this.#git = git;
  }

  /** One at a time, since two could pick the same folder or meet at git's locks. */
  create(request: WorktreeRequest): Promise<Worktree> {
    const created = this.#lastCreation.then(() => this.#create(request));
    this.#lastCreation = created.catch(() => undefined);
    return created;
  }

  /** A patch of all that differs from the base: committed, staged, unstaged and untracked. */
  async diff(id: string): Promise<string> {
    const { path, base } = this.#get(id);
    if (!existsSync(path)) throw new Refusal('not_found', `The worktree ${path} has been deleted.`);
    const scratch = mkdtempSync(join(tmpdir(), 'interlock-index-'));
    try {
      // Untracked files are announced in a copy of the index, so that the agent's own is left as it was.
      const env = { GIT_INDEX_FILE: join(scratch, 'index') };
      const index = resolve(path, await this.#git(path, ['rev-parse', '--git-path', 'index']));
      // git reads a file again, though its size and time are as recorded, when the index is no newer than the file.
      cpSync(index, env.GIT_INDEX_FILE, { preserveTimestamps: true });
      const untracked = await this.#git(path, ['ls-files', '-z', '--others', '--exclude-standard'], env);
      const list = join(scratch, 'untracked');
      writeFileSync(list, untracked);
      // By name, since adding the whole folder would look into its submodules.
      const listed = [`--pathspec-from-file=${list}`, '--pathspec-file-nul'];
      if (untracked) await this.#git(path, ['--literal-pathspecs', 'add', '--intent-to-add', ...listed], env);
      const patch = await this.#git(path, ['-c', 'core.quotePath=false', 'diff', ...PLAIN_DIFF, base, '--'], env);
      return patch && `${patch}\n`;
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  }

  /** Deletes the folder, unless work would go with it. The branch always stays. */
  async remove(id: string): Promise<void> {
    const { path, git_dir } = this.#get(id);
    const removal = ['worktree', 'remove', path];
    if (existsSync(path)) {
      await this.#refuseToLoseWork(path);
      await this.#git(path, removal);
    } else {
      await orNull(this.#git(git_dir, removal));
    }
    this.#records.delete(id);
  }

  /** Takes back a worktree that was only just made, and its branch, before anything has worked in it. */
  async undo({ id, path, git_dir, branch }: Worktree): Promise<void> {
    await this.#removeWithBranch(git_dir, path, branch);
    this.#records.delete(id);
  }

  async #removeWithBranch(repository: string, path: string, branch: string): Promise<void> {
    await this.#git(repository, ['worktree', 'remove', '--force', path]);
    await this.#git(repository, ['branch', '--delete', '--force', branch]);
  }

  async #create({ folder, branch, base = 'HEAD' }: WorktreeRequest): Promise<Worktree> {
    const git = (...args: string[]): Promise<string> => this.#git(folder, args);
    const commitOf = (name: string): Promise<string | null> =>
      orNull(git('rev-parse', '--verify', '--end-of-options', `${name}^{commit}`));

    if (!existsSync(folder)) throw new Refusal('invalid_request', `There is no folder ${folder}.`);
    const top = await git('rev-parse', '--show-toplevel').catch(({ code, message }: Refusal) => {
      throw new Refusal(code, `A worktree needs a git repository, and ${folder} gave none. ${message}`);
    });
    // git expands shorthands such as @{-1} here, and those name no new branch.
    if ((await orNull(git('check-ref-format', '--branch', branch))) !== branch) {
      throw new Refusal('invalid_request', `"${branch}" is not a valid name for a branch.`);
    }
    if (await commitOf(`refs/heads/${branch}`)) {
      throw new Refusal('conflict', `The branch "${branch}" already exists. Choose another name.`);
    }
    const commit = await commitOf(base);
    if (!commit) {
      const lack = base === 'HEAD' ? 'no commit yet' : `no commit "${base}"`;
      throw new Refusal('invalid_request', `${top} has ${lack} to start a worktree from.`);
    }

    const path = this.#freePath(join(basename(top), branch.replaceAll('/', '-')));
    await git('worktree', 'add', '--quiet', '--no-checkout', '-b', branch, path, commit);
    // A step of its own, since the worktree may have settings that the folder has not.
    await this.#git(path, ['reset', '--quiet', '--hard', '--no-recurse-submodules']).catch(async (error) => {
      await this.#removeWithBranch(folder, path, branch);
      throw error;
    });
    const within = resolve(path, await git('rev-parse', '--show-prefix'));
    return this.#records.put({
      id: newId('wt'),
      path,
      // At the base commit that place may be missing, or a link to anywhere.
      folder: existsSync(within) && realpathSync(within) === within ? within : path,
      git_dir: await git('rev-parse', '--path-format=absolute', '--git-common-dir'),
      branch,
      base: commit,
    });
  }

  async #refuseToLoseWork(path: string): Promise<void> {
    // git itself refuses to remove a worktree with a submodule checked out.
    const changes = await this.#git(path, ['status', '--porcelain', '--untracked-files=normal', SKIP_SUBMODULES]);
    if (changes) throw new Refusal('conflict', `${path} has uncommitted work. Commit or discard it first:\n${changes}`);
    if (await this.#git(path, ['rev-list', '-1', 'HEAD', '--not', '--branches', '--tags', '--remotes'])) {
      throw new Refusal('conflict', `${path} has commits that are on no branch. Put them on one first.`);
    }
  }

  #get(id: string): Worktree {
    const worktree = this.#records.get(id);
    if (!worktree) throw new Refusal('not_found', `There is no worktree "${id}".`);
    return worktree;
  }

  #freePath(name: string): string {
    mkdirSync(dirname(join(this.#root, name)), { recursive: true });
    const stem = join(realpathSync(this.#root), name);
    const taken = (path: string): boolean => existsSync(path) || this.#records.all().some((old) => old.path === path);
    let path = stem;
    for (let number = 2; taken(path); number++) path = `${stem}-${number}`;
    return path;
  }
}
