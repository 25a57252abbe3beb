/** Waits that end on news from a pane. Readiness comes with the clock, so the event log alone could not end them. */
import { once } from 'node:events';
import type { AgentView } from '../../shared/agents.ts';
import type { AgentEvent, RecordedEvent } from '../../shared/events.ts';
import { isOver, type RunView } from '../../shared/recipes.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { AgentCondition, TurnOutcome } from '../../shared/waits.ts';
import { describeSubmission } from '../../shared/wording.ts';
import type { Pane } from '../agents/pane.ts';
import { describeFailure } from './queue/delivery.ts';
import type { Services } from './services.ts';

type Sources = Pick<Services, 'agents' | 'events'>;
type EventOf<Kind> = Extract<AgentEvent, { kind: Kind }>;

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

export function turnOf(sources: Sources, submissionId: string, left: AbortSignal): Promise<TurnOutcome> {
  const { agents, events } = sources;
  const own = events.since(0).find((event) => 'submission_id' in event && event.submission_id === submissionId);
  if (!own) throw new Refusal('not_found', `There is no recent submission "${submissionId}".`);
  const pane = agents.get(own.agent_id);
  const turn = new PromptTurn(submissionId);
  let heard: RecordedEvent | undefined;
  return watch(sources, pane, left, () => {
    for (heard of events.since(heard?.id ?? 0)) if (heard.agent_id === pane.id) turn.hear(heard);
    return turn.outcome(pane);
  });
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

/** Tells the turn that answers one submission from those before and after it. */
class PromptTurn {
  readonly #submissionId: string;
  #submission: EventOf<'submission_changed'> | null = null;
  #turnIsOpen = false;
  /** It was sent into a running turn. The agent may take it up in that one or in a later one, and does not say which. */
  #joined = false;
  #end: EventOf<'turn_ended'> | null = null;
  /** A turn has ended after its own, and the pane's last message is that one's. */
  #superseded = false;
  #gone = false;

  constructor(submissionId: string) {
    this.#submissionId = submissionId;
  }

  hear(event: AgentEvent): void {
    if (event.kind === 'submission_changed' && event.submission_id === this.#submissionId) {
      if (event.state === 'unconfirmed') [this.#joined, this.#end] = [this.#turnIsOpen, null];
      this.#submission = event;
    } else if (event.kind === 'turn_started') {
      this.#turnIsOpen = true;
    } else if (event.kind === 'turn_ended') {
      this.#turnIsOpen = false;
      if (this.#ended) this.#superseded = true;
      else if (this.#submission) this.#end = event;
    } else if (event.kind === 'agent_exited' || event.kind === 'agent_left' || event.kind === 'agent_closed') {
      this.#turnIsOpen = false;
      this.#gone = this.#submission !== null;
    }
  }

  outcome(pane: Pane): TurnOutcome | null {
    const state = this.#submission?.state ?? 'unconfirmed';
    const { turn, stability, surface, subagents } = pane.state();
    const resting = turn.phase === 'ready' && stability.stable && surface.pending_input === 'no' && subagents === 0;
    if (!this.#ended && this.#gone) return { state: 'failed', detail: 'The agent exited.', reply: null };
    const goesOn = state === 'unconfirmed' || (state === 'confirmed' && !this.#ended);
    if (goesOn && !resting) return null;
    if (this.#end && this.#end.result !== 'success' && (state === 'confirmed' || state === 'unconfirmed'))
      return { state: 'failed', detail: describeFailure(this.#end), reply: null };
    if (state !== 'confirmed') return { state, detail: describeSubmission(state, pane.name), reply: null };
    // A command may start no turn.
    return { state: 'completed', detail: null, reply: this.#end && !this.#superseded ? pane.lastMessage() : null };
  }

  /** A turn that leaves sub-agents running goes on in the turns that their results start. */
  get #ended(): boolean {
    const end = this.#end;
    const confirmed = this.#submission?.state === 'confirmed';
    return confirmed && !this.#joined && end !== null && (end.subagents === 0 || end.result !== 'success');
  }
}
