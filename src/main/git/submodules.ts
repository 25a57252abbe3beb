/** A worktree's submodules, which git neither checks out nor keeps up to date by itself. */
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { commitOf, entriesOf, type Git, isAncestor, orNull } from './git.ts';
import { SUBMODULE_MODE } from './snapshot.ts';

/**
 * Checks out each submodule that the user has checked out in `source`, from their copy. That needs no network or login,
 * and follows no address that the repository gives. Any other submodule stays an empty folder, as it is for the user.
 */
export async function copySubmodules(git: Git, source: string, worktree: string): Promise<void> {
  for (const { path, commit } of await submodulesIn(git, worktree)) {
    const [from, to] = [join(source, path), join(worktree, path)];
    if (!existsSync(join(from, '.git'))) continue;
    if (!existsSync(to) || readdirSync(to).length > 0 || !(await commitOf(git, from, commit))) continue;

    const cloning = ['clone', '--quiet', '--no-checkout', '--origin', 'origin', '--', from, to];
    await git(worktree, cloning, { env: { GIT_ALLOW_PROTOCOL: 'file' } });
    if ((await orNull(git(to, ['checkout', '--quiet', '--no-recurse-submodules', '--detach', commit]))) === null) {
      // A shallow clone passes on only its newest commits.
      await rm(to, { recursive: true });
      mkdirSync(to);
      continue;
    }
    const origin = await orNull(git(from, ['config', 'remote.origin.url']));
    if (origin) await git(to, ['config', '--', 'remote.origin.url', origin]);
    await copySubmodules(git, from, to);
  }
}

/** The submodules that are checked out at an older commit than the index names, as after a merge that moved them on. */
export async function laggingSubmodules(git: Git, top: string): Promise<string[]> {
  const lagging: string[] = [];
  for (const { path, commit } of await submodulesIn(git, top)) {
    const folder = join(top, path);
    const head = existsSync(join(folder, '.git')) && (await commitOf(git, folder, 'HEAD'));
    if (!head || head === commit) continue;
    if (!(await commitOf(git, folder, commit)) || (await isAncestor(git, folder, head, commit))) lagging.push(path);
  }
  return lagging;
}

/** Leaves out one that is in conflict, which has no one commit. */
async function submodulesIn(git: Git, top: string): Promise<{ path: string; commit: string }[]> {
  return entriesOf(await git(top, ['ls-files', '-z', '--stage'])).flatMap((entry) => {
    const [, mode, commit = '', path = ''] = /^(\d+) (\w+) 0\t(.*)$/s.exec(entry) ?? [];
    return mode === SUBMODULE_MODE ? { path, commit } : [];
  });
}
