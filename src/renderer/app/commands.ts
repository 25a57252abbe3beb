/** Joins each command to its feature's action, and runs it from a key or a menu. */
import { Activity, Play, Plus, Trash2, X } from 'lucide-react';
import { COMMAND_IDS, COMMAND_SPECS, type CommandId, type CommandSpec } from '../../shared/commands.ts';
import { ATTENTION_ACTIONS } from '../attention/commands.ts';
import { toggleInspector } from '../inspector/open.ts';
import { activeAgent } from '../layout/dock.ts';
import { PALETTE_ACTIONS } from '../palette/commands.ts';
import { openPalette } from '../palette/pages.ts';
import { discardParked, resumeParked } from '../pane/actions.ts';
import { closeAgent } from '../pane/closing.ts';
import { QUEUE_ACTIONS } from '../queue/commands.ts';
import { SETTINGS_ACTIONS } from '../settings/commands.ts';
import { TASK_ACTIONS } from '../tasks/commands.ts';
import { TERMINAL_ACTIONS } from '../terminal/commands.ts';
import { WORKSPACE_ACTIONS } from '../workspaces/commands.ts';
import type { Action } from './actions.ts';
import { useAgents } from './agents.ts';
import { listen } from './bridge.ts';
import { commandFor } from './shortcuts.ts';

export type Command = CommandSpec & Action & { id: CommandId };

const ACTIONS: Record<CommandId, Action> = {
  ...WORKSPACE_ACTIONS,
  ...PALETTE_ACTIONS,
  ...TERMINAL_ACTIONS,
  ...ATTENTION_ACTIONS,
  ...TASK_ACTIONS,
  ...QUEUE_ACTIONS,
  start: { icon: Plus, action: () => () => openPalette({ name: 'start' }) },
  inspect: {
    icon: Activity,
    action: ({ active }) => active && (() => toggleInspector(active.id)),
  },
  resume: {
    icon: Play,
    action: ({ active }) => (active?.state.parked_submission ? () => resumeParked(active) : undefined),
  },
  discard: {
    icon: Trash2,
    action: ({ active }) => (active?.state.parked_submission ? () => discardParked(active) : undefined),
  },
  close: { icon: X, action: ({ active }) => active && (() => closeAgent(active)) },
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

/** Takes the commands' shortcuts before any terminal sees them, and follows the menus. Returns the way to stop. */
export function bindShortcuts(): () => void {
  const take = (event: KeyboardEvent): void => {
    const id = commandFor(event);
    if (!id || (COMMANDS[id].yieldsToText && inTextField())) return;
    // This also keeps the key from the native menu, which would run the command again.
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat || COMMANDS[id].repeats) runCommand(id);
  };
  window.addEventListener('keydown', take, true);
  const stopMenus = listen('commands.run', ({ command }) => {
    if (command === 'select_all' && inTextField()) document.execCommand('selectAll');
    else runCommand(command);
  });
  return () => {
    window.removeEventListener('keydown', take, true);
    stopMenus();
  };
}

/** A terminal takes its keys through a text area too. */
function inTextField(): boolean {
  return document.activeElement?.matches('input, textarea:not(.xterm-helper-textarea)') ?? false;
}
