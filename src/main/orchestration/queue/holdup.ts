/** What keeps work in a pane from going on, where only the user can help. Each cause names its way out. Pure. */
import type { AgentState } from '../../../shared/state.ts';
import type { Request } from './ledger.ts';

/** A menu that the user is reading, or an agent that is starting, gets this long before it counts. */
const PATIENCE_MS = 5000;
/** An agent draws nothing for its first seconds, and on a busy machine for many. */
const BLANK_PATIENCE_MS = 90_000;
/** A sub-agent whose end was never reported looks just like one that is at work. */
const SUBAGENT_PATIENCE_MS = 15 * 60_000;

export interface Holdup {
  readonly cause: 'exited' | 'refused' | 'blank' | 'menu' | 'draft' | 'turn_not_ended' | 'subagents' | 'not_ready';
  readonly reason: string;
  /** How long it must last before it needs the user. */
  readonly afterMs: number;
}

export interface Evidence {
  readonly state: AgentState;
  /** It has exited, perhaps to the shell that it was typed into. */
  readonly agentIsGone: boolean;
  readonly isBlank: boolean;
  /** A card already asks for the user. */
  readonly hasCard: boolean;
  /** Why the next prompt is not being sent. Null if none waits. */
  readonly waitingFor: string | null;
  /** A request that keeps being refused, with the last refusal as its detail. */
  readonly refused: Pick<Request, 'kind' | 'detail'> | null;
}

export function holdupOf({ state, agentIsGone, isBlank, hasCard, waitingFor, refused }: Evidence): Holdup | null {
  const { turn, surface, stability, subagents, diagnostics } = state;
  const waits = waitingFor !== null || refused !== null;
  if (hasCard || (!waits && turn.id === null)) return null;
  if (agentIsGone)
    return {
      cause: 'exited',
      reason: 'The agent has exited. Start it again, or cancel what waits for it.',
      afterMs: 0,
    };

  const after = (cause: Holdup['cause'], reason: string): Holdup => ({ cause, reason, afterMs: PATIENCE_MS });
  if (refused?.kind === 'interrupt')
    return after('refused', `The interrupt cannot go in. ${refused.detail} Stop the agent in its terminal.`);
  if (refused) return after('refused', `The prompt cannot go in. ${refused.detail} Look at the pane.`);
  if (diagnostics.activity === 'working' || !stability.stable) return null;
  if (isBlank)
    return {
      cause: 'blank',
      reason: 'The agent has drawn nothing. Look at its pane, or start it again.',
      afterMs: BLANK_PATIENCE_MS,
    };
  if (diagnostics.activity !== 'idle')
    return after('menu', 'The agent shows a menu or a question. Answer or close it in the terminal.');
  if (!waits) return null;
  if (surface.editing_input === 'yes') return after('draft', 'A draft is in the input box. Send or clear it.');
  if (diagnostics.hook_conflict_reasons.includes('hook_active_screen_idle')) {
    return after(
      'turn_not_ended',
      'The agent looks idle, but has not reported the end of its turn. Interrupt the turn to go on.',
    );
  }
  if (subagents > 0) {
    const reason = "The agent's sub-agents have been out for 15 minutes. If they have ended, interrupt it to go on.";
    return { cause: 'subagents', reason, afterMs: SUBAGENT_PATIENCE_MS };
  }
  const restsBetweenTurns = state.submit_ready || turn.phase !== 'ready';
  return restsBetweenTurns ? null : after('not_ready', `${waitingFor} Look at the pane.`);
}
