import type { Push } from '../../shared/ipc.ts';
import { BranchWatch } from '../orchestration/branch-watch.ts';
import type { Services } from '../orchestration/services.ts';

/** The folders whose git branch the page shows. */
export class Branches {
  readonly #watches = new Map<string, BranchWatch>();
  readonly #git: Services['git'];
  readonly #push: Push;

  constructor(git: Services['git'], push: Push) {
    this.#git = git;
    this.#push = push;
  }

  follow(folders: string[]): void {
    for (const [folder, watch] of this.#watches) {
      if (folders.includes(folder)) continue;
      watch.dispose();
      this.#watches.delete(folder);
    }
    for (const folder of folders) {
      if (this.#watches.has(folder)) continue;
      const tell = (branch: string | null): void => this.#push('branches.changed', { folder, branch });
      this.#watches.set(folder, new BranchWatch(folder, this.#git, tell));
    }
  }
}
