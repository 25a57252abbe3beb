/** Which panes show their inspector. */
import { create } from 'zustand';
import { reveal } from '../layout/dock.ts';

export const useInspectors = create<Record<string, boolean>>(() => ({}));

export function useInspecting(agent: string): boolean {
  return useInspectors((open) => open[agent] ?? false);
}

/** The keyboard goes into the inspector, and back to the terminal when it closes. */
export function toggleInspector(agent: string): void {
  const open = !useInspectors.getState()[agent];
  useInspectors.setState({ [agent]: open });
  reveal(agent, open ? 'inspector' : 'terminal');
}
