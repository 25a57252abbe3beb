/** Calls that stay open until there is news that ends them. */
import type { AgentView } from '../../shared/agents.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { AgentCondition, TurnOutcome } from '../../shared/waits.ts';
import { describeFailedTurn, describeSubmission } from '../../shared/wording.ts';
import { type Fate, textOf } from '../agents/fates.ts';
import type { Pane } from '../agents/pane.ts';
import type { Registry } from '../agents/registry.ts';
import type { EventLog } from '../store/event-log.ts';
import type { Topic } from '../store/news.ts';

const isReady = ({ state, queue }: AgentView): boolean =>
  state.submit_ready && (queue.paused !== null || queue.entries.every(({ paused }) => paused));
const isAsking = ({ decisions }: AgentView): boolean => decisions.some(({ needs_user }) => needs_user);

const CONDITIONS: Record<AgentCondition, (view: AgentView) => boolean> = {
  ready: isReady,
  decision: isAsking,
  attention: (view) => isReady(view) || isAsking(view),
  exit: ({ exit_code }) => exit_code !== null,
};

export function agentWhen(agents: Registry, pane: Pane, until: AgentCondition, left: AbortSignal): Promise<AgentView> {
  return waitFor(newsOf(pane, agents), left, () => {
    const view = pane.view();
    const closed = agents.find(pane.id) !== pane;
    if (CONDITIONS[until](view) || (closed && until === 'exit')) return view;
    if (closed || view.exit_code !== null) throw new Refusal('unavailable', `${view.name} has exited.`);
    if (!view.is_agent && until !== 'exit')
      throw new Refusal('conflict', `${view.name} is a plain shell, which has no turns or decisions to wait for.`);
    return null;
  });
}

export async function turnOf(
  agents: Registry,
  events: EventLog,
  submissionId: string,
  left: AbortSignal,
): Promise<TurnOutcome> {
  const pane = agents.list().find((candidate) => candidate.fateOf(submissionId));
  if (!pane) throw new Refusal('not_found', `There is no recent submission "${submissionId}".`);
  const {
    state,
    turnId: turn_id,
    work,
    agentHasGone,
  } = await waitFor([...newsOf(pane, agents), events.where(({ agent_id }) => agent_id === pane.id)], left, () => {
    const fate = pane.fateOf(submissionId);
    if (!fate) throw new Refusal('not_found', `The submission "${submissionId}" is no longer recent.`);
    if (agents.find(pane.id) !== pane) return { ...fate, agentHasGone: true };
    return isSettled(fate, pane) ? fate : null;
  });
  const failed = (detail: string): TurnOutcome => ({ state: 'failed', turn_id, detail, reply: null });
  if (work?.end && work.end.result !== 'success') return failed(describeFailedTurn(work.end));
  if (!work && agentHasGone) return failed('The agent exited.');
  if (state !== 'confirmed') return { state, turn_id, detail: describeSubmission(state, pane.name), reply: null };
  return { state: 'completed', turn_id, detail: null, reply: await textOf(work?.reply ?? null) };
}

/** An unconfirmed submission may yet be confirmed, until its agent is at rest. */
function isSettled({ state, work, agentHasGone }: Fate, pane: Pane): boolean {
  if (work || agentHasGone) return true;
  if (state !== 'unconfirmed') return state !== 'confirmed';
  const { turn, stability, surface, subagents } = pane.state();
  return turn.phase === 'ready' && stability.stable && surface.pending_input === 'no' && subagents === 0;
}

function newsOf(pane: Pane, { changed, closed }: Registry): Pick<Topic<Pane>, 'on'>[] {
  return [changed, closed].map((topic) => topic.where(({ id }) => id === pane.id));
}

/** Looks now and after each piece of news, until `look` gives something or throws. When `left` comes, it looks a last time. */
export function waitFor<Found>(
  topics: readonly Pick<Topic<unknown>, 'on'>[],
  left: AbortSignal,
  look: () => Found | null,
): Promise<Found> {
  const { promise, resolve, reject } = Promise.withResolvers<Found>();
  const over = new AbortController();
  const check = (): void => {
    try {
      const found = look();
      if (found) resolve(found);
      else if (left.aborted) reject(new Refusal('unavailable', 'The caller stopped waiting.'));
      else return;
    } catch (error) {
      reject(error);
    }
    over.abort();
  };
  for (const topic of topics) topic.on(check, over.signal);
  left.addEventListener('abort', check, { signal: over.signal });
  check();
  return promise;
}
