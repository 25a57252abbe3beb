/** A hold: the operator stops an agent at its next tool call, until it is released. */
import { z } from 'zod';

export const HoldView = z.object({
  state: z
    .enum(['at_next_call', 'call_waits', 'timed_out', 'not_in_force'])
    .describe(
      '`timed_out`: a call waited as long as the agent allows, and was refused. The hold stays on. ' +
        '`not_in_force`: the hold was asked for, but nothing shows that it would stop a call',
    ),
  calls: z.array(z.string()).describe('Each call that waits, or else that timed out, in a few words, oldest first'),
  detail: z.string().nullable().describe('Why the hold is not in force'),
});
export type HoldView = z.infer<typeof HoldView>;

export const HOLD_TIMED_OUT = 'A tool call waited as long as the agent allows, and did not run. The hold is still on.';

/** Whether the agent can be relied on to start no tool call. */
export function isOnHold(hold: HoldView | null): boolean {
  return hold ? hold.state !== 'not_in_force' : false;
}

/** Whether "hold all" is meant for this pane. Its agent may still refuse, and say why. */
export function canBeHeld({ is_agent, exit_code }: { is_agent: boolean; exit_code: number | null }): boolean {
  return is_agent && exit_code === null;
}

/** The state of a hold, as a sentence. It holds the agent's own text. */
export function describeHold({ state, calls, detail }: HoldView): string {
  return {
    at_next_call: 'It stops at its next tool call.',
    call_waits: `Waiting: ${calls.join('; ')}`,
    timed_out: `Waited too long, and did not run: ${calls.join('; ')}`,
    not_in_force: `It may still run tools. ${detail}`,
  }[state];
}
