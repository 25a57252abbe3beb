/** The way back: closed panes, and past conversations. All of it is the operator's alone. */

import { z } from 'zod';
import { ClosedPane, ConversationView, FoundConversation, PastMessage, Reopened } from '../../../shared/history.ts';
import { Hosted } from '../../../shared/hosted.ts';
import type { History } from '../../history/history.ts';
import type { Reopener } from '../../history/reopener.ts';
import type { Attachments } from '../../palette/attachments.ts';
import { Id, Nothing, using } from '../operation.ts';

const { operation, stream } = using<{ attachments: Attachments; history: History; reopener: Reopener }>();

/** In the query of a GET, a number is text. */
const Count = z.coerce.number<number | string>().int().min(1);

const ClosedList = z.object({ closed: z.array(ClosedPane).describe('The last to be closed comes first') });

export const HISTORY = {
  'closed.list': operation({
    summary: 'List the panes that were closed, and can be reopened',
    access: 'operator',
    http: 'GET /v1/closed',
    input: Nothing,
    output: ClosedList,
    handle: ({ history }) => ({ closed: history.closedPanes() }),
  }),
  'closed.reopen': operation({
    summary: 'Reopen a closed pane in its conversation, with its name, folder and arguments',
    access: 'operator',
    http: 'POST /v1/closed/reopen',
    input: z.object({ pane: Hosted.optional().describe('Its name or old id. By default, the last to be closed') }),
    output: Reopened,
    handle: ({ reopener }, { pane }) => reopener.reopen(pane),
  }),
  'history.list': operation({
    summary: 'Search past prompts, replies and conversations, or list the latest conversations',
    access: 'operator',
    http: 'GET /v1/history',
    input: z.object({
      query: z.string().default('').describe('Any text. Each word must be found, and may be the start of a longer one'),
      limit: Count.max(200).default(50).describe('How many conversations at most'),
    }),
    output: z.object({
      enabled: z.boolean().describe('False while the settings keep anything more from being added'),
      conversations: z.array(FoundConversation),
    }),
    handle: async ({ history }, { query, limit }) => ({
      enabled: history.isOn,
      conversations: await history.search(query, limit),
    }),
  }),
  'history.get': operation({
    summary: 'A past conversation, with its prompts and replies',
    access: 'operator',
    http: 'GET /v1/history/:id',
    input: Id.extend({
      limit: Count.optional().describe('How many messages at most'),
      around: Count.optional().describe('With `limit`, the id of the message to stay near. By default, the last'),
    }),
    output: ConversationView.extend({ messages: z.array(PastMessage) }),
    handle: ({ history }, { id, limit, around }) => history.read(id, limit, around),
  }),
  'history.resume': operation({
    summary: 'Resume a past conversation in a new pane, unless a pane has it open',
    access: 'operator',
    http: 'POST /v1/history/:id/resume',
    input: Id,
    output: Reopened,
    handle: ({ reopener }, { id }) => reopener.resume(id),
  }),
  'history.forget': operation({
    summary: "Erase one conversation from Interlock's files",
    access: 'operator',
    http: 'DELETE /v1/history/:id',
    input: Id,
    handle: ({ history }, { id }) => history.forget(id),
  }),
  'history.clear': operation({
    summary: "Erase every conversation, the closed panes and the palette's earlier prompts from Interlock's files",
    access: 'operator',
    http: 'DELETE /v1/history',
    input: Nothing,
    handle: async ({ attachments, history }) => {
      await history.clear();
      await attachments.removeUnused();
    },
  }),
  'history.follow': stream({
    summary: 'The closed panes, now and after each change to them or erasure from the history',
    access: 'operator',
    input: Nothing,
    item: ClosedList.extend({ erased: z.boolean() }),
    open: ({ history }, _, send, { signal }) => {
      send({ closed: history.closedPanes(), erased: false });
      history.changed.on((change) => send({ closed: history.closedPanes(), erased: change === 'erased' }), signal);
    },
  }),
};
