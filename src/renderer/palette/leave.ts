import type { AgentView } from '../../shared/agents.ts';
import { hasCard, queueIsHeld } from '../../shared/attention.ts';
import { openAgenda } from '../agenda/open.ts';
import { reveal } from '../layout/dock.ts';
import { foldCard } from '../pane/folding.ts';
import { closePalette } from './pages.ts';

/** Closes the palette and goes to a pane: to its card if it has one, where a stray key cannot answer the dialog. */
export function leaveFor(agent: AgentView): void {
  closePalette();
  if (hasCard(agent)) reveal(agent.id, 'cards');
  else if (queueIsHeld(agent)) openAgenda(agent.id, 'Queue');
  else reveal(agent.id);
}

/** The same, for a request that only its terminal can answer. */
export function leaveForTerminal({ id }: AgentView): void {
  closePalette();
  foldCard(id);
  reveal(id);
}
