/** What the end of a turn means for the prompt that began it. */
import type { AgentEvent } from '../../shared/events.ts';

export type TurnEnd = Extract<AgentEvent, { kind: 'turn_ended' }>;

/** A turn that leaves sub-agents running goes on in the turns that their results start. */
export function endsTheWork({ subagents, result }: TurnEnd): boolean {
  return subagents === 0 || result !== 'success';
}

export function describeFailedTurn({ result, error_class }: TurnEnd): string {
  if (result === 'interrupted') return 'The turn was interrupted.';
  if (result !== 'known_failure') return 'The turn stopped with no result.';
  return error_class === 'rate_limit'
    ? 'The agent hit a usage limit.'
    : `The turn failed (${error_class ?? 'unknown'}).`;
}
