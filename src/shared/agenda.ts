/** What the window asks about a pane's agenda: its queue, its reminders and its mail. */
import { z } from 'zod';
import { MailSelection, type MessageView, NewMessage, NotifierChange, type NotifierView } from './mail.ts';
import { ReminderSpec, type ReminderView } from './reminders.ts';
import { RequestChange } from './requests.ts';

const Agent = z.object({ agent: z.string() });
const Item = Agent.extend({ id: z.string() });

export const AGENDA_REQUESTS = {
  'agenda.get': Agent,
  'queue.add': Agent.extend({ prompt: z.string().min(1) }),
  'queue.interrupt': Agent,
  'queue.pause': Agent.extend({ paused: z.boolean() }),
  'queue.prompt': Item,
  'queue.edit': Item.extend({ change: RequestChange }),
  'queue.cancel': Item,
  'queue.retry': Item,
  'reminders.add': Agent.extend({ reminder: ReminderSpec }),
  'reminders.pause': Item.extend({ paused: z.boolean() }),
  'reminders.delete': Item,
  'mail.send': NewMessage,
  'mail.read': MailSelection,
  'mail.notify': Agent.extend(NotifierChange.shape),
};

export interface Agenda {
  reminders: ReminderView[];
  notifier: NotifierView;
  /** The agent's inbox. */
  inbox: MessageView[];
  /** The user's inbox. */
  yours: MessageView[];
}

export interface AgendaReplies {
  'agenda.get': Agenda;
  /** The whole of it, where the pane's view holds only its start. */
  'queue.prompt': string;
}

export interface AgendaPushes {
  /** `inbox` is an agent's id, or the operator's address for a change that every pane shows. */
  'agenda.changed': { inbox: string };
  /** An agent has written to the user. */
  'mail.arrived': { from: string };
}
