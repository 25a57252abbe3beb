/** One agent's durable queue: what it shows, and who may add to it or change it. Its dispatcher does the sending. */
import type { Clock } from '../../../shared/clock.ts';
import type { AgentEvent } from '../../../shared/events.ts';
import { Refusal } from '../../../shared/refusal.ts';
import type { QueueView, RequestChange, RequestView } from '../../../shared/requests.ts';
import type { Pane } from '../../agents/pane.ts';
import type { Caller } from '../../rights/caller.ts';
import { mayResumeQueue, requireNotHeld, requireOwner, requireRightToReorder } from '../../rights/rules.ts';
import type { Collection } from '../../store/collection.ts';
import { Dispatcher, type QueueAgent } from './dispatcher.ts';
import { type Draft, Ledger, type Request, viewOf } from './ledger.ts';
import { Pause, type StoredPause } from './pause.ts';

const PREVIEW_LENGTH = 300;

interface QueueOptions {
  readonly agent: QueueAgent & Pick<Pane, 'id' | 'check' | 'showQueue'>;
  readonly clock: Clock;
  readonly requests: Collection<Request>;
  readonly pauses: Collection<StoredPause>;
  /** A request is in a new state. */
  moved(request: Request): void;
}

export class Queue {
  readonly #agent: QueueOptions['agent'];
  readonly #pause: Pause;
  readonly #ledger: Ledger;
  readonly #dispatcher: Dispatcher;

  constructor({ agent, clock, requests, pauses, moved }: QueueOptions) {
    this.#agent = agent;
    this.#pause = new Pause(pauses, agent.id);
    this.#ledger = new Ledger(requests, agent.id, (request, before) => {
      if (request.state !== before?.state) moved(request);
      this.wake();
    });
    const looked = (): void => agent.showQueue(this.view());
    this.#dispatcher = new Dispatcher({ agent, clock, ledger: this.#ledger, pause: this.#pause, looked });
    this.#dispatcher.start();
  }

  get requests(): readonly Request[] {
    return this.#ledger.all;
  }

  get depth(): number {
    return this.#unsent.length;
  }

  get(id: string): Request {
    return this.#ledger.get(id);
  }

  /** The unfinished request that was made for this owner. */
  openFor(owner: string): Request | undefined {
    return this.#ledger.open.find((request) => request.owner === owner);
  }

  /** Once this returns, the request is on disk. */
  add(draft: Draft): Request {
    const repeated = this.#ledger.repeated(draft);
    if (repeated) return repeated;
    if (draft.kind === 'submit_prompt') this.#agent.check(draft.prompt, draft.caller);
    const turn_id = draft.kind === 'interrupt' ? this.#agent.state().turn.id : null;
    return this.#ledger.add({ ...draft, turn_id, addressee: draft.addressee ?? this.#agent.addressee });
  }

  edit(id: string, change: RequestChange, caller: Caller): Request {
    const request = this.#own(id, caller);
    requireNotHeld(caller, request);
    if (change.position !== undefined) requireRightToReorder(caller, this.#unsent);
    if (change.prompt !== undefined) this.#agent.check(change.prompt, request.caller);
    const held = caller.role === 'operator' && (change.paused ?? request.held);
    return this.#ledger.edit(id, { ...change, held });
  }

  cancel(id: string, caller: Caller): Request {
    const { state } = this.#own(id, caller);
    if (state === 'accepted' || state === 'uncertain')
      return this.#ledger.update(id, { state: 'canceled', detail: null });
    const hint = state === 'parked' ? ' Discard its text instead.' : '';
    throw new Refusal('conflict', `A request that is ${state} cannot be canceled.${hint}`);
  }

  /** Its owner no longer wants it sent. Text that is already pasted is left to the user. */
  withdraw(id: string): void {
    const { state } = this.#ledger.get(id);
    if (state === 'accepted' || state === 'uncertain') this.#ledger.update(id, { state: 'canceled', detail: null });
    else this.#dispatcher.setResumption(id, 'never');
  }

  /** Lifts a pause, and lets a parked request go on. A pane releases nothing that the user held, or that another sent. */
  carryOn(caller: Caller, parkedId?: string): void {
    if (caller.role === 'operator' && parkedId) this.#dispatcher.setResumption(parkedId, 'once');
    if (mayResumeQueue(caller, this.#unsent, this.#pause.isRequested)) this.#goOn();
  }

  /** The only way that an uncertain or failed request is sent again. */
  retry(id: string): Request {
    const { state } = this.#ledger.get(id);
    if (state !== 'uncertain' && state !== 'failed')
      throw new Refusal('conflict', `A request that is ${state} cannot be sent again.`);
    const retried = this.#ledger.update(id, {
      state: 'accepted',
      detail: null,
      submission_id: null,
      turn_id: null,
      lost_once: false,
    });
    this.#goOn();
    return retried;
  }

  /** Resuming also gives what waits to the agent that is in the pane now, if the queue had stopped for that reason. */
  setPaused(paused: boolean): void {
    if (paused) {
      this.#pause.request();
      this.wake();
      return;
    }
    if (this.#dispatcher.misaddressed) {
      for (const { id } of this.#ledger.waiting) this.#ledger.update(id, { addressee: this.#agent.addressee });
    }
    this.#goOn();
  }

  hear(event: AgentEvent): void {
    this.#dispatcher.hear(event);
  }

  wake(): void {
    this.#dispatcher.wake();
  }

  view(): QueueView {
    const preview = (request: Request): RequestView =>
      viewOf({ ...request, prompt: request.prompt.slice(0, PREVIEW_LENGTH) });
    const entries = this.#ledger.open.map(preview);
    const last = this.requests.findLast(
      ({ kind, state }) => kind === 'submit_prompt' && state !== 'accepted' && state !== 'canceled',
    );
    const failed = last?.state === 'failed' ? preview(last) : null;
    const { misaddressed, waitingFor: waiting_for, needsUser: needs_user } = this.#dispatcher;
    return { depth: this.depth, paused: misaddressed ?? this.#pause.reason, waiting_for, needs_user, entries, failed };
  }

  /** Stops where it is. What is stored stays for the next start. */
  stop(): void {
    this.#dispatcher.stop();
  }

  /** The pane was closed for good. */
  abandon(): void {
    this.stop();
    for (const { id } of this.#ledger.open)
      this.#ledger.update(id, { state: 'canceled', detail: 'Its pane was closed.' });
    this.#ledger.clear();
    this.#pause.lift();
  }

  #goOn(): void {
    this.#pause.lift();
    this.wake();
  }

  /** The requests that the agent has not been given yet. */
  get #unsent(): Request[] {
    return this.#ledger.open.filter(({ state }) => state !== 'running');
  }

  #own(id: string, caller: Caller): Request {
    const request = this.#ledger.get(id);
    requireOwner(caller, request, 'request');
    return request;
  }
}
