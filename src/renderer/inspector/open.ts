/** Which panes show their inspector. */
import { create } from 'zustand';
import { reveal } from '../layout/dock.ts';

const useOpen = create<Record<string, boolean>>(() => ({}));

export function useInspecting(agent: string): boolean {
  return useOpen((open) => open[agent] ?? false);
}

/** The keyboard goes into the inspector, and back to the terminal when it closes. */
export function toggleInspector(agent: string): void {
  const open = !useOpen.getState()[agent];
  useOpen.setState({ [agent]: open });
  reveal(agent, open ? 'inspector' : 'terminal');
}
