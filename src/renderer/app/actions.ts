/** What a feature supplies for its commands, from the `commands.ts` in its own folder. */
import type { LucideIcon } from 'lucide-react';
import type { AgentView } from '../../shared/agents.ts';
import type { CommandId } from '../../shared/commands.ts';

export interface Action {
  icon: LucideIcon;
  /** What it would do now, or nothing while it does not apply. */
  action(context: { agents: AgentView[]; active: AgentView | undefined }): (() => void) | undefined;
}

export type Actions = Partial<Record<CommandId, Action>>;

export function onPane(icon: LucideIcon, run: (active: AgentView) => void): Action {
  return { icon, action: ({ active }) => active && (() => run(active)) };
}
