/** An agent's state, as one word. */
import type { AgentView } from '../../shared/agents.ts';
import { queueIsHeld } from '../../shared/attention.ts';
import { isOnHold } from '../../shared/hold.ts';
import type { HookChannelState } from '../../shared/state.ts';

export type Status =
  | 'exited'
  | 'needs_you'
  | 'parked'
  | 'shell'
  | 'on_hold'
  | 'holding'
  | 'limited'
  | 'working'
  | 'waiting'
  | 'queue_paused'
  | 'new_reply'
  | 'unknown'
  | 'draft'
  | 'settling'
  | 'failed'
  | 'cut_short'
  | 'ready';

export function statusOf(agent: AgentView): Status {
  const { exit_code, decisions, is_agent, state } = agent;
  if (exit_code !== null) return 'exited';
  if (decisions.some(({ needs_user }) => needs_user)) return 'needs_you';
  if (state.parked_submission) return 'parked';
  if (agent.queue.needs_user && agent.queue.paused === null) return 'needs_you';
  if (!is_agent) return 'shell';
  if (agent.hold?.state === 'at_next_call' && state.turn.phase === 'active') return 'holding';
  if (isOnHold(agent.hold)) return 'on_hold';
  if (agent.usage.limit) return 'limited';
  if (state.turn.phase === 'active') return 'working';
  if (state.turn.phase === 'blocked') return 'waiting';
  if (queueIsHeld(agent)) return 'queue_paused';
  if (agent.unseen_turn) return agent.unseen_turn.result === 'success' ? 'new_reply' : 'failed';
  if (state.surface.editing_input === 'yes') return 'draft';
  // A screen that moves is no proof of work.
  if (!state.stability.stable) return 'settling';
  if (state.turn.phase === 'unknown') return 'unknown';
  if (state.last_turn.source === 'restart') return 'cut_short';
  return state.last_turn.result === 'known_failure' ? 'failed' : 'ready';
}

export const SILENT_HOOKS: Record<Exclude<HookChannelState, 'active'>, string> = {
  unavailable: 'The agent’s hooks have not reported yet.',
  stale: 'The agent ran a turn that its hooks did not report.',
  disabled_by_policy: 'Hooks are switched off in the agent’s settings.',
  screen_only: 'Interlock can only watch this agent’s screen.',
  untrusted_workspace: 'The agent runs no hooks until you trust this folder.',
  error: 'The agent’s hooks are failing.',
  stopped: 'The agent’s hooks have stopped reporting.',
};

const BYPASSED = 'The agent ran a tool that its hooks did not announce.';

/** Why a running agent has no fence, or null while it has one. */
export function missingFence({ is_agent, exit_code, state }: AgentView): string | null {
  const [hooks] = state.observation_channels;
  if (!is_agent || exit_code !== null || !hooks || state.diagnostics.fenced) return null;
  // Some agents run no hook before their first prompt. A turn that passes with none makes the channel stale.
  if (hooks.state === 'unavailable') return null;
  const cause = hooks.state === 'active' ? BYPASSED : (hooks.detail ?? SILENT_HOOKS[hooks.state]);
  return hooks.state === 'screen_only' ? cause : `${cause}\nWithout hooks, only the screen guards an automatic key.`;
}

/** A warning while the agent's version is outside the tested range, and otherwise null. */
export function untestedVersion({ label, version }: AgentView): string | null {
  if (version?.in_range !== false) return null;
  return `${label} ${version.found} is outside the tested range (${version.tested}), so its screens may be misread.`;
}
