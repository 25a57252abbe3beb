import type { Services } from '../gateway/route.ts';
import type { Git } from '../orchestration/git.ts';
import type { Worktrees } from '../orchestration/worktrees.ts';
import type { SettingsFile } from '../settings/file.ts';
import type { Store } from '../store/store.ts';

/** What the window needs of the core. */
export interface DesktopServices extends Services {
  readonly store: Store;
  readonly settings: SettingsFile;
  readonly git: Git;
  readonly worktrees: Worktrees;
}
