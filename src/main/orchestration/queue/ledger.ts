/** What is stored of one agent's queue: its requests in their order, and whether it is paused. */
import { z } from 'zod';
import { Addressee } from '../../../shared/agents.ts';
import { newId } from '../../../shared/ids.ts';
import { MAX_PROMPT_BYTES } from '../../../shared/prompts.ts';
import { Refusal } from '../../../shared/refusal.ts';
import { FinalRequestState, type RequestChange, RequestView } from '../../../shared/requests.ts';
import { describeLimit, describeResumption, UsageLimit } from '../../../shared/usage.ts';
import { Caller, senderOf } from '../../rights/caller.ts';
import type { Collection } from '../../store/collection.ts';
import type { Store } from '../../store/store.ts';
import { fingerprintOf, madeBefore } from '../repeats.ts';

const MAX_QUEUE_DEPTH = 500;
/** Sixteen of the longest prompts. Every queue is held in memory, and is read whole at each start. */
const MAX_QUEUED_CHARACTERS = 16 * MAX_PROMPT_BYTES;
const KEPT_WHEN_FINISHED = 100;

export const Request = RequestView.omit({ request_id: true, sender: true }).extend({
  id: z.string(),
  agent_id: z.string(),
  caller: Caller,
  /** Requests go in this order. A move takes a number between its new neighbours', and so is one write. */
  rank: z.number(),
  /** The reminder or the mail notifier that it was made for. Each has one unfinished request at most. */
  owner: z.string().nullable(),
  /** It was the operator who paused it. */
  held: z.boolean().optional(),
  /** Without one, it is for whichever agent is in the pane. */
  addressee: Addressee.optional(),
  /** Of the request as it was first made, if it came with a `client_request_id`. */
  fingerprint: z.string().optional(),
  /** Its text was pasted and proven lost, and that has earned it its one further paste. */
  lost_once: z.boolean().optional(),
  /** It was no longer wanted while on its way, so its parked text does not go on by itself. */
  withdrawn: z.boolean().optional(),
});
export type Request = z.infer<typeof Request>;

/** A queue's pause, stored under its agent's id. Interlock pauses a queue when something has gone wrong. */
export const Pause = z.object({
  id: z.string(),
  by: z.enum(['operator', 'interlock']),
  reason: z.string(),
  /** The usage limit that it is for. */
  limit: UsageLimit.optional(),
  /** The date on which it ends by itself. */
  until: z.number().optional(),
  /** A turn has run since that date was set. */
  saw_turn: z.boolean().optional(),
  /** The conversation that the agent was in when that date was set. */
  conversation: z.string().nullish(),
});
export type Pause = z.infer<typeof Pause>;

/** Times are put in words only as they are shown, since what is tomorrow now will not be for long. */
export function describePause({ reason, limit, until }: Pause, date: number): string {
  if (until === undefined) return limit ? describeLimit(limit, date) : reason;
  return `${limit ? 'The agent hit a usage limit. ' : ''}${describeResumption(until, date)}`;
}

/** Where all the queues are kept. */
export interface QueueStore extends Pick<Store, 'transaction' | 'news'> {
  /** Grouped by agent. */
  readonly requests: Collection<Request>;
  readonly pauses: Collection<Pause>;
}

export type RequestToAdd = Pick<Request, 'kind' | 'prompt' | 'source' | 'caller'> &
  Partial<Pick<Request, 'owner' | 'addressee' | 'turn_id' | 'client_request_id'>>;

export function isFinished({ state }: Pick<Request, 'state'>): boolean {
  return (FinalRequestState.options as string[]).includes(state);
}

/** This runs for every open request at each change of its pane, so it drops the private fields without a parse. */
export function viewOf({
  id,
  caller,
  agent_id: _agent,
  rank: _rank,
  owner: _owner,
  held: _held,
  addressee: _addressee,
  fingerprint: _fingerprint,
  lost_once: _lostOnce,
  withdrawn: _withdrawn,
  ...shown
}: Request): RequestView {
  return { request_id: id, sender: senderOf(caller), ...shown };
}

export class Ledger {
  readonly #store: QueueStore;
  readonly #agentId: string;
  readonly #changed: (request: Request, before: Request | undefined) => void;
  #sorted = { revision: -1, requests: [] as Request[] };

  constructor(store: QueueStore, agentId: string, changed: (request: Request, before: Request | undefined) => void) {
    this.#store = store;
    this.#agentId = agentId;
    this.#changed = changed;
  }

  get all(): readonly Request[] {
    const { requests } = this.#store;
    if (this.#sorted.revision !== requests.revision) {
      const own = requests.inGroup(this.#agentId);
      this.#sorted = { revision: requests.revision, requests: own.sort((a, b) => a.rank - b.rank) };
    }
    return this.#sorted.requests;
  }

  get open(): Request[] {
    return this.all.filter((request) => !isFinished(request));
  }

  get waiting(): Request[] {
    return this.all.filter(({ state }) => state === 'accepted');
  }

  /** The last prompt that was sent, if it failed. */
  get failed(): Request | undefined {
    const last = this.all.findLast(
      ({ kind, state }) => kind === 'submit_prompt' && state !== 'accepted' && state !== 'canceled',
    );
    return last?.state === 'failed' ? last : undefined;
  }

  get(id: string): Request {
    const request = this.#store.requests.get(id);
    if (request?.agent_id !== this.#agentId) throw new Refusal('not_found', `There is no request "${id}".`);
    return request;
  }

  /** The request that this caller has already made under the same `client_request_id`. */
  repeated(request: RequestToAdd): Request | undefined {
    return madeBefore(this.all, { ...request, fingerprint: fingerprintIfRepeatable(request) }, 'request');
  }

  add(added: RequestToAdd): Request {
    const { owner = null, turn_id = null, client_request_id = null } = added;
    // Whoever has filled the queue must not keep a task from being canceled.
    const cancelsTask = added.kind === 'interrupt' && added.source === 'task';
    if (this.open.length >= MAX_QUEUE_DEPTH && !cancelsTask) {
      throw new Refusal('conflict', `The queue is full: it holds ${MAX_QUEUE_DEPTH} requests.`);
    }
    this.#requireRoomFor(added.prompt.length);
    return this.#put({
      ...added,
      id: newId('req'),
      agent_id: this.#agentId,
      rank: (this.all.at(-1)?.rank ?? 0) + 1,
      owner,
      state: 'accepted',
      paused: false,
      detail: null,
      submission_id: null,
      turn_id,
      client_request_id,
      fingerprint: fingerprintIfRepeatable(added),
      reply: null,
      created_at: new Date().toISOString(),
    });
  }

  update(id: string, change: Partial<Request>): Request {
    return this.#store.transaction(() => {
      const updated = this.#put({ ...this.get(id), ...change });
      // This one stays even if it is the oldest, since its sender has yet to read how it ended.
      const others = isFinished(updated) ? this.all.filter((request) => isFinished(request) && request.id !== id) : [];
      for (const old of others.slice(0, 1 - KEPT_WHEN_FINISHED)) this.#store.requests.delete(old.id);
      return updated;
    });
  }

  edit(id: string, { position, ...change }: RequestChange & Pick<Request, 'held'>): Request {
    const { state, rank, prompt } = this.get(id);
    if (state !== 'accepted')
      throw new Refusal('conflict', `Only a waiting request can be changed, and this one is ${state}.`);
    this.#requireRoomFor((change.prompt ?? prompt).length - prompt.length);
    return this.update(id, { ...change, rank: position === undefined ? rank : (this.#rankAt(position, id) ?? rank) });
  }

  get pause(): Pause | undefined {
    return this.#store.pauses.get(this.#agentId);
  }

  pauseForOperator(): void {
    this.#store.pauses.put({ id: this.#agentId, by: 'operator', reason: 'It was paused on request.' });
  }

  pauseUntil(until: number, about: Pick<Pause, 'limit' | 'conversation'>): void {
    this.#store.pauses.put({ id: this.#agentId, by: 'operator', reason: 'It waits for a set time.', until, ...about });
  }

  noteTurn(): void {
    const { pause } = this;
    if (pause?.until !== undefined && !pause.saw_turn) this.#store.pauses.put({ ...pause, saw_turn: true });
  }

  /** Something went wrong. A pause that is already there keeps its own reason. */
  pauseBecause(reason: string, limit?: UsageLimit): void {
    if (!this.pause) this.#store.pauses.put({ id: this.#agentId, by: 'interlock', reason, limit });
  }

  /** An agent may tell when its limit resets only after the turn's end has paused the queue. */
  learnReset(limit: UsageLimit): void {
    const { pause } = this;
    if (pause?.limit && limit.resets_at && limit.resets_at !== pause.limit.resets_at)
      this.#store.pauses.put({ ...pause, limit });
  }

  unpause(): void {
    if (this.pause) this.#store.pauses.delete(this.#agentId);
  }

  /** Deletes every request. The unfinished ones are announced as canceled, which there is no need to store first. */
  clear(detail: string): void {
    for (const request of this.all) {
      this.#store.requests.delete(request.id);
      if (!isFinished(request)) this.#changed({ ...request, state: 'canceled', detail }, request);
    }
    this.unpause();
  }

  /** Only growth is refused, so a queue that an earlier version filled beyond the limit can still be worked off. */
  #requireRoomFor(characters: number): void {
    const total = this.open.reduce((sum, { prompt }) => sum + prompt.length, characters);
    if (characters <= 0 || total <= MAX_QUEUED_CHARACTERS) return;
    const sizes = `its prompts would hold ${total} characters, and the limit is ${MAX_QUEUED_CHARACTERS}`;
    throw new Refusal('conflict', `The queue is full: ${sizes}.`);
  }

  #rankAt(position: number, moving: string): number | undefined {
    const others = this.waiting.filter(({ id }) => id !== moving);
    const next = others[position]?.rank;
    if (next === undefined) return others.length === 0 ? undefined : (this.all.at(-1)?.rank ?? 0) + 1;
    const previous = this.all.findLast(({ id, rank }) => id !== moving && rank < next)?.rank ?? next - 2;
    return (previous + next) / 2;
  }

  #put(request: Request): Request {
    const before = this.#store.requests.get(request.id);
    this.#store.requests.put(request);
    this.#changed(request, before);
    return request;
  }
}

function fingerprintIfRepeatable({ kind, prompt, client_request_id }: RequestToAdd): string | undefined {
  return client_request_id ? fingerprintOf([kind, prompt]) : undefined;
}
