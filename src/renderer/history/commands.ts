import { ArchiveRestore, History, Trash2, Undo2 } from 'lucide-react';
import type { Actions } from '../app/actions.ts';
import { complain } from '../app/toast.tsx';
import { openPalette } from '../palette/pages.ts';
import { clearHistory, reopen } from './actions.ts';

export const HISTORY_ACTIONS = {
  reopen: { icon: Undo2, action: () => () => void reopen().catch(complain) },
  closed_panes: { icon: ArchiveRestore, action: () => () => openPalette({ name: 'closed_panes' }) },
  history: { icon: History, action: () => () => openPalette({ name: 'history' }) },
  clear_history: { icon: Trash2, action: () => () => void clearHistory().catch(complain) },
} satisfies Actions;
