/** Tells which git branch a folder is on, whenever the file system says that it may have changed. */
import { type FSWatcher, watch } from 'node:fs';
import { join } from 'node:path';
import { type Git, orNull } from './git.ts';

export class BranchWatch {
  readonly #folder: string;
  readonly #git: Git;
  readonly #tell: (branch: string | null) => void;
  #watchers: FSWatcher[] = [];
  /** Counts the looks, so that a slow one cannot overrule a later one. */
  #looks = 0;

  /** `tell` hears the branch, the short commit id while there is none, or null outside a repository. */
  constructor(folder: string, git: Git, tell: (branch: string | null) => void) {
    this.#folder = folder;
    this.#git = git;
    this.#tell = tell;
    void this.#look();
  }

  dispose(): void {
    this.#looks++;
    this.#unwatch();
  }

  async #look(): Promise<void> {
    const look = ++this.#looks;
    // With no git on the machine there is no branch to show.
    const ask = (...args: string[]): Promise<string | null> => orNull(this.#git(this.#folder, args)).catch(() => null);
    if (look === 1) this.#watch(this.#folder, '.git');
    const gitDir = await ask('rev-parse', '--absolute-git-dir');
    if (look !== this.#looks) return;

    const stale = this.#watchers.splice(0);
    this.#watch(this.#folder, '.git');
    // git replaces HEAD by a rename, which a watch on the file itself would not outlive.
    // A repository that is still being made has no HEAD yet, and git does not know it.
    this.#watch(gitDir ?? join(this.#folder, '.git'), 'HEAD');
    for (const watcher of stale) watcher.close();

    const branch = (await ask('branch', '--show-current')) || (await ask('rev-parse', '--short', 'HEAD'));
    if (look === this.#looks) this.#tell(branch);
  }

  #watch(folder: string, entry: string): void {
    try {
      const watcher = watch(folder, { persistent: false }, (_kind, name) => name === entry && void this.#look());
      this.#watchers.push(watcher.on('error', () => watcher.close()));
    } catch {
      // The folder is not there, or the system has no watches left. The branch is still read once.
    }
  }

  #unwatch(): void {
    for (const watcher of this.#watchers.splice(0)) watcher.close();
  }
}
