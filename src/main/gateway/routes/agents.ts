import { z } from 'zod';
import { AgentName, AgentSpec, AgentView, SavedScreen } from '../../../shared/agents.ts';
import { AgentState } from '../../../shared/state.ts';
import { type Route, route } from '../route.ts';

export const agentRoutes: Route[] = [
  route({
    method: 'POST',
    path: '/v1/agents',
    summary: 'Start an agent in a new pane',
    access: 'any',
    body: AgentSpec,
    status: 201,
    reply: AgentView.pick({ id: true, name: true }),
    handle: async ({ agents, body, caller }) => {
      await agents.planFor(body, caller);
      const { id, name } = await agents.start(body);
      return { id, name };
    },
  }),
  route({
    method: 'GET',
    path: '/v1/agents',
    summary: 'List the panes',
    access: 'any',
    reply: z.object({ agents: z.array(AgentView) }),
    handle: ({ agents }) => ({ agents: agents.list().map((pane) => pane.view()) }),
  }),
  route({
    method: 'PATCH',
    path: '/v1/agents/:agent',
    summary: 'Rename a pane',
    access: 'operator',
    body: z.object({ name: AgentName }),
    reply: AgentView,
    handle: ({ agents, param, body }) => agents.rename(param('agent'), body.name).view(),
  }),
  route({
    method: 'POST',
    path: '/v1/agents/:agent/restart',
    summary: 'Start an exited pane again, in its conversation or a fresh one',
    access: 'operator',
    body: z.object({ fresh: z.boolean().default(false) }),
    reply: AgentView,
    handle: async ({ agents, pane, body }) => (await agents.restart(pane().id, body)).view(),
  }),
  route({
    method: 'DELETE',
    path: '/v1/agents/:agent',
    summary: 'Close a pane and end its processes',
    access: 'operator',
    handle: async ({ agents, param }) => {
      await agents.close(param('agent'));
      return { status: 'ok' };
    },
  }),
  route({
    method: 'GET',
    path: '/v1/agents/:agent/state',
    summary: 'The tracked state, and what ready_only would say now',
    access: 'any',
    reply: AgentState,
    handle: ({ pane }) => pane().state(),
  }),
  route({
    method: 'GET',
    path: '/v1/agents/:agent/screen',
    summary: 'The live screen, as text and as a saved screen',
    access: 'any',
    reply: SavedScreen.extend({ text: z.string() }),
    handle: ({ pane }) => pane().screen(),
  }),
  route({
    method: 'POST',
    path: '/v1/agents/:agent/input',
    summary: "Type on the user's own keyboard, past the interlock",
    access: 'operator',
    body: z.object({ data: z.string() }),
    handle: ({ pane, body }) => {
      pane().terminal.type(body.data);
      return { status: 'ok' };
    },
  }),
];
