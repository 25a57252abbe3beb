import { Command, Plus, SendHorizontal } from 'lucide-react';
import type { Actions } from '../app/actions.ts';
import { openPalette } from './pages.ts';

export const PALETTE_ACTIONS = {
  palette: { icon: Command, action: () => () => openPalette({ name: 'commands' }) },
  start: { icon: Plus, action: () => () => openPalette({ name: 'start' }) },
  prompt: {
    icon: SendHorizontal,
    action: ({ agents, active = agents[0] }) => active && (() => openPalette({ name: 'prompt', agent: active.id })),
  },
} satisfies Actions;
