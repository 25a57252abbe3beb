import { FileDiff, FolderGit2 } from 'lucide-react';
import { type Actions, onPane } from '../app/actions.ts';
import { openPalette } from '../palette/pages.ts';

/** `of` is a pane, a task or a worktree. */
export function openReview(of: string): void {
  openPalette({ name: 'review', of });
}

export const WORKTREE_ACTIONS = {
  changes: onPane(FileDiff, ({ id }) => openReview(id)),
  worktrees: { icon: FolderGit2, action: () => () => openPalette({ name: 'worktrees' }) },
} satisfies Actions;
