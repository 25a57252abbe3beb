/** The ways in which the user sees a finished turn. Its pane being on screen is none of them. */
import { type DOMAttributes, useEffect } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import { useAgents } from '../app/agents.ts';
import { tell } from '../app/bridge.ts';
import { useArmed } from '../controls/armed.ts';
import { useWantedFocus } from '../layout/dock.ts';
import { usePresence } from './presence.ts';

/** Alone, each is the start of a shortcut that may lead elsewhere. */
const MODIFIERS = new Set(['Control', 'Shift', 'Alt', 'Meta']);

export function markSeen(agent: string): void {
  const turn = useAgents.getState().agents.find(({ id }) => id === agent)?.unseen_turn;
  if (turn) tell('agents.seen', { agent, turn_id: turn.id });
}

/** The user goes to its pane. A window that puts the keyboard back as it opens has shown them nothing. */
export function seeOnReveal(): void {
  useWantedFocus.subscribe((wanted) => wanted && usePresence.getState() === 'acting' && markSeen(wanted.agent));
}

/** The user types, clicks or scrolls in its pane. These are the pane's handlers. */
export function seeOnInput({ id, unseen_turn }: AgentView): DOMAttributes<HTMLElement> {
  if (!unseen_turn) return {};
  const see = (): void => markSeen(id);
  return { onKeyDownCapture: ({ key }) => MODIFIERS.has(key) || see(), onPointerDownCapture: see, onWheelCapture: see };
}

/** The user has its reply before them for a moment, and is not just passing through a list. */
export function useSeenOnceRead({ id, unseen_turn }: AgentView, isDrawn: boolean): void {
  const isPresent = usePresence((presence) => presence !== 'away');
  const turn = isDrawn && isPresent ? unseen_turn?.id : undefined;
  const hasStayed = useArmed(turn ?? '');
  useEffect(() => {
    if (turn && hasStayed) tell('agents.seen', { agent: id, turn_id: turn });
  }, [id, turn, hasStayed]);
}
