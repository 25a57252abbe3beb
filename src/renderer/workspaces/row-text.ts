/** The line of a sidebar row that says why an agent needs the user, or else what it does or said. */
import type { AgentView } from '../../shared/agents.ts';
import { queueIsHeld } from '../../shared/attention.ts';
import type { Decision } from '../../shared/decisions.ts';
import { startOf } from '../../shared/glance.ts';
import { speltLine } from '../../shared/hidden-characters.ts';
import { describeHold } from '../../shared/hold.ts';
import { describeFailedTurn } from '../../shared/wording.ts';

export interface Latest {
  readonly kind: 'need' | 'tool' | 'message' | 'note';
  readonly text: string;
}

/** What the agents call their shell tools. The command says more than that name, and a row is narrow. */
const SHELL_TOOL = /^(?:bash|run_shell_command): /i;
/** More of a request than a row or its tooltip has room for. */
const LONGEST_REQUEST = 200;

export function latestOf(agent: AgentView): Latest | null {
  const { glance, state, hold, failure, cwd } = agent;
  const need = needOf(agent);
  if (need) return { kind: 'need', text: need };
  if (failure) return { kind: 'note', text: failure };
  if (!agent.is_agent) return null;
  if (hold?.state === 'call_waits') return { kind: 'note', text: speltLine(describeHold(hold)) };
  if (glance.doing) return { kind: 'tool', text: glance.doing.replace(SHELL_TOOL, '$ ').replaceAll(` ${cwd}/`, ' ') };
  if (state.turn.id !== null) return null;
  if (glance.last_message) return { kind: 'message', text: withoutMarkup(glance.last_message) };
  const { result } = state.last_turn;
  return result === 'success' || result === 'none' ? null : { kind: 'note', text: describeFailedTurn(state.last_turn) };
}

function needOf(agent: AgentView): string | null {
  const { exit_code, decisions, state, queue } = agent;
  if (exit_code !== null) return null;
  const decision = decisions.find(({ needs_user }) => needs_user);
  if (decision) return speltLine(requestIn(decision).slice(0, LONGEST_REQUEST));
  if (state.parked_submission) return 'A prompt waits in its input box';
  return queueIsHeld(agent) ? startOf(queue.needs_user ?? queue.paused) : null;
}

function requestIn({ kind, title, detail, format, questions: [question] }: Decision): string {
  if (format === 'command') return `Run ${detail.replace(/\n.*/s, ' …')}`;
  return question?.text ?? (kind === 'question' && detail ? detail.replace(/\n.*/s, '') : title);
}

function withoutMarkup(line: string): string {
  return line.replace(/^#+ /, '').replace(/\*\*(\S.*?)\*\*|`([^`]+)`/g, '$1$2');
}
