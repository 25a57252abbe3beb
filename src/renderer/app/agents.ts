/** The page's copy of the running agents, on every machine. */
import { create } from 'zustand';
import type { AgentView } from '../../shared/agents.ts';
import { hostOf } from '../../shared/host-names.ts';
import { followEverywhere, type Item, request } from './bridge.ts';

interface Agents {
  agents: AgentView[];
  /** The machines that have said which panes they have. Any other's may still be there. */
  heardFrom: ReadonlySet<string>;
  /** Where the next agent starts unless the user says otherwise. */
  folder: string;
}

export const useAgents = create<Agents>(() => ({ agents: [], heardFrom: new Set(), folder: '' }));

export function useAgent(id: string | undefined): AgentView | undefined {
  return useAgents(({ agents }) => agents.find((agent) => agent.id === id));
}

/** Keeps the copy current for as long as the page lives. `leaving` hears of a shell that the user left, before its pane goes. */
export async function followAgents(leaving: (agent: string) => void): Promise<void> {
  const following = followEverywhere('agents.follow', {
    replace: (host, all, isLinked) =>
      useAgents.setState(({ agents, heardFrom }) => {
        const theirs = all.reduce(withNews, []);
        // Those that are still there keep their places.
        const kept = agents.filter(({ id }) => hostOf(id) !== host || theirs.some((agent) => agent.id === id));
        const others = [...heardFrom].filter((each) => each !== host);
        return { agents: theirs.reduce(withAgent, kept), heardFrom: new Set(isLinked ? [...others, host] : others) };
      }),
    update(news) {
      if (news.kind === 'closed' && news.left) leaving(news.id);
      useAgents.setState(({ agents }) => ({ agents: withNews(agents, news) }));
    },
  });
  const [{ folder }] = await Promise.all([request('folders.default', {}), following]);
  useAgents.setState({ folder });
}

/** Two machines can each have an `api`, so a title says which. */
function withNews(agents: AgentView[], news: Item<'agents.follow'>): AgentView[] {
  if (news.kind === 'closed') return agents.filter(({ id }) => id !== news.id);
  const host = hostOf(news.agent.id);
  return withAgent(agents, host ? { ...news.agent, title: `${news.agent.title} on ${host}` } : news.agent);
}

function withAgent(agents: AgentView[], agent: AgentView): AgentView[] {
  const index = agents.findIndex(({ id }) => id === agent.id);
  return index < 0 ? [...agents, agent] : agents.with(index, agent);
}
