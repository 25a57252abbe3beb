/** A pane's latest news in one line: why its agent needs the user, or else what it does or said. Every list shows this. */

import type { AgentView } from './agents.ts';
import { queueIsHeld, waitingDecisionOf } from './attention.ts';
import type { Decision } from './decisions.ts';
import { gistOf } from './gist.ts';
import { startOf } from './glance.ts';
import { speltLine } from './hidden-characters.ts';
import { describeHold, isOnHold } from './hold.ts';
import { withoutHost } from './host-names.ts';
import { describeReset, describeResumption, NO_RESET_KNOWN } from './usage.ts';
import { describeFailedTurn } from './wording.ts';

export interface Latest {
  readonly kind: 'need' | 'tool' | 'message' | 'note';
  readonly text: string;
}

/** What the agents call their shell tools. The command says more than that name, and a row is narrow. */
const SHELL_TOOL = /^(?:bash|run_shell_command): /i;

export function latestOf(agent: AgentView, now: number): Latest | null {
  const { glance, state, hold, failure, usage, cwd } = agent;
  const need = needOf(agent, now);
  if (need) return { kind: 'need', text: need };
  if (failure) return { kind: 'note', text: failure };
  if (!agent.is_agent) return null;
  if (hold?.state === 'call_waits') return { kind: 'note', text: speltLine(describeHold(hold)) };
  // The line stands beside the agent's state, which says "Usage limit" unless it says "On hold".
  const wait = isOnHold(hold) ? describeLimitOf(agent, now) : describeWait(agent, now);
  if (wait && usage.limit) return { kind: queueIsHeld(agent) ? 'need' : 'note', text: wait };
  if (glance.doing)
    return { kind: 'tool', text: glance.doing.replace(SHELL_TOOL, '$ ').replaceAll(` ${withoutHost(cwd)}/`, ' ') };
  if (state.turn.id !== null) return null;
  if (glance.last_message) return { kind: 'message', text: withoutMarkup(glance.last_message) };
  if (wait) return { kind: 'note', text: wait };
  const { result } = state.last_turn;
  return result === 'success' || result === 'none' ? null : { kind: 'note', text: describeFailedTurn(state.last_turn) };
}

/** A usage limit, or a time that was set for its queue, holds this agent up. */
export function waitsForTime({ usage, queue, exit_code }: AgentView): boolean {
  return exit_code === null && (usage.limit !== null || queue.resumes_at !== null);
}

/** Until when that is, as a sentence. */
export function describeWait(agent: AgentView, now: number): string | null {
  const { usage, queue } = agent;
  if (!waitsForTime(agent)) return null;
  if (queue.resumes_at) return describeResumption(queue.resumes_at, now);
  return (usage.limit && describeReset(usage.limit, now)) ?? NO_RESET_KNOWN;
}

/** For a place where nothing else says that it is at a usage limit. Null if it is not. */
export function describeLimitOf(agent: AgentView, now: number): string | null {
  const wait = agent.usage.limit && describeWait(agent, now);
  return wait && `Usage limit. ${wait}`;
}

/** A menu that an agent opens at its limit may say no more than "What do you want to do?", so the limit comes first. */
export function gistWithLimit(agent: AgentView, decision: Decision, now: number): string {
  const limit = decision.kind === 'other' ? describeLimitOf(agent, now) : null;
  return limit ? `${limit} ${gistOf(decision)}` : gistOf(decision);
}

function needOf(agent: AgentView, now: number): string | null {
  const { exit_code, state, queue, usage } = agent;
  if (exit_code !== null) return null;
  const decision = waitingDecisionOf(agent);
  if (decision?.format === 'command') return speltLine(`Run ${gistOf(decision).replace(/\n.*/s, ' …')}`);
  if (decision) return speltLine(gistWithLimit(agent, decision, now));
  if (state.parked_submission) return 'A prompt waits in its input box';
  return queueIsHeld(agent) ? startOf(queue.needs_user ?? (usage.limit ? null : queue.paused)) : null;
}

function withoutMarkup(line: string): string {
  return line.replace(/^#+ /, '').replace(/\*\*(\S.*?)\*\*|`([^`]+)`/g, '$1$2');
}
