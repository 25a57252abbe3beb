/** Keeps the terminals that were shown lately, so that going back to one finds its scroll position and selection. */
import type { AgentView } from '../../shared/agents.ts';
import { useAgents } from '../app/agents.ts';
import { TerminalView } from './terminal-view.ts';

/** Each holds its scrollback. An older one is rebuilt from the main process's screen. */
const MOST_HIDDEN = 12;

/** One run of a pane's program. A restarted pane keeps its id, and has a new terminal. */
type Run = Pick<AgentView, 'id' | 'pid'>;

/** By run, the least recently shown first. */
const views = new Map<string, TerminalView>();

useAgents.subscribe(({ agents }) => {
  const running = new Set(agents.map(keyOf));
  for (const key of views.keys()) if (!running.has(key)) drop(key);
});

export function viewToShow(run: Run): TerminalView {
  const key = keyOf(run);
  const view = views.get(key) ?? new TerminalView(run.id);
  views.delete(key);
  const hidden = [...views].filter(([, { shown }]) => !shown);
  for (const [oldest] of hidden.slice(0, -MOST_HIDDEN)) drop(oldest);
  views.set(key, view);
  return view;
}

export function existingView(run: Run): TerminalView | undefined {
  return views.get(keyOf(run));
}

function drop(key: string): void {
  views.get(key)?.dispose();
  views.delete(key);
}

function keyOf({ id, pid }: Run): string {
  return `${id} ${pid}`;
}
