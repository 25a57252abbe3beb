import type { AgentView } from '../../shared/agents.ts';
import { hasCard, queueIsHeld } from '../../shared/attention.ts';
import { openAgenda } from '../agenda/open.ts';
import { reveal } from '../layout/dock.ts';
import { foldCard } from '../pane/folding.ts';
import { isBeingSetUp } from '../worktrees/store.ts';
import { closePalette } from './pages.ts';

/** A card that waits for the user lies over its terminal: a request, a parked prompt or its worktree's set-up. */
export function showsCard(agent: AgentView): boolean {
  return hasCard(agent) || (queueIsHeld(agent) && isBeingSetUp(agent.id));
}

/** Closes the palette and goes to a pane: to its card if it has one, where a stray key cannot answer the dialog. */
export function leaveFor(agent: AgentView): void {
  closePalette();
  if (showsCard(agent)) reveal(agent.id, 'cards');
  else if (queueIsHeld(agent)) openAgenda(agent.id, 'Queue');
  else reveal(agent.id);
}

/** The same, for a request that only its terminal can answer. */
export function leaveForTerminal({ id }: AgentView): void {
  closePalette();
  foldCard(id);
  reveal(id);
}
