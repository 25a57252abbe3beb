/** What in a worktree exists nowhere else, and how that is put under a ref and brought back. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { atCommit, Comparison } from './changes.ts';
import { commitOf, entriesOf, type Git, listOf, orNull } from './git.ts';
import { emptyTree, objectsEnv, type Snapshot, scratchFolder, takeSnapshot } from './snapshot.ts';

/** These commits are bookkeeping, and must be possible for a user who has no name set or whose key is locked. */
const BOOKKEEPER = ['-c', 'user.name=Interlock', '-c', 'user.email=interlock@localhost'];

/** Where a rebase or a merge notes the uncommitted work that it has set aside, in the worktree's own git folder. */
const AUTOSTASHES = ['rebase-merge/autostash', 'rebase-apply/autostash', 'MERGE_AUTOSTASH'];

export const Kept = z.object({
  ref: z.string(),
  /** The commit that was checked out. */
  head: z.string(),
  /** The tree that was staged. Null in the middle of a conflict. */
  staged: z.string().nullable(),
});
export type Kept = z.infer<typeof Kept>;

export interface Leftovers {
  /** Files that differ from the last commit, in the folder or in the index. */
  readonly uncommitted: string[];
  /** Folders that are repositories of their own, with files or commits that are only there. */
  readonly repositories: string[];
  /** Folders of submodules that are not checked out, with files that no commit can take. */
  readonly strays: string[];
}

/** `base` is the commit that the worktree started from. Its submodules' commits are known to be elsewhere. */
export async function leftoversIn(git: Git, top: string, base: string): Promise<Leftovers> {
  await using scratch = scratchFolder();
  const snapshot = await takeSnapshot(git, top, { scratch: scratch.path });
  const changes = await new Comparison(git, top, atCommit('HEAD'), snapshot).changes();
  const staged = entriesOf(await git(top, ['diff-index', '--cached', '-z', '--name-only', 'HEAD', '--']));
  return {
    uncommitted: [...new Set([...changes.map(({ file }) => file.path), ...staged])],
    repositories: await repositoriesWithWork(git, top, snapshot, base),
    strays: snapshot.inner.filter(({ isRepository }) => !isRepository).map(({ path }) => path),
  };
}

/**
 * Puts the index, the commits and every file but `secrets` under `ref`. Repositories inside it must hold no work of their
 * own.
 */
export async function keep(git: Git, top: string, ref: string, secrets: readonly string[]): Promise<Kept> {
  const head = await git(top, ['rev-parse', '--verify', 'HEAD']);
  const merging = await commitOf(git, top, 'MERGE_HEAD');
  const staged = await orNull(git(top, ['write-tree']));
  const files = await treeToKeep(git, top, await takeSnapshot(git, top), secrets);
  const parents = [head, merging, staged && (await commitTree(git, top, staged, [head], 'What was staged'))];
  const commit = await commitTree(git, top, files, parents, 'The work in a discarded worktree');
  // The empty value refuses a ref that is there already.
  await git(top, ['update-ref', ref, commit, '']);
  return { ref, head, staged };
}

/** Puts on the stash list what an unfinished rebase or merge has set aside, as git does when one is given up. */
export async function saveAutostashes(git: Git, top: string): Promise<void> {
  const own = await git(top, ['rev-parse', '--absolute-git-dir']);
  for (const file of AUTOSTASHES.map((name) => join(own, name)).filter(existsSync)) {
    const commit = await commitOf(git, top, readFileSync(file, 'utf8').trim());
    if (commit) await git(top, [...BOOKKEEPER, 'stash', 'store', '--message', `Set aside in ${top}`, commit]);
  }
}

/** Fills a worktree that has just been added at the kept `head`. What was uncommitted is so again. */
export async function bringBack(git: Git, top: string, { ref, head, staged }: Kept): Promise<void> {
  await git(top, ['read-tree', '--reset', '-u', '--no-recurse-submodules', ref]);
  // A sparse checkout has just passed over whatever was written outside its folders.
  const listing = async (...args: string[]): Promise<string[]> =>
    entriesOf(await git(top, args, { encoding: 'latin1' }));
  const entries = new Set(await listing('ls-files', '-z', '-t'));
  const written = await listing('diff-tree', '-r', '-z', '--name-only', head, ref, '--');
  const input = listOf(written.filter((path) => entries.has(`S ${path}`)));
  const writing = ['checkout-index', '--force', '--ignore-skip-worktree-bits', '-z', '--stdin'];
  if (input) await git(top, writing, { input, encoding: 'latin1' });
  await git(top, ['read-tree', '--reset', staged ?? head]);
}

export function commitTree(
  git: Git,
  top: string,
  tree: string,
  parents: readonly (string | null)[],
  message: string,
): Promise<string> {
  const listed = parents.flatMap((parent) => (parent ? ['-p', parent] : []));
  return git(top, [...BOOKKEEPER, 'commit-tree', '--no-gpg-sign', '-m', message, ...listed, tree]);
}

/** The snapshot's tree less the secrets, with the files in a submodule's empty folder in the place of that submodule. */
async function treeToKeep(
  git: Git,
  top: string,
  { tree, inner }: Snapshot,
  secrets: readonly string[],
): Promise<string> {
  await using temporary = scratchFolder();
  const env = { GIT_INDEX_FILE: join(temporary.path, 'index') };
  const run = (...args: string[]): Promise<string> => git(top, args, { env });
  await run('read-tree', tree);
  if (secrets.length > 0)
    await git(top, ['update-index', '--force-remove', '-z', '--stdin'], { env, input: listOf(secrets) });
  for (const stray of inner.filter(({ isRepository }) => !isRepository)) {
    await run('update-index', '--force-remove', '--', stray.path);
    await run('read-tree', `--prefix=${stray.path}/`, stray.tree);
  }
  return await run('write-tree');
}

async function repositoriesWithWork(git: Git, top: string, snapshot: Snapshot, base: string | null): Promise<string[]> {
  const inSnapshot = (...args: string[]): Promise<string> => git(top, args, { env: objectsEnv(snapshot.objects) });
  const found: string[] = [];
  for (const inner of snapshot.inner) {
    const folder = join(top, inner.path);
    // What lies among stray files is pinned by no commit, so it could not be brought back.
    if (!inner.isRepository) found.push(...inner.inner.map(({ path }) => join(inner.path, path)));
    if (!inner.isRepository) continue;
    const pinned = base && (await orNull(git(top, ['rev-parse', '--verify', `${base}:${inner.path}`])));
    const known = pinned && (await commitOf(git, folder, pinned));
    const committed =
      (await orNull(git(folder, ['rev-parse', '--verify', 'HEAD^{tree}']))) ?? (await emptyTree(git, top));
    const hasWork =
      inner.tree !== committed ||
      inner.inner.some(({ isRepository }) => !isRepository) ||
      (await orNull(git(folder, ['diff-index', '--cached', '--name-only', committed, '--']))) !== '' ||
      (await hasOwnCommits(git, folder, known)) ||
      (await repositoriesWithWork(git, folder, inner, known)).length > 0;
    if (hasWork) found.push(inner.path);
  }
  // git takes a folder that has tracked files for an ordinary one, even with a repository in it.
  for (const path of entriesOf(await inSnapshot('ls-tree', '-r', '-d', '-z', '--name-only', snapshot.tree))) {
    const isHidden = existsSync(join(top, path, '.git')) && !snapshot.inner.some((inner) => inner.path === path);
    if (isHidden && (await hasOwnCommits(git, join(top, path), null))) found.push(path);
  }
  return found;
}

/** Tags are left out, since a clone brings tags whose commits are on none of its remote's branches. */
async function hasOwnCommits(git: Git, folder: string, known: string | null): Promise<boolean> {
  const own = ['--exclude=refs/tags/*', '--all'];
  return (await git(folder, ['rev-list', '-1', ...own, '--not', '--remotes', ...(known ? [known] : [])])) !== '';
}
