/** Gives a new worktree what a checkout alone lacks: its submodules, and the ignored files that the project lists. */
import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { commitOf, entriesOf, type Git, listOf, orNull } from './git.ts';
import { SUBMODULE_MODE } from './snapshot.ts';

const INCLUDE_FILE = '.worktreeinclude';

/**
 * Checks out each submodule that the user has checked out in `source`, from their copy. That needs no network or login,
 * and follows no address that the repository gives. Any other submodule stays an empty folder, as it is for the user.
 */
export async function copySubmodules(git: Git, source: string, worktree: string): Promise<void> {
  for (const entry of entriesOf(await git(worktree, ['ls-files', '-z', '--stage']))) {
    const [, mode, commit = '', path = ''] = /^(\d+) (\w+) \d\t(.*)$/s.exec(entry) ?? [];
    const [from, to] = [join(source, path), join(worktree, path)];
    if (mode !== SUBMODULE_MODE || !existsSync(join(from, '.git'))) continue;
    if (!existsSync(to) || readdirSync(to).length > 0 || !(await commitOf(git, from, commit))) continue;

    const cloning = ['clone', '--quiet', '--no-checkout', '--origin', 'origin', '--', from, to];
    await git(worktree, cloning, { env: { GIT_ALLOW_PROTOCOL: 'file' } });
    if ((await orNull(git(to, ['checkout', '--quiet', '--no-recurse-submodules', '--detach', commit]))) === null) {
      // A shallow clone passes on only its newest commits.
      rmSync(to, { recursive: true });
      mkdirSync(to);
      continue;
    }
    const origin = await orNull(git(from, ['config', 'remote.origin.url']));
    if (origin) await git(to, ['config', '--', 'remote.origin.url', origin]);
    await copySubmodules(git, from, to);
  }
}

/** The files in `folder` that the `.worktreeinclude` in `source` matches, and that git ignores there. */
export async function includedFiles(git: Git, source: string, folder = source): Promise<string[]> {
  const list = join(source, INCLUDE_FILE);
  if (!existsSync(list)) return [];
  const matched = await git(folder, ['ls-files', '-z', '--others', '--ignored', `--exclude-from=${list}`]);
  return ignoredAmong(git, folder, entriesOf(matched));
}

/** A file that the worktree's own rules do not ignore is left out, since it would be committed with the work. */
export async function copyIncluded(git: Git, source: string, worktree: string): Promise<void> {
  // git refuses the whole list if the worktree has a link or a submodule on the way to one of them.
  const taken = entriesOf(await git(worktree, ['ls-files', '-z']));
  const tracked = new Set(taken);
  const isFree = (path: string): boolean =>
    path.split('/').every((_, index, parts) => !tracked.has(parts.slice(0, index + 1).join('/')));
  const free = (await includedFiles(git, source)).filter(isFree);
  await copyFiles(source, worktree, await ignoredAmong(git, worktree, free));
}

export async function copyFiles(from: string, to: string, paths: readonly string[]): Promise<void> {
  for (const path of paths) await cp(join(from, path), join(to, path), { recursive: true, verbatimSymlinks: true });
}

async function ignoredAmong(git: Git, folder: string, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  // With the prefix, a name that starts with a colon is not taken for a pattern.
  const input = listOf(paths.map((path) => `./${path}`));
  const ignored = await git(folder, ['check-ignore', '-z', '--stdin'], { input, mayDecline: true });
  return entriesOf(ignored).map((path) => path.slice('./'.length));
}
