/** Where the one key leads. */
import type { AgentView } from '../../shared/agents.ts';
import { needsUser } from '../../shared/attention.ts';

/** The panes that wait for the user come first, then those with an unseen turn or unread news, and then round again. */
export function nextInLine(
  agents: AgentView[],
  unread: ReadonlySet<string>,
  active: string | undefined,
): AgentView | undefined {
  const line = [
    ...new Set([...agents.filter(needsUser), ...agents.filter(({ id, unseen_turn }) => unseen_turn || unread.has(id))]),
  ];
  return line[(line.findIndex(({ id }) => id === active) + 1) % line.length];
}
