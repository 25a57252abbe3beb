import { Hand, Inbox, LayoutList } from 'lucide-react';
import type { Actions } from '../app/actions.ts';
import { leaveFor, showsCard } from '../palette/leave.ts';
import { openPalette } from '../palette/pages.ts';
import { nextInLine } from './next.ts';
import { useUnread } from './unread.ts';

export const ATTENTION_ACTIONS = {
  review: {
    icon: Hand,
    action: ({ agents, active }) => {
      // From a terminal, the nearest card is the one that lies over it.
      const isUnderCard = active && showsCard(active) && document.activeElement?.closest('.terminal-host');
      const next = isUnderCard ? active : nextInLine(agents, useUnread.getState(), active?.id);
      return next && (() => leaveFor(next));
    },
  },
  inbox: { icon: Inbox, action: () => () => openPalette({ name: 'inbox' }) },
  overview: { icon: LayoutList, action: () => () => openPalette({ name: 'overview' }) },
} satisfies Actions;
