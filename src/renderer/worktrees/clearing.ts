/** Removing and discarding worktrees, with the questions that these can raise. */
import { spelt } from '../../shared/hidden-characters.ts';
import { Refusal } from '../../shared/refusal.ts';
import { CommandName, type WorktreeView } from '../../shared/worktrees.ts';
import { request } from '../app/bridge.ts';
import { confirmLoss } from '../app/question.tsx';
import { announce } from '../app/toast.tsx';
import { useWorktrees } from './store.ts';

const CAN_BE_RESTORED = 'The work is kept, and can be restored from the list of worktrees.';
const IGNORED_ARE_KEPT = 'Its ignored files are kept, and can be restored from the list of worktrees.';

/** Each of these says whether it was done. */
export async function removeWorktree(worktree: WorktreeView): Promise<boolean> {
  const isDone = await clear('worktrees.remove', worktree);
  const kept = useWorktrees.getState()[worktree.id]?.kept_ref ? ` ${IGNORED_ARE_KEPT}` : '';
  if (isDone) announce(`Removed the worktree of ${worktree.branch}.${kept}`);
  return isDone;
}

export async function discardWorktree(worktree: WorktreeView): Promise<boolean> {
  const losses = ['Its panes are closed, and its folder and branch go.', CAN_BE_RESTORED];
  const isAgreed = await confirmLoss({ title: `Discard ${worktree.branch}?`, losses, verb: 'Discard' });
  return isAgreed && clear('worktrees.discard', worktree);
}

export async function discardOthers({ id }: WorktreeView): Promise<void> {
  const { gone, left } = await request('attempts.discardOthers', { id });
  requireNoneLeft(left);
  announce(`Discarded ${gone.length} other ${gone.length === 1 ? 'attempt' : 'attempts'}. ${CAN_BE_RESTORED}`);
}

export async function forgetWorktree({ id, branch }: WorktreeView): Promise<void> {
  const losses = ['Its commits and its uncommitted and ignored files cannot be restored afterwards.'];
  const isAgreed = await confirmLoss({ title: `Delete the work of ${branch} for good?`, losses, verb: 'Delete' });
  if (isAgreed) await request('worktrees.forget', { id });
}

export function requireNoneLeft(left: readonly { branch: string; reason: string }[]): void {
  if (left.length > 0) throw new Error(left.map(({ branch, reason }) => `${branch} stays. ${reason}`).join('\n'));
}

async function clear(how: 'worktrees.remove' | 'worktrees.discard', { id }: WorktreeView): Promise<boolean> {
  try {
    await request(how, { id });
    return true;
  } catch (error) {
    const obstacle = error instanceof Refusal && error.details.obstacle;
    const commands = useWorktrees.getState()[id]?.commands;
    if (!commands || (obstacle !== 'needs_approval' && obstacle !== 'teardown_failed')) throw error;
    const isNew = obstacle === 'needs_approval';
    const listed = CommandName.options.flatMap((name) => (commands[name] ? spelt(`${name}: ${commands[name]}`) : []));
    const question = isNew
      ? { title: 'Approve the project’s commands, and run its teardown?', losses: listed, verb: 'Approve' }
      : { title: 'Go on without the teardown?', losses: [(error as Refusal).message], verb: 'Go on' };
    if (!(await confirmLoss(question))) return false;
    if (isNew) await request('worktrees.approve', { id, approve: commands.digest });
    await request(how, { id, skip_teardown: !isNew });
    return true;
  }
}
