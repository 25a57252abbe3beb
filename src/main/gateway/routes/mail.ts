import { z } from 'zod';
import { MailSelection, MessageView, NewMessage, NotifierChange, NotifierView } from '../../../shared/mail.ts';
import { Refusal } from '../../../shared/refusal.ts';
import type { Pane } from '../../agents/pane.ts';
import { inboxOf } from '../../orchestration/mail/mail.ts';
import type { Caller } from '../../rights/caller.ts';
import { type Route, route } from '../route.ts';

const NOTIFIER = '/v1/agents/:agent/mail-notifier';
const Messages = z.object({ messages: z.array(MessageView) });

export const mailRoutes: Route[] = [
  route({
    method: 'POST',
    path: '/v1/mail/send',
    summary: 'Send mail to an agent, or to the operator',
    access: 'any',
    body: NewMessage,
    reply: MessageView,
    handle: ({ mail, body, caller }) => mail.send(body, caller),
  }),
  route({
    method: 'GET',
    path: '/v1/mail',
    summary: "The caller's inbox, oldest first, marking nothing read. With ?agent=, the operator sees that agent's",
    access: 'any',
    reply: Messages,
    handle: ({ mail, agents, http, caller }) => {
      const agent = http.req.query('agent');
      return { messages: mail.list(agent ? own(agents.get(agent), caller).id : inboxOf(caller)) };
    },
  }),
  route({
    method: 'POST',
    path: '/v1/mail/read',
    summary: "Give the caller's unread messages, and mark them read",
    access: 'any',
    body: MailSelection,
    reply: Messages,
    handle: ({ mail, body, caller }) => ({ messages: mail.read(inboxOf(caller), body.ids) }),
  }),
  route({
    method: 'GET',
    path: NOTIFIER,
    summary: 'Whether new mail wakes the agent',
    access: 'any',
    reply: NotifierView,
    handle: ({ notifier, pane }) => notifier.of(pane()),
  }),
  ...(['PUT', 'POST'] as const).map((method) =>
    route({
      method,
      path: NOTIFIER,
      summary: 'Set whether new mail wakes the agent, and how soon',
      access: 'any',
      body: NotifierChange,
      reply: NotifierView,
      handle: ({ notifier, pane, body, caller }) => notifier.set(own(pane(), caller), body),
    }),
  ),
  route({
    method: 'DELETE',
    path: NOTIFIER,
    summary: 'Stop waking the agent for new mail',
    access: 'any',
    reply: NotifierView,
    handle: ({ notifier, pane, caller }) => notifier.set(own(pane(), caller), { enabled: false }),
  }),
];

function own(pane: Pane, caller: Caller): Pane {
  if (caller.role === 'operator' || caller.paneId === pane.id) return pane;
  throw new Refusal('forbidden', "A pane's token reaches only its own inbox and notifier.");
}
