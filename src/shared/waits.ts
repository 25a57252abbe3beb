/** Waiting for an agent, or for the turn of one prompt. */
import { z } from 'zod';

export const AgentCondition = z
  .enum(['ready', 'decision', 'attention', 'exit'])
  .describe('`ready` also needs its queue to have nothing to send; `attention` is `ready` or `decision`');
export type AgentCondition = z.infer<typeof AgentCondition>;

export const TurnOutcome = z.object({
  state: z.enum(['completed', 'failed', 'unconfirmed', 'parked', 'discarded', 'taken_over']),
  turn_id: z.string().nullable().describe('The turn that took the prompt up'),
  detail: z.string().nullable().describe('Why it did not complete'),
  reply: z.string().nullable().describe("The agent's last message of that turn, where it gave one"),
});
export type TurnOutcome = z.infer<typeof TurnOutcome>;
