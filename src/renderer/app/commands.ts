/** Joins each command to its feature's action, and runs it from a key or a menu. */
import { Activity, Command as CommandIcon, Hand, Play, Plus, SendHorizontal, Trash2, X } from 'lucide-react';
import { COMMAND_IDS, COMMAND_SPECS, type CommandId, type CommandSpec } from '../../shared/commands.ts';
import { toggleInspector } from '../inspector/open.ts';
import { activeAgent, reveal } from '../layout/dock.ts';
import { openPalette } from '../palette/pages.ts';
import { closeAgent, discardParked, resumeParked } from '../pane/actions.ts';
import { needsUser } from '../pane/status.ts';
import type { Action, Actions } from './actions.ts';
import { useAgents } from './agents.ts';
import { commandFor } from './shortcuts.ts';

export type Command = CommandSpec & Action & { id: CommandId };

const ACTIONS: Actions = {
  palette: { icon: CommandIcon, action: () => () => openPalette({ name: 'commands' }) },
  start: { icon: Plus, action: () => () => openPalette({ name: 'start' }) },
  prompt: {
    icon: SendHorizontal,
    action: ({ active }) => active && (() => openPalette({ name: 'prompt', agent: active.id })),
  },
  review: {
    icon: Hand,
    action: ({ agents, active }) => {
      const waiting = active && needsUser(active) ? active : agents.find(needsUser);
      return waiting && (() => reveal(waiting.id, 'cards'));
    },
  },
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
};

const UNAVAILABLE: Action = { icon: CommandIcon, action: () => undefined };

export const COMMANDS = Object.fromEntries(
  COMMAND_IDS.map((id) => [id, { id, ...COMMAND_SPECS[id], ...(ACTIONS[id] ?? UNAVAILABLE) }]),
) as Record<CommandId, Command>;

export function actionOf(command: Command): (() => void) | undefined {
  const { agents } = useAgents.getState();
  return command.action({ agents, active: agents.find(({ id }) => id === activeAgent()) });
}

export function runCommand(id: CommandId): void {
  actionOf(COMMANDS[id])?.();
}

/** Takes the commands' shortcuts before any terminal sees them. Returns the way to stop. */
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
  return () => window.removeEventListener('keydown', take, true);
}

/** A terminal takes its keys through a text area too. */
function inTextField(): boolean {
  return document.activeElement?.matches('input, textarea:not(.xterm-helper-textarea)') ?? false;
}
