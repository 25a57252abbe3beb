/** The panes that work in a worktree. */
import { Refusal } from '../../../shared/refusal.ts';
import type { Pane } from '../../agents/pane.ts';
import type { Registry } from '../../agents/registry.ts';
import { isInside, type Worktree } from './records.ts';

export function panesIn(worktree: Worktree, agents: Registry): Pane[] {
  return agents.list().filter((pane) => isInside(pane.view().cwd, worktree));
}

/** The agent that it was made for, or else another that runs there. */
export function agentIn(worktree: Worktree, agents: Registry): Pane | undefined {
  const running = panesIn(worktree, agents).filter((pane) => pane.view().is_agent);
  return running.find(({ id }) => id === worktree.agent_id) ?? running[0];
}

/** Refuses while an agent is changing the files, or is about to. */
export function requireAtRest(worktree: Worktree, agents: Registry): void {
  for (const pane of panesIn(worktree, agents)) {
    const { exit_code, state, queue } = pane.view();
    const isInTurn = ['active', 'blocked'].includes(state.turn.phase) || state.subagents > 0;
    const isAboutTo = queue.paused === null && queue.entries.some(({ paused }) => !paused);
    if (exit_code === null && (isInTurn || isAboutTo)) {
      throw new Refusal('conflict', `${pane.name} is still working in the worktree.`);
    }
  }
}

/** Refuses to close a pane that the user opened, while it runs something such as an editor. */
export function requireNoJobs(worktree: Worktree, agents: Registry): void {
  const own = [worktree.agent_id, worktree.setup?.pane_id, worktree.check?.pane_id, worktree.teardown?.pane_id];
  for (const pane of panesIn(worktree, agents).filter(({ id }) => !own.includes(id))) {
    const { is_agent, exit_code } = pane.view();
    const isAtPrompt = pane.isOwnShell && pane.terminal.foregroundGroup() === pane.terminal.pid;
    if (!is_agent && exit_code === null && !isAtPrompt) {
      throw new Refusal('conflict', `${pane.name} still runs a command in the worktree. End it, or close that pane.`);
    }
  }
}
