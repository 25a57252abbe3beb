/** Holding and releasing agents, from a button or a command. */
import { CirclePlay, OctagonPause } from 'lucide-react';
import type { AgentView } from '../../shared/agents.ts';
import { canBeHeld } from '../../shared/hold.ts';
import type { Action, Actions } from '../app/actions.ts';
import { request } from '../app/bridge.ts';
import { announce, complain } from '../app/toast.tsx';

export const HOLD_ACTIONS = {
  hold: onActive(true),
  release: onActive(false),
  hold_all: onAll(true),
  release_all: onAll(false),
} satisfies Actions;

export function setHold({ id }: AgentView, held: boolean): void {
  request('agents.hold', { agent: id, held }).catch(complain);
}

function onActive(held: boolean): Action {
  return {
    icon: held ? OctagonPause : CirclePlay,
    action: ({ active }) => (active && appliesTo(active, held) ? () => setHold(active, held) : undefined),
  };
}

function onAll(held: boolean): Action {
  return {
    icon: held ? OctagonPause : CirclePlay,
    action: ({ agents }) => {
      const chosen = agents.filter((agent) => appliesTo(agent, held));
      return chosen.length > 0 ? () => void setHolds(chosen, held) : undefined;
    },
  };
}

function appliesTo(agent: AgentView, held: boolean): boolean {
  return held ? canBeHeld(agent) : agent.hold !== null;
}

/** Most of the panes may be out of view, so this says how it went, and names each agent that can still run tools. */
async function setHolds(agents: AgentView[], held: boolean): Promise<void> {
  const outcomes = await Promise.all(
    agents.map(({ id, title }) =>
      request('agents.hold', { agent: id, held }).then(
        (reply) => (reply.held === held ? [] : [`${title} is not held yet. ${reply.hold?.detail}`]),
        (error: Error) => [`${title} was not ${held ? 'held' : 'released'}. ${error.message}`],
      ),
    ),
  );
  const faults = outcomes.flat();
  if (faults.length > 0) complain(new Error(faults.join(' ')));
  else announce(held ? 'Every agent stops at its next tool call.' : 'Every agent is released.');
}
