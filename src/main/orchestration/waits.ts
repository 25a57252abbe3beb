/** Waits that end on news from a pane. Readiness comes with the clock, so the event log alone could not end them. */
import { once } from 'node:events';
import type { AgentView } from '../../shared/agents.ts';
import type { RecordedEvent } from '../../shared/events.ts';
import { isOver, type RunView } from '../../shared/recipes.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { AgentCondition, TurnOutcome } from '../../shared/waits.ts';
import { describeFailedTurn, describeSubmission } from '../../shared/wording.ts';
import type { Fate } from '../agents/history.ts';
import type { Pane } from '../agents/pane.ts';
import type { Services } from './services.ts';

type Sources = Pick<Services, 'agents' | 'events'>;

const CALLER_LEFT = 'The caller stopped waiting.';

const isReady = ({ state, queue }: AgentView): boolean =>
  state.submit_ready && (queue.paused !== null || queue.entries.every(({ paused }) => paused));
const isAsking = ({ decisions }: AgentView): boolean => decisions.some(({ needs_user }) => needs_user);

const CONDITIONS: Record<AgentCondition, (view: AgentView) => boolean> = {
  ready: isReady,
  decision: isAsking,
  attention: (view) => isReady(view) || isAsking(view),
  exit: ({ exit_code }) => exit_code !== null,
};

export function agentWhen(sources: Sources, pane: Pane, until: AgentCondition, left: AbortSignal): Promise<AgentView> {
  return watch(sources, pane, left, () => {
    const view = pane.view();
    const closed = sources.agents.find(pane.id) !== pane;
    if (CONDITIONS[until](view) || (closed && until === 'exit')) return view;
    if (closed || view.exit_code !== null) throw new Refusal('unavailable', `${view.name} has exited.`);
    if (!view.is_agent && until !== 'exit')
      throw new Refusal('conflict', `${view.name} is a plain shell, which has no turns or decisions to wait for.`);
    return null;
  });
}

export async function turnOf(sources: Sources, submissionId: string, left: AbortSignal): Promise<TurnOutcome> {
  const pane = sources.agents.list().find((candidate) => candidate.fateOf(submissionId));
  if (!pane) throw new Refusal('not_found', `There is no recent submission "${submissionId}".`);
  const {
    state,
    turnId: turn_id,
    work,
    agentHasGone,
  } = await watch(sources, pane, left, () => {
    const fate = pane.fateOf(submissionId);
    if (!fate) throw new Refusal('not_found', `The submission "${submissionId}" is no longer recent.`);
    if (sources.agents.find(pane.id) !== pane) return { ...fate, agentHasGone: true };
    return isSettled(fate, pane) ? fate : null;
  });
  const failed = (detail: string): TurnOutcome => ({ state: 'failed', turn_id, detail, reply: null });
  if (work?.end && work.end.result !== 'success') return failed(describeFailedTurn(work.end));
  if (!work && agentHasGone) return failed('The agent exited.');
  if (state !== 'confirmed') return { state, turn_id, detail: describeSubmission(state, pane.name), reply: null };
  return { state: 'completed', turn_id, detail: null, reply: (await work?.reply()) ?? null };
}

/** An unconfirmed submission may yet be confirmed, until its agent is at rest. */
function isSettled({ state, work, agentHasGone }: Fate, pane: Pane): boolean {
  if (work || agentHasGone) return true;
  if (state !== 'unconfirmed') return state !== 'confirmed';
  const { turn, stability, surface, subagents } = pane.state();
  return turn.phase === 'ready' && stability.stable && surface.pending_input === 'no' && subagents === 0;
}

export async function endOfRun(recipes: Services['recipes'], id: string, left: AbortSignal): Promise<RunView> {
  while (!isOver(recipes.get(id))) {
    await once(recipes, 'changed', { signal: left }).catch(() => {
      throw new Refusal('unavailable', CALLER_LEFT);
    });
  }
  return recipes.get(id);
}

/** Looks now and after any news of the pane, until `look` gives something or throws, or the caller has left. */
function watch<Found>(
  { agents, events }: Sources,
  pane: Pane,
  left: AbortSignal,
  look: () => Found | null,
): Promise<Found> {
  const { promise, resolve, reject } = Promise.withResolvers<Found>();
  const check = (): void => {
    try {
      if (left.aborted) throw new Refusal('unavailable', CALLER_LEFT);
      const found = look();
      if (found) resolve(found);
    } catch (error) {
      reject(error);
    }
  };
  const onPane = ({ id }: { id: string }): void => void (id === pane.id && check());
  // An event is recorded from inside the pane's lock, where its state may be half changed.
  const onEvent = ({ agent_id }: RecordedEvent): void => void (agent_id === pane.id && queueMicrotask(check));
  agents.on('changed', onPane).on('closed', onPane);
  events.on('event', onEvent);
  left.addEventListener('abort', check);
  check();
  return promise.finally(() => {
    agents.off('changed', onPane).off('closed', onPane);
    events.off('event', onEvent);
    left.removeEventListener('abort', check);
  });
}
