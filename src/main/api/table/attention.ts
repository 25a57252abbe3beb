/** What the user should be told, and what they have seen. */
import { z } from 'zod';
import { Hosted } from '../../../shared/hosted.ts';
import { Notices, Showing } from '../../../shared/notices.ts';
import type { Attention } from '../../attention/attention.ts';
import { Nothing, using } from '../operation.ts';

const { operation, stream } = using<{ attention: Attention }>();

export const ATTENTION = {
  'unread.list': operation({
    summary: 'The ids of the agents with news that the user has not seen',
    access: 'operator',
    input: Nothing,
    output: z.object({ agents: z.array(Hosted) }),
    handle: ({ attention }) => ({ agents: [...attention.board.unread] }),
  }),
  'unread.follow': stream({
    summary: 'The ids of the agents with news that the user has not seen, now and after each change',
    access: 'operator',
    input: Nothing,
    item: z.array(Hosted),
    open: ({ attention }, _, send, { signal }) => {
      send([...attention.board.unread]);
      attention.unreadChanged.on(send, signal);
    },
  }),
  'notices.follow': stream({
    summary: 'The notices that stand, now and after each change',
    access: 'operator',
    input: Nothing,
    item: Notices,
    open: ({ attention }, _, send, { signal }) => {
      send(attention.notices);
      attention.noticesChanged.on(send, signal);
    },
  }),
  'notices.watch': stream({
    summary: 'Count these panes as looked at, for as long as the caller stays. It sends nothing',
    access: 'operator',
    input: Showing,
    item: z.never(),
    open: ({ attention }, showing, _, { signal }) => attention.watch(showing, signal),
  }),
  'notices.news': operation({
    summary: 'What to tell a user who has just opened the window. A crash is told once',
    access: 'operator',
    input: Nothing,
    output: z.object({ news: z.string().nullable() }),
    handle: ({ attention }) => ({ news: attention.takeNews() }),
  }),
};
