/** The page's copy of the worktrees that Interlock made. */

import { create } from 'zustand';
import { CommandName, describeSetUp, type WorktreeView } from '../../shared/worktrees.ts';
import { followEverywhere, type Item } from '../app/bridge.ts';
import { withoutThoseOn } from '../app/by-host.ts';

export const useWorktrees = create<Record<string, WorktreeView>>(() => ({}));

export function followWorktrees(): Promise<void> {
  return followEverywhere('worktrees.follow', {
    replace: (host, news) => useWorktrees.setState((all) => news.reduce(withNews, withoutThoseOn(host, all)), true),
    update: (news) => useWorktrees.setState((all) => withNews(all, news), true),
  });
}

function withNews(
  all: Record<string, WorktreeView>,
  { id, worktree }: Item<'worktrees.follow'>,
): Record<string, WorktreeView> {
  const { [id]: _gone, ...others } = all;
  return worktree ? { ...all, [id]: worktree } : others;
}

export function useWorktree(id: string | null | undefined): WorktreeView | undefined {
  return useWorktrees((all) => all[id ?? '']);
}

/** The worktree that was made for this agent. */
export function useWorktreeOf(agent: string): WorktreeView | undefined {
  return useWorktrees((all) => Object.values(all).find(({ agent_id }) => agent_id === agent));
}

/** Whether this agent's pane shows a set-up that is not over. */
export function isBeingSetUp(agent: string): boolean {
  return Object.values(useWorktrees.getState()).some((each) => each.agent_id === agent && describeSetUp(each) !== null);
}

/** Whether this pane is that of a worktree's set-up, check or teardown. */
export function useRunsProjectCommand(pane: string): boolean {
  return useWorktrees((all) =>
    Object.values(all).some((each) => CommandName.options.some((name) => each[name]?.pane_id === pane)),
  );
}

/** The checkout that a folder's worktree was made from, or the folder itself if it is in none of Interlock's. */
export function outsideWorktrees(folder: string): string {
  const around = Object.values(useWorktrees.getState()).find(({ path }) => `${folder}/`.startsWith(`${path}/`));
  return around?.repository ?? folder;
}

/** How many other attempts of its fan-out are still there. */
export function useRivalCount({ id, run_id, step }: WorktreeView): number {
  const isRival = (other: WorktreeView): boolean =>
    other.id !== id && run_id !== null && other.run_id === run_id && other.step === step && !other.kept_ref;
  return useWorktrees((all) => Object.values(all).filter(isRival).length);
}
