/** The page's copy of the running agents, and of the profiles that can start one. */
import { create } from 'zustand';
import type { AgentView, ProfileView } from '../../shared/agents.ts';
import { follow, request } from './bridge.ts';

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

/** Keeps the copy current for as long as the page lives. `leaving` hears of a shell that the user left, before its pane goes. */
export async function followAgents(leaving: (agent: string) => void): Promise<void> {
  const following = follow('agents.follow', {}, (news) => {
    if (news.kind === 'changed') return remember(news.agent);
    if (news.left) leaving(news.id);
    useAgents.setState(({ agents }) => ({ agents: agents.filter(({ id }) => id !== news.id) }));
  });
  const [{ folder }] = await Promise.all([request('folders.default', {}), following]);
  useAgents.setState({ folder });
  void findProfiles();
}

export async function findProfiles(): Promise<void> {
  useAgents.setState(await request('profiles.list', {}));
}

function remember(agent: AgentView): void {
  useAgents.setState(({ agents }) => {
    const index = agents.findIndex(({ id }) => id === agent.id);
    return { agents: index < 0 ? [...agents, agent] : agents.with(index, agent) };
  });
}
