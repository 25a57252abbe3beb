/** What is stored of each open pane: enough to start it again where it was. */
import { z } from 'zod';
import { AgentSpec } from '../../shared/agents.ts';
import type { Pane } from './pane.ts';

export const SavedPane = z.object({
  id: z.string(),
  spec: AgentSpec.required({ name: true, profile: true, cwd: true }),
  conversation: z.string().nullable(),
  /** A turn was running, and nothing has been seen to end it. */
  cut_short: z.boolean().optional(),
});
export type SavedPane = z.infer<typeof SavedPane>;

/** The pane as it is now. One with a conversation typed into its shell comes back as that agent. */
export function snapshot(pane: Pane, { spec }: SavedPane): SavedPane {
  const { id, name, profile, cwd, conversation } = pane.view();
  const typed = conversation && pane.typedCommand ? { profile, command: [...pane.typedCommand] } : {};
  return {
    id,
    spec: { ...spec, ...typed, name, cwd, ...pane.terminal.size },
    conversation,
    cut_short: pane.turnUnfinished,
  };
}
