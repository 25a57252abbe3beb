/**
 * The ignored files that a project's `.worktreeinclude` lists, which are copied into worktrees, and the unlisted ones that
 * appear there later. Both may hold secrets.
 */
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { cp, lstat, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { entriesOf, type Git, listOf, orNull } from './git.ts';
import { ignoredWorkIn } from './ignored.ts';

const INCLUDE_FILE = '.worktreeinclude';

interface Place {
  /** The user's checkout, which has the list and the originals. */
  readonly repository: string;
  /** The worktree. */
  readonly path: string;
}

interface Stamped extends Place {
  /** From `stampOf`, at a time when the copies held nothing that is only there. */
  readonly included_stamp: string | null;
  /** From `unlistedStampOf`, at a time when the set-up had made all of those files. */
  readonly unlisted_stamp: string | null;
}

export class IncludedFiles {
  readonly #git: Git;

  constructor(git: Git) {
    this.#git = git;
  }

  /** A file that the worktree's own rules do not ignore is left out, since it would be committed with the work. */
  async copyInto({ repository, path }: Place): Promise<void> {
    const originals = await this.#listedIn(repository, repository);
    if (originals.length === 0) return;
    // git refuses the whole list if the worktree has a link or a submodule on the way to one of them.
    const taken = new Set(await this.#files(path, '--cached', '--others', '--exclude-standard'));
    const isFree = (file: string): boolean =>
      file.split('/').every((_, index, parts) => !taken.has(parts.slice(0, index + 1).join('/')));
    await copyFiles(repository, path, await this.#ignoredAmong(path, originals.filter(isFree)));
  }

  /** Differs once any of the worktree's copies is written, added or deleted. */
  async stampOf({ repository, path }: Place): Promise<string> {
    return stampOfFiles(path, await this.#listedIn(repository, path));
  }

  /** The worktree's other ignored files, less what tools make again. */
  async unlistedIn({ repository, path }: Place): Promise<string[]> {
    const listed = new Set(await this.#listedIn(repository, path));
    return (await ignoredWorkIn(this.#git, path)).filter((file) => !listed.has(file));
  }

  async unlistedStampOf(worktree: Place): Promise<string> {
    return stampOfFiles(worktree.path, await this.unlistedIn(worktree));
  }

  /** Whether it has unlisted files, and they are not just as its set-up left them. */
  async hasUnlistedWork(worktree: Stamped): Promise<boolean> {
    const files = await this.unlistedIn(worktree);
    return files.length > 0 && (await stampOfFiles(worktree.path, files)) !== worktree.unlisted_stamp;
  }

  /** The copies that hold something of their own, such as an `.env` with a new variable. */
  async changedIn(worktree: Stamped): Promise<string[]> {
    if ((await this.stampOf(worktree)) === worktree.included_stamp) return [];
    const changed: string[] = [];
    for (const file of await this.#listedIn(worktree.repository, worktree.path)) {
      if (!(await isSame(join(worktree.path, file), join(worktree.repository, file)))) changed.push(file);
    }
    return changed;
  }

  /** The copies that git has stopped ignoring, as when an agent has written a new `.gitignore`. */
  async exposedIn({ repository, path }: Place): Promise<string[]> {
    const originals = new Set(await this.#listedIn(repository, repository));
    if (originals.size === 0) return [];
    return (await this.#files(path, '--others', '--exclude-standard')).filter((file) => originals.has(file));
  }

  /** The copies that are staged, or that a commit since `base` has added, even if a later one deleted them. */
  async committedIn({ repository, path, base }: Place & { base: string }, into: string): Promise<string[]> {
    const originals = new Set(await this.#listedIn(repository, repository));
    if (originals.size === 0) return [];
    const others = ['--ignore-missing', '--not', base, `refs/heads/${into}`];
    const commits = await this.#git(path, ['rev-list', 'HEAD', ...others, '--']);
    const added = ['-z', '--name-only', '--diff-filter=A'];
    const input = `${commits}\n`;
    const committed = await this.#git(path, ['diff-tree', '-r', '-c', '--no-commit-id', ...added, '--stdin'], {
      input,
    });
    const staged = await this.#git(path, ['diff-index', '--cached', ...added, 'HEAD', '--']);
    const found: string[] = [];
    for (const file of new Set(entriesOf(committed + staged).filter((each) => originals.has(each)))) {
      // One that the other branch tracks is no secret.
      if (!(await orNull(this.#git(path, ['rev-parse', '--verify', `refs/heads/${into}:${file}`])))) found.push(file);
    }
    return found;
  }

  /** The files in `folder` that the list in `repository` matches, and that git ignores there. */
  async #listedIn(repository: string, folder: string): Promise<string[]> {
    const list = join(repository, INCLUDE_FILE);
    if (!existsSync(list)) return [];
    return this.#ignoredAmong(folder, await this.#files(folder, '--others', '--ignored', `--exclude-from=${list}`));
  }

  async #files(folder: string, ...which: string[]): Promise<string[]> {
    return entriesOf(await this.#git(folder, ['ls-files', '-z', ...which]));
  }

  async #ignoredAmong(folder: string, paths: string[]): Promise<string[]> {
    if (paths.length === 0) return [];
    // With the prefix, a name that starts with a colon is not taken for a pattern.
    const input = listOf(paths.map((path) => `./${path}`));
    const ignored = await this.#git(folder, ['check-ignore', '-z', '--stdin'], { input, mayDecline: true });
    return entriesOf(ignored).map((path) => path.slice('./'.length));
  }
}

export async function copyFiles(from: string, to: string, paths: readonly string[]): Promise<void> {
  for (const path of paths) await cp(join(from, path), join(to, path), { recursive: true, verbatimSymlinks: true });
}

async function stampOfFiles(folder: string, files: readonly string[]): Promise<string> {
  const hash = createHash('sha256');
  for (const file of files) {
    const stats = await lstat(join(folder, file)).catch(() => null);
    hash.update(`${file}\0${stats?.size} ${stats?.mtimeMs} ${stats?.ino}\0`);
  }
  return hash.digest('hex');
}

/** What cannot be read as a file, such as a link to a folder, counts as the same if the original is there. */
async function isSame(copy: string, original: string): Promise<boolean> {
  try {
    return (await readFile(copy)).equals(await readFile(original));
  } catch {
    return existsSync(original);
  }
}
