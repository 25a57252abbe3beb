/** Starting, watching and closing panes. */

import { z } from 'zod';
import { AgentName, AgentView, NewAgent, ProfileView, SavedScreen } from '../../../shared/agents.ts';
import { DeclaredView, FileMistake } from '../../../shared/declared.ts';
import { isOnHold } from '../../../shared/hold.ts';
import { Hosted } from '../../../shared/hosted.ts';
import { AgentState } from '../../../shared/state.ts';
import { TurnOutcome } from '../../../shared/waits.ts';
import { WorktreeView } from '../../../shared/worktrees.ts';
import type { Pane } from '../../agents/pane.ts';
import type { Registry } from '../../agents/registry.ts';
import type { Launcher } from '../../orchestration/launcher.ts';
import { shownTo } from '../../rights/rules.ts';
import { Agent, Nothing, using } from '../operation.ts';

const { operation, stream } = using<{ agents: Registry; launcher: Launcher }>();

export const AGENTS = {
  'agents.start': operation({
    summary: 'Start an agent in a new pane, with a worktree and a first prompt if they are given',
    access: 'any',
    http: { routes: ['POST /v1/agents'], status: 201 },
    input: NewAgent,
    output: AgentView.pick({ id: true, name: true }).extend({
      worktree: WorktreeView.pick({ id: true, path: true, branch: true })
        .optional()
        .describe('The worktree, if one was asked for'),
      request_id: z.string().optional().describe('The first prompt, in its queue'),
    }),
    handle: async ({ launcher }, order, { caller }) => {
      const { pane, worktree: made, request } = await launcher.start(order, caller);
      const worktree = made && { id: made.id, path: made.path, branch: made.branch };
      return { id: pane.id, name: pane.name, worktree, request_id: request?.id };
    },
  }),
  'agents.list': operation({
    summary: 'List the panes',
    access: 'any',
    http: 'GET /v1/agents',
    input: Nothing,
    output: z.object({ agents: z.array(AgentView) }),
    handle: ({ agents }, _, { caller }) => ({ agents: agents.list().map((pane) => shownTo(caller, pane.view())) }),
  }),
  'agents.follow': stream({
    summary: 'Every pane, and then each one that opens, changes or closes',
    access: 'operator',
    input: Nothing,
    item: z.discriminatedUnion('kind', [
      z.object({ kind: z.literal('changed'), agent: AgentView }),
      z.object({ kind: z.literal('closed'), id: Hosted, left: z.boolean().describe('The user left its shell') }),
    ]),
    open: ({ agents }, _, send, { signal }) => {
      const changed = (pane: Pane): void => send({ kind: 'changed', agent: pane.view() });
      for (const pane of agents.list()) changed(pane);
      agents.opened.on(changed, signal);
      agents.changed.on(changed, signal);
      agents.closed.on((pane) => send({ kind: 'closed', id: pane.id, left: agents.isLeftShell(pane) }), signal);
    },
  }),
  'agents.rename': operation({
    summary: 'Rename a pane',
    access: 'operator',
    http: 'PATCH /v1/agents/:agent',
    input: Agent.extend({ name: AgentName }),
    output: AgentView,
    handle: ({ agents }, { agent, name }) => agents.rename(agent, name).view(),
  }),
  'agents.hold': operation({
    summary: 'Stop an agent at its next tool call, or release it',
    access: 'operator',
    http: 'PUT /v1/agents/:agent/hold',
    input: Agent.extend({ held: z.boolean() }),
    output: AgentView.pick({ hold: true }).extend({
      held: z.boolean().describe('A hold is on, and in force. Where it is not in force yet, `hold.detail` says why'),
    }),
    handle: ({ agents }, { agent, held }, { caller }) => {
      const pane = agents.get(agent);
      pane.setHold(held, caller);
      const { hold } = pane.view();
      return { held: isOnHold(hold), hold };
    },
  }),
  'agents.restart': operation({
    summary: 'Start an exited pane again, in its conversation or a fresh one',
    access: 'operator',
    http: 'POST /v1/agents/:agent/restart',
    input: Agent.extend({ fresh: z.boolean().default(false).describe('Begin a new conversation') }),
    output: AgentView,
    handle: async ({ agents }, { agent, fresh }) => (await agents.restart(agent, { fresh })).view(),
  }),
  'agents.close': operation({
    summary: 'Close a pane, and reply once its processes have ended',
    access: 'operator',
    http: 'DELETE /v1/agents/:agent',
    input: Agent,
    handle: ({ agents }, { agent }) => agents.closeOrRefuse(agent),
  }),
  'agents.state': operation({
    summary: 'The tracked state, and what ready_only would say now',
    access: 'any',
    http: 'GET /v1/agents/:agent/state',
    input: Agent,
    output: AgentState,
    handle: ({ agents }, { agent }) => agents.get(agent).state(),
  }),
  'agents.screen': operation({
    summary: 'The live screen, as text and as a saved screen',
    access: 'any',
    http: 'GET /v1/agents/:agent/screen',
    input: Agent,
    output: SavedScreen.extend({ text: z.string() }),
    handle: ({ agents }, { agent }) => agents.get(agent).screen(),
  }),
  'agents.patterns': operation({
    summary:
      "For an agent that you declare, what each pattern of its file finds on the screen, and the file's mistakes",
    access: 'operator',
    http: 'GET /v1/agents/:agent/patterns',
    input: Agent,
    output: z.object({ declared: DeclaredView.nullable().describe('Null for an agent that is built in') }),
    handle: ({ agents }, { agent }) => ({ declared: agents.get(agent).patterns() }),
  }),
  'agents.reply': operation({
    summary: "The agent's last message of its last turn",
    access: 'any',
    http: 'GET /v1/agents/:agent/reply',
    input: Agent,
    output: TurnOutcome.pick({ reply: true }),
    handle: ({ agents }, { agent }) => ({ reply: agents.get(agent).lastMessage() }),
  }),
  'profiles.list': operation({
    summary: 'The kinds of agent, and where each is installed',
    access: 'operator',
    input: Nothing,
    output: z.object({
      profiles: z.array(ProfileView),
      mistakes: z.array(FileMistake).describe('In the files that declare agents'),
    }),
    handle: async ({ agents }) => {
      agents.reloadProfiles();
      return { profiles: await agents.starter.profiles(), mistakes: agents.profiles.mistakes };
    },
  }),
};
