/** What every wait has in common: a time limit, and word of the decisions that hold it up. */

import type { FollowedEvent } from '../shared/events.ts';
import { speltLine } from '../shared/hidden-characters.ts';
import type { Client } from './client.ts';
import { Failure } from './failure.ts';
import { note, type OutputOptions } from './output.ts';

export interface WaitOptions extends OutputOptions {
  /** In seconds. */
  readonly timeout?: number;
}

type Concern = (agentId: string, signal: AbortSignal) => boolean | Promise<boolean>;

export interface Wait {
  /** Ends the sentence "Timed out waiting for ...". */
  readonly what: string;
  /** What a script needs to find the work again after a time-out. */
  readonly details?: object;
  /** Whether a decision of this agent's holds the wait up. */
  readonly concerns?: Concern;
}

/** Longer than the stability window, for which an agent is not ready after a turn. */
const SETTLE_MS = 2000;
/** How long a wait that has timed out may still take to say why, should the core not answer. */
const LAST_LOOK_MS = 3000;

/** Lets a script's next prompt find the agent ready. An agent that has more to do, or has gone, is no failure. */
export async function letSettle(client: Client, agentId: string): Promise<void> {
  const signal = AbortSignal.timeout(SETTLE_MS);
  await client.call('agents.wait', { agent: agentId, until: 'attention' }, signal).catch(() => {});
}

/** Runs `work` with a signal that ends whatever it leaves open. */
export async function waiting<Result>(
  client: Client,
  options: WaitOptions,
  { what, details, concerns }: Wait,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const over = new AbortController();
  const giveUp = (): void => over.abort(new Failure('timeout', `Timed out waiting for ${what}.`, details));
  const timer = options.timeout === undefined ? undefined : setTimeout(giveUp, options.timeout * 1000);
  const noteDecisions = concerns && !options.json ? decisionNotes(client, concerns) : null;
  if (noteDecisions) {
    const isNew = ({ kind }: FollowedEvent): boolean => kind === 'decision_opened';
    // Whatever ends the notes ends the work too, which reports it.
    lookUntil(client, over.signal, isNew, () => noteDecisions(over.signal)).catch(() => {});
  }
  try {
    return await work(over.signal);
  } catch (error) {
    // The time can be up before the first look is answered, and the user is still told what held the wait up.
    if (over.signal.aborted) await noteDecisions?.(AbortSignal.timeout(LAST_LOOK_MS)).catch(() => {});
    throw error;
  } finally {
    clearTimeout(timer);
    over.abort();
  }
}

/** Looks at once, and again after each event that matters, until `look` gives something. */
export async function lookUntil<Found>(
  client: Client,
  signal: AbortSignal,
  matters: (event: FollowedEvent) => boolean,
  look: () => Promise<Found | null>,
): Promise<Found> {
  const events = await client.subscribe(undefined, signal);
  let found = await look();
  while (found === null) {
    const { value: event } = await events.next();
    if (event.kind === 'events_missed' || matters(event)) found = await look();
  }
  return found;
}

/** Gives a look at the open decisions, which tells the user of each one once. */
function decisionNotes(client: Client, concerns: Concern): (signal: AbortSignal) => Promise<null> {
  const seen = new Set<string>();
  return async (signal) => {
    const { decisions } = await client.call('decisions.list', {}, signal);
    for (const { id, agent, agent_id, title } of decisions) {
      if (seen.has(id)) continue;
      const holdsUp = await concerns(agent_id, signal);
      // The last look can overlap the one before it.
      if (holdsUp && !seen.has(id)) note({}, `${agent} waits for a decision: ${speltLine(title)} (${id})`);
      seen.add(id);
    }
    return null;
  };
}
