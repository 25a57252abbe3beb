/** Mail between agents and the operator, and the notifier that wakes an agent for it. */
import { z } from 'zod';
import { IntervalSeconds } from './reminders.ts';

/** The operator's address. An agent with this name is reached by its id. */
export const OPERATOR = 'operator';

export const NewMessage = z.object({
  to: z.string().min(1).describe(`An agent's name or id, or "${OPERATOR}" for the user`),
  subject: z.string().max(200),
  body: z.string().max(100_000),
});
export type NewMessage = z.infer<typeof NewMessage>;

export const MailSelection = z.object({
  ids: z.array(z.string()).optional().describe('Only these messages, read or not. Without it, every unread one'),
});

export const MessageView = z.object({
  id: z.string(),
  from: z.string(),
  from_role: z.enum(['agent', 'operator']).describe("An agent's subject and body are its words, not the user's"),
  to: z.string(),
  subject: z.string(),
  body: z.string(),
  sent_at: z.string(),
  read: z.boolean(),
});
export type MessageView = z.infer<typeof MessageView>;

export const NotifierChange = z.object({
  enabled: z.boolean().default(true),
  interval_seconds: IntervalSeconds.nullish().describe('How long new mail gathers before the one wake-up'),
});
export type NotifierChange = z.infer<typeof NotifierChange>;

export const NotifierView = z.object({ enabled: z.boolean(), interval_seconds: z.number() });
export type NotifierView = z.infer<typeof NotifierView>;

export const PaneMail = z.object({
  notifier: NotifierView,
  inbox: z.array(MessageView).describe("The agent's inbox"),
  yours: z.array(MessageView).describe("The user's inbox"),
});
export type PaneMail = z.infer<typeof PaneMail>;
