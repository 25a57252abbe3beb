/** Everything the user can do by name. The palette, the shortcuts and the toolbar all read this table. */
import {
  Activity,
  Command as CommandIcon,
  Hand,
  type LucideIcon,
  Play,
  Plus,
  SendHorizontal,
  Trash2,
  X,
} from 'lucide-react';
import type { AgentView } from '../../shared/agents.ts';
import { toggleInspector } from '../inspector/open.ts';
import { activeAgent, reveal } from '../layout/dock.ts';
import { openPalette } from '../palette/pages.ts';
import { closeAgent, discardParked, resumeParked } from '../pane/actions.ts';
import { needsUser } from '../pane/status.ts';
import { useAgents } from './agents.ts';
import { matchesShortcut } from './shortcuts.ts';

export interface Command {
  title: string;
  icon: LucideIcon;
  /** The key of its shortcut. */
  key?: string;
  /** What it would do now, or nothing while it does not apply. */
  action(context: { agents: AgentView[]; active: AgentView | undefined }): (() => void) | undefined;
}

export const COMMANDS = {
  palette: { title: 'Commands', icon: CommandIcon, key: 'P', action: () => () => openPalette({ name: 'commands' }) },
  start: { title: 'Start an agent', icon: Plus, key: 'N', action: () => () => openPalette({ name: 'start' }) },
  prompt: {
    title: 'Send a prompt',
    icon: SendHorizontal,
    key: 'S',
    action: ({ active }) => active && (() => openPalette({ name: 'prompt', agent: active.id })),
  },
  review: {
    title: 'Review what needs you',
    icon: Hand,
    key: 'A',
    action: ({ agents, active }) => {
      const waiting = active && needsUser(active) ? active : agents.find(needsUser);
      return waiting && (() => reveal(waiting.id, 'cards'));
    },
  },
  inspect: {
    title: 'Inspect this pane',
    icon: Activity,
    key: 'I',
    action: ({ active }) => active && (() => toggleInspector(active.id)),
  },
  resume: {
    title: 'Resume the parked prompt',
    icon: Play,
    action: ({ active }) => (active?.state.parked_submission ? () => resumeParked(active) : undefined),
  },
  discard: {
    title: 'Discard the parked prompt',
    icon: Trash2,
    action: ({ active }) => (active?.state.parked_submission ? () => discardParked(active) : undefined),
  },
  close: { title: 'Close this pane', icon: X, action: ({ active }) => active && (() => closeAgent(active)) },
} satisfies Record<string, Command>;

export function actionOf(command: Command): (() => void) | undefined {
  const { agents } = useAgents.getState();
  return command.action({ agents, active: agents.find(({ id }) => id === activeAgent()) });
}

/** Takes the commands' shortcuts before any terminal sees them. Returns the way to stop. */
export function bindShortcuts(): () => void {
  const take = (event: KeyboardEvent): void => {
    const command = Object.values<Command>(COMMANDS).find(({ key }) => key && matchesShortcut(event, key));
    if (!command) return;
    event.preventDefault();
    event.stopPropagation();
    actionOf(command)?.();
  };
  window.addEventListener('keydown', take, true);
  return () => window.removeEventListener('keydown', take, true);
}
