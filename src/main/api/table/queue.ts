/** Prompts for later: an agent's queue, and the reminders that feed it. */
import { z } from 'zod';
import { ClientRequestId } from '../../../shared/prompts.ts';
import { ReminderSpec, ReminderView } from '../../../shared/reminders.ts';
import { QueueView, RequestChange, RequestView } from '../../../shared/requests.ts';
import type { Registry } from '../../agents/registry.ts';
import { viewOf } from '../../orchestration/queue/ledger.ts';
import type { Queues } from '../../orchestration/queue/queues.ts';
import type { Reminders } from '../../orchestration/reminders.ts';
import { Agent, Id, using } from '../operation.ts';

const { operation, stream } = using<{ agents: Registry; queues: Queues; reminders: Reminders }>();

const Item = Agent.extend(Id.shape);
const Repeatable = Agent.extend({ client_request_id: ClientRequestId.optional() });
const ReminderList = z.object({ reminders: z.array(ReminderView) });

export const QUEUE = {
  'requests.add': operation({
    summary: 'Queue a prompt for a turn of its own, or an interrupt',
    access: 'any',
    http: 'POST /v1/agents/:agent/requests',
    input: z.discriminatedUnion('kind', [
      Repeatable.extend({ kind: z.literal('submit_prompt'), payload: z.object({ prompt: z.string().min(1) }) }),
      Repeatable.extend({ kind: z.literal('interrupt') }),
    ]),
    output: RequestView.pick({ request_id: true, state: true }).extend({
      request_kind: RequestView.shape.kind,
      queue_depth: z.int(),
    }),
    handle: ({ queues }, request, { caller }) => {
      const { agent, kind, client_request_id } = request;
      const queue = queues.of(agent);
      const prompt = request.kind === 'submit_prompt' ? request.payload.prompt : '';
      const { id, state } = queue.add({ kind, prompt, source: 'queue', caller, client_request_id });
      return { request_id: id, request_kind: kind, state, queue_depth: queue.depth };
    },
  }),
  'requests.list': operation({
    summary: 'The unfinished requests and the latest finished ones, in order',
    access: 'any',
    http: 'GET /v1/agents/:agent/requests',
    input: Agent,
    output: QueueView.pick({ paused: true, waiting_for: true, needs_user: true }).extend({
      requests: z.array(RequestView),
    }),
    handle: ({ queues }, { agent }) => {
      const queue = queues.of(agent);
      const { paused, waiting_for, needs_user } = queue.view();
      return { requests: queue.requests.map(viewOf), paused, waiting_for, needs_user };
    },
  }),
  'queue.pause': operation({
    summary: 'Pause or resume the whole queue',
    access: 'operator',
    http: 'PATCH /v1/agents/:agent/requests',
    input: Agent.extend({ paused: z.boolean() }),
    output: QueueView,
    handle: ({ queues }, { agent, paused }) => {
      queues.of(agent).setPaused(paused);
      return queues.of(agent).view();
    },
  }),
  'queue.resume_at': operation({
    summary: 'Have the queue go on at a set time, first asking the agent to finish a turn that a usage limit stopped',
    access: 'operator',
    http: 'PUT /v1/agents/:agent/timed-resume',
    input: Agent.extend({
      at: z.iso
        .datetime({ offset: true })
        .optional()
        .describe("By default, two minutes after the agent's limit resets"),
    }),
    output: QueueView,
    handle: ({ queues }, { agent, at }, { caller }) => {
      queues.of(agent).resumeAt(at === undefined ? undefined : Date.parse(at), caller);
      return queues.of(agent).view();
    },
  }),
  'queue.cancel_resume': operation({
    summary: 'Cancel going on at a set time. What waits stays paused',
    access: 'operator',
    http: 'DELETE /v1/agents/:agent/timed-resume',
    input: Agent,
    output: QueueView,
    handle: ({ queues }, { agent }) => {
      queues.of(agent).cancelTimedResume();
      return queues.of(agent).view();
    },
  }),
  'requests.get': operation({
    summary: "One request, with the agent's reply once its turn is over",
    access: 'any',
    http: 'GET /v1/agents/:agent/requests/:id',
    input: Item,
    output: RequestView,
    handle: ({ queues }, { agent, id }) => viewOf(queues.of(agent).get(id)),
  }),
  'requests.edit': operation({
    summary: 'Edit, move, pause or unpause a waiting request',
    access: 'any',
    http: 'PATCH /v1/agents/:agent/requests/:id',
    input: Item.extend(RequestChange.shape),
    output: RequestView,
    handle: ({ queues }, { agent, id, ...change }, { caller }) => viewOf(queues.of(agent).edit(id, change, caller)),
  }),
  'requests.cancel': operation({
    summary: 'Cancel a waiting or uncertain request',
    access: 'any',
    http: 'DELETE /v1/agents/:agent/requests/:id',
    input: Item,
    output: RequestView,
    handle: ({ queues }, { agent, id }, { caller }) => viewOf(queues.of(agent).cancel(id, caller)),
  }),
  'requests.retry': operation({
    summary: 'Send an uncertain or failed request again, and resume the queue',
    access: 'operator',
    http: 'POST /v1/agents/:agent/requests/:id/retry',
    input: Item,
    output: RequestView,
    handle: ({ queues }, { agent, id }) => viewOf(queues.of(agent).retry(id)),
  }),

  'reminders.add': operation({
    summary: "Add reminders: prompts that join the agent's queue at a set time, once or repeatedly",
    access: 'any',
    http: 'POST /v1/agents/:agent/reminders',
    input: Agent.extend({ reminders: z.array(ReminderSpec).min(1) }),
    output: ReminderList,
    handle: ({ agents, reminders }, { agent, reminders: specs }, { caller }) => ({
      reminders: reminders.add(agents.get(agent), specs, caller),
    }),
  }),
  'reminders.list': operation({
    summary: "The agent's reminders, lowest ranking first",
    access: 'any',
    http: 'GET /v1/agents/:agent/reminders',
    input: Agent,
    output: ReminderList,
    handle: ({ agents, reminders }, { agent }) => ({ reminders: reminders.list(agents.get(agent)) }),
  }),
  'reminders.follow': stream({
    summary: "The agent's reminders, now and after each change",
    access: 'operator',
    input: Agent,
    item: z.array(ReminderView),
    open: ({ agents, reminders }, { agent }, send, { signal }) => {
      const pane = agents.get(agent);
      send(reminders.list(pane));
      reminders.changed.on((id) => id === pane.id && send(reminders.list(pane)), signal);
    },
  }),
  'reminders.get': operation({
    summary: 'One reminder',
    access: 'any',
    http: 'GET /v1/agents/:agent/reminders/:id',
    input: Item,
    output: ReminderView,
    handle: ({ agents, reminders }, { agent, id }) => reminders.get(agents.get(agent), id),
  }),
  'reminders.replace': operation({
    summary: 'Replace a reminder, and withdraw its waiting request',
    access: 'any',
    http: 'PUT /v1/agents/:agent/reminders/:id',
    input: ReminderSpec.safeExtend(Item.shape),
    output: ReminderView,
    handle: ({ agents, reminders }, { agent, id, ...spec }, { caller }) =>
      reminders.replace(agents.get(agent), id, spec, caller),
  }),
  'reminders.pause': operation({
    summary: 'Pause or unpause a reminder, and withdraw its waiting request',
    access: 'any',
    input: Item.extend({ paused: z.boolean() }),
    output: ReminderView,
    handle: ({ agents, reminders }, { agent, id, paused }, { caller }) =>
      reminders.setPaused(agents.get(agent), id, paused, caller),
  }),
  'reminders.delete': operation({
    summary: 'Delete a reminder, and withdraw its waiting request',
    access: 'any',
    http: 'DELETE /v1/agents/:agent/reminders/:id',
    input: Item,
    output: z.object({ reminder_id: z.string(), deleted: z.literal(true) }),
    handle: ({ agents, reminders }, { agent, id }, { caller }) => {
      reminders.delete(agents.get(agent), id, caller);
      return { reminder_id: id, deleted: true } as const;
    },
  }),
};
