/** Who needs the user, what each agent said last, and the user's replies. */
import { z } from 'zod';
import { hostOf } from '../../../shared/host-names.ts';
import { inOrderOfNeed, OverviewEntry, ReplyDraft, urgencyOf } from '../../../shared/overview.ts';
import { Parcel, Receipt } from '../../../shared/palette.ts';
import type { Registry } from '../../agents/registry.ts';
import type { Attention } from '../../attention/attention.ts';
import type { RecentTexts } from '../../palette/recent-texts.ts';
import type { ReplyDrafts } from '../../palette/reply-drafts.ts';
import { Agent, Nothing, using } from '../operation.ts';

const { operation } = using<{
  agents: Registry;
  attention: Attention;
  promptHistory: RecentTexts;
  replyDrafts: ReplyDrafts;
}>();

export const OVERVIEW = {
  'overview.get': operation({
    summary: 'Every agent with its last reply, those that need the user first',
    access: 'operator',
    http: 'GET /v1/overview',
    input: Nothing,
    output: z.object({ agents: z.array(OverviewEntry) }),
    handle: ({ agents }) => ({
      agents: inOrderOfNeed(agents.list().map((pane) => pane.view())).map((view) => ({
        ...view,
        urgency: urgencyOf(view),
        reply: agents.get(view.id).lastMessage(),
      })),
    }),
  }),
  'agents.seen': operation({
    summary: "Mark an agent's finished turn as seen, which takes it out of the inbox",
    access: 'operator',
    http: 'POST /v1/agents/:agent/seen',
    input: Agent.extend({
      turn_id: z.string().optional().describe('Only this turn, so that a later one stays unseen'),
    }),
    handle: ({ agents, attention }, { agent, turn_id }) => attention.markSeen(agents.get(agent), turn_id),
  }),
  'replies.drafts': operation({
    summary: 'The replies that the user has begun in the overview',
    access: 'operator',
    input: Nothing,
    output: z.object({ drafts: z.array(ReplyDraft) }),
    handle: async ({ replyDrafts }) => ({ drafts: await replyDrafts.all() }),
  }),
  'replies.keep': operation({
    summary: 'Save the draft of a reply, or forget an empty one',
    access: 'operator',
    input: ReplyDraft,
    handle: ({ replyDrafts }, draft) => replyDrafts.keep(draft),
  }),
  'replies.send': operation({
    summary: 'Send a reply through the interlock, and keep its text unless the agent has it',
    access: 'operator',
    input: Parcel.pick({ agent: true, text: true, mode: true }),
    output: Receipt,
    handle: ({ agents, promptHistory, replyDrafts }, { agent, text, mode }, { caller }) => {
      promptHistory.add(text);
      // A pane here may have been given a name that reads like the id of one on a host.
      const id = hostOf(agent) ? agent : (agents.find(agent)?.id ?? agent);
      return replyDrafts.send(id, text, mode, caller);
    },
  }),
};
