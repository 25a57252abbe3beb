/** Going back to a pane or a conversation, and erasing them. */

import { flushSync } from 'react-dom';
import type { ConversationView, Reopened } from '../../shared/history.ts';
import { HERE, hostOf } from '../../shared/host-names.ts';
import { at, machines, request } from '../app/bridge.ts';
import { confirmLoss } from '../app/question.tsx';
import { announce } from '../app/toast.tsx';
import { reveal } from '../layout/dock.ts';
import { closePalette, usePage } from '../palette/pages.ts';
import { homeOfNewPane } from '../workspaces/actions.ts';
import { receive } from '../workspaces/store.ts';
import { useHistory } from './store.ts';

/** With no pane named, the last that was closed. */
export function reopen(pane?: string): Promise<void> {
  const host = hostOf(pane ?? useHistory.getState().closed[0]?.id ?? HERE);
  return goTo(host, at(host).call('closed.reopen', { pane }));
}

export function resume({ id }: ConversationView): Promise<void> {
  return goTo(hostOf(id), request('history.resume', { id }));
}

export async function forget({ id, label }: ConversationView): Promise<void> {
  const losses = [`Its prompts and replies are erased from Interlock’s history. ${label} keeps its own files.`];
  if (!(await confirmLoss({ title: 'Erase this conversation?', losses, verb: 'Erase' }))) return;
  // In a full history it takes seconds.
  announce('Erasing the conversation…');
  await request('history.forget', { id });
  announce('The conversation is erased.');
}

export async function clearHistory(): Promise<void> {
  const all = machines.connected;
  const hosts = new Intl.ListFormat('en-GB').format(all.filter((host) => host !== HERE));
  const losses = [
    'Every past prompt and reply is erased, with the closed panes and the palette’s earlier prompts.',
    'Open panes stay as they are, and each agent keeps its own files.',
    ...(hosts ? [`That holds for this machine, and for ${hosts}.`] : []),
  ];
  if (!(await confirmLoss({ title: 'Clear the history?', losses, verb: 'Clear history' }))) return;
  await Promise.all(all.map((host) => at(host).call('history.clear', {})));
  announce('The history is cleared.');
}

async function goTo(host: string, reopening: Promise<Reopened>): Promise<void> {
  const page = usePage.getState();
  const id = await receive(host, reopening, homeOfNewPane());
  if (usePage.getState() === page) flushSync(closePalette);
  reveal(id);
}
