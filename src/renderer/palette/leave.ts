import type { AgentView } from '../../shared/agents.ts';
import { reveal } from '../layout/dock.ts';
import { needsUser } from '../pane/status.ts';
import { closePalette } from './pages.ts';

/** Closes the palette and goes to a pane: to its card if it has one, where a stray key cannot answer the dialog. */
export function leaveFor(agent: AgentView): void {
  closePalette();
  reveal(agent.id, needsUser(agent) ? 'cards' : 'terminal');
}
