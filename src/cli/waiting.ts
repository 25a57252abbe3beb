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

type Concern = (agentId: string) => boolean | Promise<boolean>;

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
  // Whatever ends the notes ends the work too, which reports it.
  if (concerns && !options.json) noteDecisions(client, concerns, over.signal).catch(() => {});
  try {
    return await work(over.signal);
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

async function noteDecisions(client: Client, concerns: Concern, signal: AbortSignal): Promise<void> {
  const noted = new Set<string>();
  await lookUntil(
    client,
    signal,
    ({ kind }) => kind === 'decision_opened',
    async () => {
      const { decisions } = await client.call('decisions.list', {}, signal);
      for (const { id, agent, agent_id, title } of decisions) {
        if (!noted.has(id) && (await concerns(agent_id)))
          note({}, `${agent} waits for a decision: ${speltLine(title)} (${id})`);
        noted.add(id);
      }
      return null;
    },
  );
}
