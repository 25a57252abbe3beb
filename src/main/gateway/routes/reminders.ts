import { z } from 'zod';
import { NewReminders, ReminderSpec, ReminderView } from '../../../shared/reminders.ts';
import { type Route, route } from '../route.ts';

const Reminders = z.object({ reminders: z.array(ReminderView) });

export const reminderRoutes: Route[] = [
  route({
    method: 'POST',
    path: '/v1/agents/:agent/reminders',
    summary: "Add reminders: prompts that join the agent's queue at a set time, once or repeatedly",
    access: 'any',
    body: NewReminders,
    reply: Reminders,
    handle: ({ reminders, pane, body, caller }) => ({ reminders: reminders.add(pane(), body.reminders, caller) }),
  }),
  route({
    method: 'GET',
    path: '/v1/agents/:agent/reminders',
    summary: "The agent's reminders, lowest ranking first",
    access: 'any',
    reply: Reminders,
    handle: ({ reminders, pane }) => ({ reminders: reminders.list(pane()) }),
  }),
  route({
    method: 'GET',
    path: '/v1/agents/:agent/reminders/:id',
    summary: 'One reminder',
    access: 'any',
    reply: ReminderView,
    handle: ({ reminders, pane, param }) => reminders.get(pane(), param('id')),
  }),
  route({
    method: 'PUT',
    path: '/v1/agents/:agent/reminders/:id',
    summary: 'Replace a reminder, and withdraw its waiting request',
    access: 'any',
    body: ReminderSpec,
    reply: ReminderView,
    handle: ({ reminders, pane, param, body, caller }) => reminders.replace(pane(), param('id'), body, caller),
  }),
  route({
    method: 'DELETE',
    path: '/v1/agents/:agent/reminders/:id',
    summary: 'Delete a reminder, and withdraw its waiting request',
    access: 'any',
    reply: z.object({ reminder_id: z.string(), deleted: z.literal(true) }),
    handle: ({ reminders, pane, param, caller }) => {
      reminders.delete(pane(), param('id'), caller);
      return { reminder_id: param('id'), deleted: true } as const;
    },
  }),
];
