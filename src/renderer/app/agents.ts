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

export function useAgent(id: string | undefined): AgentView | undefined {
  return useAgents(({ agents }) => agents.find((agent) => agent.id === id));
}

/** Keeps the copy current for as long as the page lives. */
export async function followAgents(): Promise<void> {
  listen('agents.changed', remember);
  listen('agents.closed', ({ agent }) =>
    useAgents.setState(({ agents }) => ({ agents: agents.filter(({ id }) => id !== agent) })),
  );
  useAgents.setState({ agents: await request('agents.list', {}) });
  useAgents.setState({ folder: await request('folders.default', {}) });
  void findProfiles();
}

export async function findProfiles(): Promise<void> {
  useAgents.setState({ profiles: await request('profiles.list', {}) });
}

function remember(agent: AgentView): void {
  useAgents.setState(({ agents }) => {
    const index = agents.findIndex(({ id }) => id === agent.id);
    return { agents: index < 0 ? [...agents, agent] : agents.with(index, agent) };
  });
}
