/** One agent's durable queue: one prompt per turn, in order, and a pause whenever carrying on might do harm. */
import { z } from 'zod';
import type { AgentEvent } from '../../../shared/events.ts';
import { Refusal } from '../../../shared/refusal.ts';
import type { QueueView, RequestChange } from '../../../shared/requests.ts';
import { type Caller, mayChange, refuseIfHeld } from '../../admission/caller.ts';
import type { Pane } from '../../agents/pane.ts';
import { type Collection, unattended } from '../../store/collection.ts';
import { Delivery, describeFailure, type Progress, type Recipient } from './delivery.ts';
import { type Draft, isFinished, Ledger, type Request, viewOf } from './ledger.ts';

const PREVIEW_LENGTH = 300;
/** A refusal that the verdict did not foresee changes nothing that we watch, so it is tried again by the clock. */
const RETRY_MS = 1000;
const BY_REQUEST = 'It was paused on request.';

export const Pause = z.object({ id: z.string(), reason: z.string() });
export type Pause = z.infer<typeof Pause>;

export type QueuedAgent = Recipient & Pick<Pane, 'id' | 'check' | 'interrupt' | 'showQueue'>;

export interface QueueOptions {
  readonly agent: QueuedAgent;
  readonly requests: Collection<Request>;
  readonly pauses: Collection<Pause>;
  /** A request is in a new state. */
  moved(request: Request): void;
}

export class Queue {
  readonly #agent: QueuedAgent;
  readonly #pauses: Collection<Pause>;
  readonly #ledger: Ledger;
  #delivery: Delivery | null = null;
  #interrupting = false;
  /** The rank of the request that interrupted this turn. */
  #interruptedAt: number | null = null;
  #retry: NodeJS.Timeout | undefined;
  /** Why the last step could not be saved. It is tried again by the clock. */
  #unsaved: string | null = null;
  #recovered = false;
  #due = false;
  #stopped = false;

  constructor({ agent, requests, pauses, moved }: QueueOptions) {
    this.#agent = agent;
    this.#pauses = pauses;
    this.#ledger = new Ledger(requests, agent.id, (request, before) => {
      if (request.state !== before?.state) moved(request);
      this.wake();
    });
    unattended(() => this.#recover());
    this.wake();
  }

  get requests(): readonly Request[] {
    return this.#ledger.all;
  }

  get depth(): number {
    return this.#ledger.open.filter(({ state }) => state !== 'running').length;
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
    if (draft.kind === 'submit_prompt') this.#agent.check(draft.prompt, draft.caller);
    return this.#ledger.add(draft);
  }

  edit(id: string, change: RequestChange, caller: Caller): Request {
    const request = this.#own(id, caller);
    refuseIfHeld(request, caller);
    if (change.position !== undefined && !this.#isAllOf(caller)) {
      throw new Refusal('forbidden', "Only the operator may reorder a queue that holds somebody else's requests.");
    }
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
    else if (this.#delivery?.request.id === id) this.#delivery.resumption = 'never';
  }

  /** Lifts a pause, and lets a parked request go on. A pane releases nothing that the user held, or that another sent. */
  carryOn(caller: Caller, parkedId?: string): void {
    const { role } = caller;
    const delivery = this.#delivery;
    if (role === 'operator' && delivery && delivery.request.id === parkedId) delivery.resumption = 'once';
    if (role === 'operator' || (this.#paused !== BY_REQUEST && this.#isAllOf(caller))) this.setPaused(false);
  }

  /** The only way that an uncertain or failed request is sent again. */
  retry(id: string): Request {
    const { state } = this.#ledger.get(id);
    if (state !== 'uncertain' && state !== 'failed')
      throw new Refusal('conflict', `A request that is ${state} cannot be sent again.`);
    const retried = this.#ledger.update(id, { state: 'accepted', detail: null, submission_id: null });
    this.setPaused(false);
    return retried;
  }

  setPaused(paused: boolean): void {
    if (paused) this.#pauses.put({ id: this.#agent.id, reason: BY_REQUEST });
    else if (this.#paused) this.#pauses.delete(this.#agent.id);
    this.wake();
  }

  hear(event: AgentEvent): void {
    this.#delivery?.hear(event);
    if (event.kind === 'submission_changed' && event.state === 'confirmed') {
      const late = this.#ledger.open.find(
        ({ state, submission_id }) => state === 'uncertain' && submission_id === event.submission_id,
      );
      if (late)
        unattended(() => this.#ledger.update(late.id, { state: 'completed', detail: 'It was confirmed late.' }));
    }
    if (event.kind === 'turn_started') this.#interruptedAt = null;
    const wentWrong =
      event.kind === 'turn_ended' && (event.result === 'interrupted' || event.result === 'known_failure');
    if (wentWrong && this.#holdsBack()) unattended(() => this.#pause(describeFailure(event)));
    this.wake();
  }

  /** Looks again, once whatever is happening now has happened: news comes from inside the pane's lock. */
  wake(): void {
    if (this.#due) return;
    this.#due = true;
    queueMicrotask(() => {
      this.#due = false;
      if (this.#stopped) return;
      if (!this.#unsaved || !this.#retry) this.#unsaved = unattended(() => this.#advance());
      if (this.#unsaved) this.#retryLater();
      this.#agent.showQueue(this.view());
    });
  }

  view(): QueueView {
    const entries = this.#ledger.open.map((request) =>
      viewOf({ ...request, prompt: request.prompt.slice(0, PREVIEW_LENGTH) }),
    );
    const waiting_for = this.#next ? (this.#unsaved ?? this.#obstacle()) : null;
    return { depth: this.depth, paused: this.#paused, waiting_for, entries };
  }

  /** Stops where it is. What is stored stays for the next start. */
  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#retry);
  }

  /** The pane was closed for good. */
  abandon(): void {
    this.stop();
    for (const { id } of this.#ledger.open)
      this.#ledger.update(id, { state: 'canceled', detail: 'Its pane was closed.' });
    this.#ledger.clear();
    this.#pauses.delete(this.#agent.id);
  }

  get #paused(): string | null {
    return this.#pauses.get(this.#agent.id)?.reason ?? null;
  }

  get #next(): Request | undefined {
    return this.#ledger.waiting.find(({ kind, paused }) => kind === 'submit_prompt' && !paused);
  }

  /** Settles what the last run left in mid-air. */
  #recover(): void {
    for (const { id, kind, state } of this.#ledger.open) {
      if (kind === 'interrupt') this.#ledger.update(id, { state: 'canceled', detail: 'Interlock stopped first.' });
      else if (state === 'running') this.#settle(id, { state: 'failed', detail: 'Interlock stopped during its turn.' });
      else if (state === 'submitting' || state === 'parked') {
        this.#settle(id, { state: 'uncertain', detail: 'Interlock stopped while this was being sent.' });
      }
    }
    this.#recovered = true;
  }

  #advance(): void {
    if (!this.#recovered) this.#recover();
    this.#interruptIfAsked();
    if (this.#delivery) this.#follow(this.#delivery);
    if (this.#paused !== BY_REQUEST && this.#paused && this.#ledger.open.length === 0) this.setPaused(false);
    const next = this.#next;
    if (!next || this.#retry || this.#obstacle()) return;
    // Recorded before any byte is written, so that after a crash it counts as uncertain and not as unsent.
    const request = this.#ledger.update(next.id, { state: 'submitting' });
    this.#delivery = new Delivery(request, this.#agent, () => this.wake());
    this.#delivery.send();
  }

  #obstacle(): string | null {
    if (this.#paused) return this.#paused;
    const { subagents, turn, parked_submission } = this.#agent.state();
    const { reasons } = this.#agent.verdict('ready_only');
    if (turn.phase === 'blocked') return 'The agent is waiting for your decision.';
    if (this.#delivery || this.#interrupting) return 'The request before it has not finished.';
    if (parked_submission) return 'A parked prompt is in the way. Resume or discard it.';
    return reasons[0]?.explanation ?? (subagents > 0 ? "The agent's sub-agents are still working." : null);
  }

  #follow(delivery: Delivery): void {
    const { id } = delivery.request;
    const progress = { detail: null, ...delivery.advance() };
    const { state, detail } = this.#ledger.get(id);
    if (progress.state !== state || progress.detail !== detail) this.#settle(id, progress);
    if (progress.state === 'accepted') this.#retryLater();
    if (progress.state === 'accepted' || progress.state === 'uncertain' || isFinished(progress)) this.#delivery = null;
  }

  /** The pause is stored first: after a crash between the two writes, nothing must go on unasked. */
  #settle(id: string, progress: Progress): void {
    const affected = progress.state === 'failed' && this.#holdsBack();
    if (progress.state === 'uncertain' || affected) this.#pause(progress.detail ?? '');
    this.#ledger.update(id, progress);
  }

  /** An interrupt goes ahead of every prompt, since those wait for the very turn that it is meant to end. */
  #interruptIfAsked(): void {
    const request = this.#ledger.waiting.find(({ kind, paused }) => kind === 'interrupt' && !paused);
    if (!request || this.#interrupting || this.#retry) return;
    const { phase } = this.#agent.state().turn;
    if (phase === 'ready') this.#ledger.update(request.id, { state: 'completed', detail: 'No turn was running.' });
    if (phase !== 'active') return;

    this.#ledger.update(request.id, { state: 'submitting' });
    this.#interrupting = true;
    this.#interruptedAt = request.rank;
    void this.#agent
      .interrupt(request.caller)
      .then(
        () => 'completed' as const,
        () => 'accepted' as const,
      )
      .then((state) => {
        this.#interrupting = false;
        if (this.#stopped) return;
        if (state === 'accepted') this.#retryLater();
        unattended(() => this.#ledger.update(request.id, { state }));
      });
  }

  #retryLater(): void {
    this.#retry ??= setTimeout(() => {
      this.#retry = undefined;
      this.wake();
    }, RETRY_MS);
  }

  /** Whether a turn that went wrong has anything to hold back. What was queued after an interrupt expects it. */
  #holdsBack(): boolean {
    const asked = this.#interruptedAt ?? Infinity;
    return this.#ledger.waiting.some(({ kind, rank }) => kind === 'submit_prompt' && rank < asked);
  }

  #pause(reason: string): void {
    if (!this.#paused) this.#pauses.put({ id: this.#agent.id, reason });
  }

  #isAllOf(caller: Caller): boolean {
    return this.#ledger.open.every((request) => request.state === 'running' || mayChange(caller, request.caller));
  }

  #own(id: string, caller: Caller): Request {
    const request = this.#ledger.get(id);
    if (mayChange(caller, request.caller)) return request;
    throw new Refusal('forbidden', 'That request was made by somebody else.');
  }
}
