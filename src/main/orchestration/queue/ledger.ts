/** One agent's requests as they are stored: their order, and the changes that a caller may make to them. */
import { z } from 'zod';
import { Addressee } from '../../../shared/agents.ts';
import { newId } from '../../../shared/ids.ts';
import { Refusal } from '../../../shared/refusal.ts';
import { FinalRequestState, type RequestChange, RequestView } from '../../../shared/requests.ts';
import { Caller, fingerprintOf, identityOf, senderOf } from '../../rights/caller.ts';
import type { Collection } from '../../store/collection.ts';

const MAX_QUEUE_DEPTH = 500;
const KEPT_WHEN_FINISHED = 100;

export const Request = RequestView.omit({ request_id: true, sender: true }).extend({
  id: z.string(),
  agent_id: z.string(),
  caller: Caller,
  /** Requests go in this order. A move takes a number between its new neighbours', and so is one write. */
  rank: z.number(),
  /** What it was made for, such as a reminder or a task. An owner has one waiting request at most. */
  owner: z.string().nullable(),
  /** It was the operator who paused it. */
  held: z.boolean().optional(),
  /** Without one, it is for whichever agent is in the pane. */
  addressee: Addressee.optional(),
  /** Of the request as it was first made, if it came with a `client_request_id`. */
  fingerprint: z.string().optional(),
  /** Its text was pasted and proven lost, and that has earned it its one further paste. */
  lost_once: z.boolean().optional(),
});
export type Request = z.infer<typeof Request>;

export type Draft = Pick<Request, 'kind' | 'prompt' | 'source' | 'caller'> &
  Partial<Pick<Request, 'owner' | 'addressee' | 'turn_id' | 'client_request_id'>>;

export function isFinished({ state }: Pick<Request, 'state'>): boolean {
  return (FinalRequestState.options as string[]).includes(state);
}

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
  ...shown
}: Request): RequestView {
  return { request_id: id, sender: senderOf(caller), ...shown };
}

export class Ledger {
  readonly #stored: Collection<Request>;
  readonly #agentId: string;
  readonly #changed: (request: Request, before: Request | undefined) => void;
  #requests: Request[];

  constructor(
    stored: Collection<Request>,
    agentId: string,
    changed: (request: Request, before: Request | undefined) => void,
  ) {
    this.#stored = stored;
    this.#agentId = agentId;
    this.#changed = changed;
    this.#requests = inOrder(stored.all().filter(({ agent_id }) => agent_id === agentId));
  }

  get all(): readonly Request[] {
    return this.#requests;
  }

  get open(): Request[] {
    return this.#requests.filter((request) => !isFinished(request));
  }

  get waiting(): Request[] {
    return this.#requests.filter(({ state }) => state === 'accepted');
  }

  get(id: string): Request {
    const request = this.#requests.find((candidate) => candidate.id === id);
    if (!request) throw new Refusal('not_found', `There is no request "${id}".`);
    return request;
  }

  /** The request that this caller has already made under the draft's `client_request_id`. */
  repeated({ kind, prompt, caller, client_request_id: key }: Draft): Request | undefined {
    const isSame = (old: Request): boolean =>
      old.client_request_id === key && identityOf(old.caller) === identityOf(caller);
    const request = key ? this.#requests.find(isSame) : undefined;
    if (!request || request.fingerprint === fingerprintOf([kind, prompt])) return request;
    throw new Refusal(
      'conflict',
      `The client_request_id "${key}" belongs to ${request.id}, which is a different request.`,
    );
  }

  add({ owner = null, turn_id = null, client_request_id = null, ...draft }: Draft): Request {
    const owned = owner === null ? undefined : this.waiting.find((request) => request.owner === owner);
    if (owned) return owned;
    if (this.open.length >= MAX_QUEUE_DEPTH) {
      throw new Refusal('conflict', `The queue is full: it holds ${MAX_QUEUE_DEPTH} requests.`);
    }
    return this.#put({
      ...draft,
      id: newId('req'),
      agent_id: this.#agentId,
      rank: (this.#requests.at(-1)?.rank ?? 0) + 1,
      owner,
      state: 'accepted',
      paused: false,
      detail: null,
      submission_id: null,
      turn_id,
      client_request_id,
      fingerprint: client_request_id === null ? undefined : fingerprintOf([draft.kind, draft.prompt]),
      reply: null,
      created_at: new Date().toISOString(),
    });
  }

  update(id: string, change: Partial<Request>): Request {
    const updated = this.#put({ ...this.get(id), ...change });
    if (!isFinished(updated)) return updated;
    // This one stays even if it is the oldest, since its sender has yet to read how it ended.
    const others = this.#requests.filter((request) => isFinished(request) && request.id !== id);
    for (const old of others.slice(0, 1 - KEPT_WHEN_FINISHED)) this.#delete(old.id);
    return updated;
  }

  edit(id: string, { position, ...change }: RequestChange & Pick<Request, 'held'>): Request {
    const { state, rank } = this.get(id);
    if (state !== 'accepted')
      throw new Refusal('conflict', `Only a waiting request can be changed, and this one is ${state}.`);
    return this.update(id, { ...change, rank: position === undefined ? rank : (this.#rankAt(position, id) ?? rank) });
  }

  clear(): void {
    for (const { id } of this.#requests) this.#delete(id);
  }

  #rankAt(position: number, moving: string): number | undefined {
    const others = this.waiting.filter(({ id }) => id !== moving);
    const next = others[position]?.rank;
    if (next === undefined) return others.length === 0 ? undefined : (this.#requests.at(-1)?.rank ?? 0) + 1;
    const previous = this.#requests.findLast(({ id, rank }) => id !== moving && rank < next)?.rank ?? next - 2;
    return (previous + next) / 2;
  }

  #put(request: Request): Request {
    const before = this.#stored.get(request.id);
    this.#stored.put(request);
    this.#requests = inOrder([...this.#requests.filter(({ id }) => id !== request.id), request]);
    this.#changed(request, before);
    return request;
  }

  #delete(id: string): void {
    this.#stored.delete(id);
    this.#requests = this.#requests.filter((request) => request.id !== id);
  }
}

function inOrder(requests: Request[]): Request[] {
  return requests.toSorted((a, b) => a.rank - b.rank);
}
