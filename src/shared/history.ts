/** The history: past conversations with their prompts and replies, and the panes that were closed. */

import { z } from 'zod';
import { Hosted } from './hosted.ts';

export const Role = z.enum(['prompt', 'reply']);
export type Role = z.infer<typeof Role>;

/** Joined together, the pieces are the text. So a match is marked with no markup, and the text stays text. */
export const MarkedText = z.array(z.object({ text: z.string(), matched: z.boolean() }));
export type MarkedText = z.infer<typeof MarkedText>;

/** Its command and environment are left out, since they may hold a key. */
const PastPane = z.object({
  name: z.string().describe('The name that its pane had last'),
  profile: z.string(),
  label: z.string().describe('The product name of the profile'),
  is_agent: z.boolean().describe('False for a plain shell'),
  cwd: Hosted,
});
export type PastPane = z.infer<typeof PastPane>;

export const ClosedPane = PastPane.extend({
  id: Hosted.describe('The id that the pane had'),
  title: z.string().nullable().describe('The title of its conversation, if the history has that'),
  closed_at: z.string(),
});
export type ClosedPane = z.infer<typeof ClosedPane>;

export const ConversationView = PastPane.extend({
  id: Hosted,
  conversation: z.string().describe("The agent's own id for it"),
  title: z.string().describe('The start of its first prompt'),
  updated_at: z.string(),
  message_count: z.int(),
  agent_id: Hosted.nullable().describe('The open pane that has it now'),
});
export type ConversationView = z.infer<typeof ConversationView>;

export const PastMessage = z.object({ id: z.int(), role: Role, at: z.string(), text: z.string() });
export type PastMessage = z.infer<typeof PastMessage>;

export const FoundConversation = ConversationView.extend({
  match: PastMessage.omit({ text: true })
    .extend({ snippet: MarkedText })
    .nullable()
    .describe('The message that matches best. Null with no query, or if only the name, agent or folder matches'),
});
export type FoundConversation = z.infer<typeof FoundConversation>;

export const Reopened = z.object({
  id: Hosted,
  name: z.string(),
  already_open: z.boolean().describe('This pane was running the conversation, so nothing was started'),
});
export type Reopened = z.infer<typeof Reopened>;
