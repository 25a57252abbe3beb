/** Joins each command to its feature's action. */

import { COMMAND_IDS, COMMAND_SPECS, type CommandId, type CommandSpec } from '../../shared/commands.ts';
import { AGENDA_ACTIONS } from '../agenda/commands.ts';
import { ATTENTION_ACTIONS } from '../attention/commands.ts';
import { HISTORY_ACTIONS } from '../history/commands.ts';
import { HOST_ACTIONS } from '../hosts/commands.ts';
import { activeAgent } from '../layout/dock.ts';
import { PALETTE_ACTIONS } from '../palette/commands.ts';
import { PANE_ACTIONS } from '../pane/commands.ts';
import { HOLD_ACTIONS } from '../pane/hold.ts';
import { LIMIT_ACTIONS } from '../pane/limit.ts';
import { SETTINGS_ACTIONS } from '../settings/commands.ts';
import { TASK_ACTIONS } from '../tasks/commands.ts';
import { TERMINAL_ACTIONS } from '../terminal/commands.ts';
import { WORKSPACE_ACTIONS } from '../workspaces/commands.ts';
import { WORKTREE_ACTIONS } from '../worktrees/commands.ts';
import type { Action } from './actions.ts';
import { useAgents } from './agents.ts';

export type Command = CommandSpec & Action & { id: CommandId };

const ACTIONS: Record<CommandId, Action> = {
  ...WORKSPACE_ACTIONS,
  ...PALETTE_ACTIONS,
  ...TERMINAL_ACTIONS,
  ...ATTENTION_ACTIONS,
  ...TASK_ACTIONS,
  ...WORKTREE_ACTIONS,
  ...AGENDA_ACTIONS,
  ...PANE_ACTIONS,
  ...HOLD_ACTIONS,
  ...HISTORY_ACTIONS,
  ...HOST_ACTIONS,
  ...LIMIT_ACTIONS,
  ...SETTINGS_ACTIONS,
};

export const COMMANDS = Object.fromEntries(
  COMMAND_IDS.map((id) => [id, { id, ...COMMAND_SPECS[id], ...ACTIONS[id] }]),
) as Record<CommandId, Command>;

export function actionOf(command: Command): (() => void) | undefined {
  const { agents } = useAgents.getState();
  return command.action({ agents, active: agents.find(({ id }) => id === activeAgent()) });
}

export function runCommand(id: CommandId): void {
  actionOf(COMMANDS[id])?.();
}
