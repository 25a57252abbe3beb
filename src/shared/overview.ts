/** All agents in the order in which they need the user, and the user's replies to them. */
import { z } from 'zod';
import { AgentView } from './agents.ts';
import { needsUser, queueIsHeld, waitingDecisionOf } from './attention.ts';
import { Receipt } from './palette.ts';
import { describeFailedTurn, STOPPED_BECAUSE } from './wording.ts';

/** The most pressing first. */
export const Urgency = z.enum(['needs_you', 'failed', 'new_reply', 'usage_limit', 'working', 'idle', 'exited']);
export type Urgency = z.infer<typeof Urgency>;

export const OverviewEntry = AgentView.extend({
  urgency: Urgency.describe('`needs_you` is a decision, a parked prompt, or queued work that only you can help on'),
  reply: z.string().nullable().describe('The whole last message of its last turn'),
});
export type OverviewEntry = z.infer<typeof OverviewEntry>;

/** What the user has written to one agent and not yet got through. */
export const ReplyDraft = z.object({
  id: z.string().describe("The agent's id"),
  text: z.string(),
  receipt: Receipt.nullable().describe('What became of the last attempt to send this text'),
});
export type ReplyDraft = z.infer<typeof ReplyDraft>;

export function urgencyOf(agent: AgentView): Urgency {
  const { unseen_turn, exit_code, state, usage } = agent;
  if (needsUser(agent)) return 'needs_you';
  if (usage.limit && (exit_code === null || unseen_turn)) return 'usage_limit';
  if (unseen_turn) return unseen_turn.result === 'success' ? 'new_reply' : 'failed';
  if (exit_code !== null) return 'exited';
  if (state.turn.phase === 'active' || state.turn.phase === 'blocked') return 'working';
  return state.last_turn.result === 'known_failure' ? 'failed' : 'idle';
}

/** Lower is more pressing. */
export function rankOf(agent: AgentView): number {
  return Urgency.options.indexOf(urgencyOf(agent));
}

/** Equals keep the order of their panes. A plain shell is left out, unless something waits in it. */
export function inOrderOfNeed(agents: readonly AgentView[], rank = rankOf): AgentView[] {
  return agents.filter((agent) => agent.is_agent || needsUser(agent)).sort((a, b) => rank(a) - rank(b));
}

export function isInInbox(agent: AgentView): boolean {
  return agent.unseen_turn !== null || waitingDecisionOf(agent) !== undefined;
}

/** The agents that the inbox lists for a finished turn. One that also waits on a decision is listed for that. */
export function withUnseenTurns(agents: readonly AgentView[]): AgentView[] {
  return agents.filter((agent) => agent.unseen_turn && !waitingDecisionOf(agent));
}

/** What has gone wrong with it, in a sentence or two. A decision, or a usage limit that holds it up, is told apart. */
export function troubleOf(agent: AgentView): string | null {
  const { state, queue, failure, usage, exit_code } = agent;
  const parked = state.parked_submission;
  if (parked) return `A prompt was pasted and not sent, because ${STOPPED_BECAUSE[parked.reason]}.`;
  if (usage.limit && exit_code === null) return queue.needs_user;
  if (queueIsHeld(agent)) return queue.needs_user ?? `Its queue is paused. ${queue.paused}`;
  const hasFailed = state.turn.id === null && state.last_turn.result === 'known_failure';
  return failure ?? (hasFailed ? describeFailedTurn(state.last_turn) : null);
}
