import { AlarmClock, ListOrdered, Mail, OctagonX, Pause, Play } from 'lucide-react';
import { act } from '../app/act.ts';
import type { Action, Actions } from '../app/actions.ts';
import { openAgenda, type Tab } from './open.ts';

function opening(tab: Tab): Action['action'] {
  return ({ active }) => (active?.is_agent ? () => openAgenda(active.id, tab) : undefined);
}

function pausing(paused: boolean): Action['action'] {
  return ({ active }) =>
    active?.is_agent && paused === (active.queue.paused === null)
      ? () => act('queue.pause', { agent: active.id, paused })
      : undefined;
}

export const AGENDA_ACTIONS = {
  queue: { icon: ListOrdered, action: opening('Queue') },
  reminders: { icon: AlarmClock, action: opening('Reminders') },
  mail: { icon: Mail, action: opening('Mail') },
  pause_queue: { icon: Pause, action: pausing(true) },
  resume_queue: { icon: Play, action: pausing(false) },
  interrupt: {
    icon: OctagonX,
    action: ({ active }) =>
      active?.state.turn.phase === 'active'
        ? () => act('requests.add', { agent: active.id, kind: 'interrupt' })
        : undefined,
  },
} satisfies Actions;
