import { FolderGit2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { openPalette } from '../palette/pages.ts';
import { useWorktrees } from './store.ts';

/** Leads to the list of worktrees, once there is one to list. */
export function WorktreesButton(): ReactNode {
  if (useWorktrees((all) => Object.keys(all).length === 0)) return null;
  return (
    <button
      type="button"
      className="icon-button worktrees-button"
      aria-label="Show the worktrees"
      title="Show the worktrees"
      onClick={() => openPalette({ name: 'worktrees' })}
    >
      <FolderGit2 />
    </button>
  );
}
