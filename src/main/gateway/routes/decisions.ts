import { z } from 'zod';
import { Decision } from '../../../shared/decisions.ts';
import { type Route, route } from '../route.ts';

export const decisionRoutes: Route[] = [
  route({
    method: 'GET',
    path: '/v1/decisions',
    summary: 'Everything that waits for the user',
    access: 'any',
    reply: z.object({ decisions: z.array(Decision) }),
    handle: ({ agents }) => ({ decisions: agents.list().flatMap((pane) => pane.decisions()) }),
  }),
  route({
    method: 'POST',
    path: '/v1/decisions/:id/answer',
    summary: 'Answer a decision',
    access: 'operator',
    body: z.object({ option_id: z.string() }),
    handle: async ({ agents, param, body, caller }) => {
      await agents.answer(param('id'), body.option_id, caller);
      return { status: 'ok' };
    },
  }),
];
