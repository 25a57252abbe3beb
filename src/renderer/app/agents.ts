/** The page's copy of the running agents, and of the profiles that can start one. */
import { create } from 'zustand';
import type { AgentView, ProfileView } from '../../shared/agents.ts';
import { listen, request } from './bridge.ts';

interface Agents {
  agents: AgentView[];
  profiles: ProfileView[];
  /** Where the next agent starts unless the user says otherwise. */
  folder: string;
}

export const useAgents = create<Agents>(() => ({ agents: [], profiles: [], folder: '' }));

/** The agents that a push has told of, closed ones included. */
const pushed = new Set<string>();

export function useAgent(id: string | undefined): AgentView | undefined {
  return useAgents(({ agents }) => agents.find((agent) => agent.id === id));
}

/** Keeps the copy current for as long as the page lives. */
export async function followAgents(): Promise<void> {
  listen('agents.changed', (agent) => {
    pushed.add(agent.id);
    remember(agent);
  });
  listen('agents.closed', ({ agent }) => {
    pushed.add(agent);
    useAgents.setState(({ agents }) => ({ agents: agents.filter(({ id }) => id !== agent) }));
  });
  const [agents, folder] = await Promise.all([request('agents.list', {}), request('folders.default', {})]);
  for (const agent of agents) adopt(agent);
  useAgents.setState({ folder });
  void findProfiles();
}

export async function findProfiles(): Promise<void> {
  useAgents.setState({ profiles: await request('profiles.list', {}) });
}

/** Takes an agent from a reply. Replies and pushes can overtake each other, and only pushes are sure to end up current. */
export function adopt(agent: AgentView): void {
  if (!pushed.has(agent.id)) remember(agent);
}

function remember(agent: AgentView): void {
  useAgents.setState(({ agents }) => {
    const index = agents.findIndex(({ id }) => id === agent.id);
    return { agents: index < 0 ? [...agents, agent] : agents.with(index, agent) };
  });
}
