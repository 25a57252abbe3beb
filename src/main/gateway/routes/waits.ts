import { z } from 'zod';
import { AgentView } from '../../../shared/agents.ts';
import { RunView } from '../../../shared/recipes.ts';
import { TaskView, TaskWait } from '../../../shared/tasks.ts';
import { AgentCondition, TurnOutcome } from '../../../shared/waits.ts';
import { agentWhen, endOfRun, turnOf } from '../../orchestration/waits.ts';
import { type Route, route } from '../route.ts';

/** Two for each pane that can be open. */
const WAITS = { count: 512, of: 'open waits' };

export const waitRoutes: Route[] = [
  route({
    method: 'POST',
    path: '/v1/agents/:agent/wait',
    summary: 'Wait, for as long as the caller stays, until the agent is ready, asks for a decision or exits',
    access: 'any',
    body: z.object({ until: AgentCondition.default('ready') }),
    reply: AgentView,
    seats: WAITS,
    handle: (call) => agentWhen(call, call.pane(), call.body.until, call.http.req.raw.signal),
  }),
  route({
    method: 'POST',
    path: '/v1/submissions/:id/wait',
    summary: "Wait, for as long as the caller stays, until a prompt's own turn is over",
    access: 'any',
    reply: TurnOutcome,
    seats: WAITS,
    handle: (call) => turnOf(call, call.param('id'), call.http.req.raw.signal),
  }),
  route({
    method: 'POST',
    path: '/v1/runs/:id/wait',
    summary: "Wait, for as long as the caller stays, until a recipe's run is over",
    access: 'any',
    reply: RunView,
    seats: WAITS,
    handle: ({ recipes, param, http }) => endOfRun(recipes, param('id'), http.req.raw.signal),
  }),
  route({
    method: 'POST',
    path: '/v1/tasks/:id/wait',
    summary: 'Wait until a task is final or needs input, or until the time-out',
    access: 'any',
    body: TaskWait,
    reply: TaskView,
    seats: WAITS,
    handle: async ({ tasks, param, body, caller, http }) => {
      const timeout = new AbortController();
      const timer = setTimeout(() => timeout.abort(), body.timeout_seconds * 1000);
      try {
        return await tasks.wait(param('id'), caller, AbortSignal.any([timeout.signal, http.req.raw.signal]));
      } finally {
        clearTimeout(timer);
      }
    },
  }),
  route({
    method: 'GET',
    path: '/v1/agents/:agent/reply',
    summary: "The agent's last message of its last turn",
    access: 'any',
    reply: TurnOutcome.pick({ reply: true }),
    handle: ({ pane }) => ({ reply: pane().lastMessage() }),
  }),
];
