/** Which panes show their agenda, and at which tab. It takes the inspector's place. */
import { create } from 'zustand';
import { toggleInspector, useInspectors } from '../inspector/open.ts';
import { reveal } from '../layout/dock.ts';

export type Tab = 'Queue' | 'Reminders' | 'Mail';

const useOpen = create<Record<string, Tab | undefined>>(() => ({}));

/** Nothing while it is closed, or behind the inspector. */
export function useAgendaTab(agent: string): Tab | undefined {
  const covered = useInspectors((open) => open[agent]);
  return useOpen((open) => (covered ? undefined : open[agent]));
}

export function showTab(agent: string, tab: Tab): void {
  useOpen.setState({ [agent]: tab });
}

export function openAgenda(agent: string, tab: Tab): void {
  if (useInspectors.getState()[agent]) toggleInspector(agent);
  showTab(agent, tab);
  reveal(agent, 'agenda');
}

export function closeAgenda(agent: string): void {
  useOpen.setState({ [agent]: undefined });
  reveal(agent);
}
