/** Mail between agents and the operator, and the notifier that wakes an agent for it. */
import { z } from 'zod';
import {
  MailSelection,
  MessageView,
  NewMessage,
  NotifierChange,
  NotifierView,
  OPERATOR,
  PaneMail,
} from '../../../shared/mail.ts';
import type { Pane } from '../../agents/pane.ts';
import type { Registry } from '../../agents/registry.ts';
import { inboxOf, type Mail } from '../../orchestration/mail/mail.ts';
import type { MailNotifier } from '../../orchestration/mail/notifier.ts';
import type { Caller } from '../../rights/caller.ts';
import { requireOwnInbox } from '../../rights/rules.ts';
import type { EventLog } from '../../store/event-log.ts';
import { Agent, Nothing, using } from '../operation.ts';

const { operation, stream } = using<{ agents: Registry; events: EventLog; mail: Mail; notifier: MailNotifier }>();

const Messages = z.object({ messages: z.array(MessageView) });

export const MAIL = {
  'mail.send': operation({
    summary: 'Send mail to an agent, or to the operator',
    access: 'any',
    http: 'POST /v1/mail/send',
    input: NewMessage,
    output: MessageView,
    handle: ({ mail }, message, { caller }) => mail.send(message, caller),
  }),
  'mail.list': operation({
    summary:
      "The caller's inbox, oldest first, marking nothing read. The operator may name an agent, to see that one's",
    access: 'any',
    http: 'GET /v1/mail',
    input: Agent.partial(),
    output: Messages,
    handle: ({ agents, mail }, { agent }, { caller }) => ({
      messages: mail.list(agent ? own(agents.get(agent), caller).id : inboxOf(caller)),
    }),
  }),
  'mail.read': operation({
    summary: "Give the caller's unread messages, and mark them read",
    access: 'any',
    http: 'POST /v1/mail/read',
    input: MailSelection,
    output: Messages,
    handle: ({ mail }, { ids }, { caller }) => ({ messages: mail.read(inboxOf(caller), ids) }),
  }),
  'mail.follow': stream({
    summary: "An agent's inbox and notifier, and the user's inbox, now and after each change",
    access: 'operator',
    input: Agent,
    item: PaneMail,
    open: ({ agents, mail, notifier }, { agent }, send, { signal }) => {
      const pane = agents.get(agent);
      const changed = (inbox: string): void => {
        if (inbox !== pane.id && inbox !== OPERATOR) return;
        send({ notifier: notifier.of(pane), inbox: mail.list(pane.id), yours: mail.list(OPERATOR) });
      };
      changed(pane.id);
      mail.changed.on(changed, signal);
      notifier.changed.on(changed, signal);
    },
  }),
  'mail.arrivals': stream({
    summary: 'The name of each agent that writes to the user',
    access: 'operator',
    input: Nothing,
    item: z.string(),
    open: ({ events }, _, send, { signal }) =>
      events.on((event) => event.kind === 'mail_sent' && event.to === OPERATOR && send(event.from), signal),
  }),
  'notifier.get': operation({
    summary: 'Whether new mail wakes the agent',
    access: 'any',
    http: 'GET /v1/agents/:agent/mail-notifier',
    input: Agent,
    output: NotifierView,
    handle: ({ agents, notifier }, { agent }) => notifier.of(agents.get(agent)),
  }),
  'notifier.set': operation({
    summary: 'Set whether new mail wakes the agent, and how soon',
    access: 'any',
    http: { routes: ['PUT /v1/agents/:agent/mail-notifier', 'POST /v1/agents/:agent/mail-notifier'] },
    input: Agent.extend(NotifierChange.shape),
    output: NotifierView,
    handle: ({ agents, notifier }, { agent, ...change }, { caller }) =>
      notifier.set(own(agents.get(agent), caller), change),
  }),
  'notifier.disable': operation({
    summary: 'Stop waking the agent for new mail',
    access: 'any',
    http: 'DELETE /v1/agents/:agent/mail-notifier',
    input: Agent,
    output: NotifierView,
    handle: ({ agents, notifier }, { agent }, { caller }) =>
      notifier.set(own(agents.get(agent), caller), { enabled: false }),
  }),
};

function own(pane: Pane, caller: Caller): Pane {
  requireOwnInbox(caller, pane.id);
  return pane;
}
