import { z } from 'zod';
import { NewRequest, QueueView, RequestChange, RequestView } from '../../../shared/requests.ts';
import { viewOf } from '../../orchestration/queue/ledger.ts';
import type { Queue } from '../../orchestration/queue/queue.ts';
import { type Call, type Route, route } from '../route.ts';

const queueOf = ({ queues, pane }: Call<unknown>): Queue => queues.of(pane().id);

export const requestRoutes: Route[] = [
  route({
    method: 'POST',
    path: '/v1/agents/:agent/requests',
    summary: 'Queue a prompt for a turn of its own, or an interrupt',
    access: 'any',
    body: NewRequest,
    reply: RequestView.pick({ request_id: true, state: true }).extend({
      request_kind: RequestView.shape.kind,
      queue_depth: z.int(),
    }),
    handle: (call) => {
      const { body, caller } = call;
      const { kind, client_request_id } = body;
      const prompt = body.kind === 'submit_prompt' ? body.payload.prompt : '';
      const { id, state } = queueOf(call).add({ kind, prompt, source: 'queue', caller, client_request_id });
      return { request_id: id, request_kind: kind, state, queue_depth: queueOf(call).depth };
    },
  }),
  route({
    method: 'GET',
    path: '/v1/agents/:agent/requests',
    summary: 'The unfinished requests and the latest finished ones, in order',
    access: 'any',
    reply: QueueView.pick({ paused: true, waiting_for: true, needs_user: true }).extend({
      requests: z.array(RequestView),
    }),
    handle: (call) => {
      const { paused, waiting_for, needs_user } = queueOf(call).view();
      return { requests: queueOf(call).requests.map(viewOf), paused, waiting_for, needs_user };
    },
  }),
  route({
    method: 'PATCH',
    path: '/v1/agents/:agent/requests',
    summary: 'Pause or resume the whole queue',
    access: 'operator',
    body: z.object({ paused: z.boolean() }),
    reply: QueueView,
    handle: (call) => {
      queueOf(call).setPaused(call.body.paused);
      return queueOf(call).view();
    },
  }),
  route({
    method: 'GET',
    path: '/v1/agents/:agent/requests/:id',
    summary: "One request, with the agent's reply once its turn is over",
    access: 'any',
    reply: RequestView,
    handle: (call) => viewOf(queueOf(call).get(call.param('id'))),
  }),
  route({
    method: 'PATCH',
    path: '/v1/agents/:agent/requests/:id',
    summary: 'Edit, move, pause or unpause a waiting request',
    access: 'any',
    body: RequestChange,
    reply: RequestView,
    handle: (call) => viewOf(queueOf(call).edit(call.param('id'), call.body, call.caller)),
  }),
  route({
    method: 'DELETE',
    path: '/v1/agents/:agent/requests/:id',
    summary: 'Cancel a waiting or uncertain request',
    access: 'any',
    reply: RequestView,
    handle: (call) => viewOf(queueOf(call).cancel(call.param('id'), call.caller)),
  }),
  route({
    method: 'POST',
    path: '/v1/agents/:agent/requests/:id/retry',
    summary: 'Send an uncertain or failed request again, and resume the queue',
    access: 'operator',
    reply: RequestView,
    handle: (call) => viewOf(queueOf(call).retry(call.param('id'))),
  }),
];
