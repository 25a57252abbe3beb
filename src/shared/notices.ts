/** What a desktop is to show as notifications, and what its user is looking at. */
import { z } from 'zod';
import { Hosted } from './hosted.ts';

export const NoticeView = z.object({
  id: z.string().describe('The same for as long as it stands'),
  topic: z.enum(['decision', 'finished', 'failed', 'busy', 'program']),
  agent: Hosted.describe('The pane that a click leads to'),
  title: z.string(),
  body: z.string(),
});
export type NoticeView = z.infer<typeof NoticeView>;

export const Notices = z.object({
  notices: z.array(NoticeView),
  count: z.int().min(0).describe('How many panes wait for the user, or have unread news'),
});
export type Notices = z.infer<typeof Notices>;

export const Showing = z.object({
  agents: z.array(z.string()).describe('The panes on screen'),
  attended: z.string().optional().describe('The one that the user is working in'),
});
export type Showing = z.infer<typeof Showing>;
