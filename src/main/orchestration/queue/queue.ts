/** One agent's durable queue: what it shows, and who may add to it or change it. Its dispatcher does the sending. */
import type { AgentEvent } from '../../../shared/events.ts';
import { Refusal } from '../../../shared/refusal.ts';
import type { QueueView, RequestChange, RequestView } from '../../../shared/requests.ts';
import type { Pane } from '../../agents/pane.ts';
import type { Caller } from '../../rights/caller.ts';
import { mayResumeQueue, requireNotHeld, requireOwner, requireRightToReorder } from '../../rights/rules.ts';
import { type Clocks, Dispatcher, type QueueAgent, type Wait } from './dispatcher.ts';
import { Ledger, type QueueStore, type Request, type RequestToAdd, viewOf } from './ledger.ts';
import { TimedResume } from './timed-resume.ts';

const PREVIEW_LENGTH = 300;

type Agent = QueueAgent & Pick<Pane, 'id' | 'check' | 'forgettablePrompt' | 'showQueue'>;

export class Queue {
  readonly #agent: Agent;
  readonly #store: QueueStore;
  readonly #ledger: Ledger;
  readonly #dispatcher: Dispatcher;
  readonly #timedResume: TimedResume;

  /** `moved` is called when a request is in a new state. */
  constructor(agent: Agent, store: QueueStore, clocks: Clocks, moved: (request: Request) => void) {
    this.#agent = agent;
    this.#store = store;
    this.#ledger = new Ledger(store, agent.id, (request, before) => {
      if (request.state !== before?.state) moved(request);
      this.wake();
    });
    this.#dispatcher = new Dispatcher(agent, this.#ledger, store, clocks, () => agent.showQueue(this.view()));
    this.#timedResume = new TimedResume(agent, this.#ledger, store, clocks.calendar, () => this.#goOn());
    this.#timedResume.start();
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
  add(request: RequestToAdd): Request {
    const repeated = this.#ledger.repeated(request);
    if (repeated) return repeated;
    if (request.kind === 'submit_prompt') this.#agent.check(request.prompt, request.caller);
    this.#dispatcher.liftNeedlessPause();
    const turn_id = request.kind === 'interrupt' ? this.#agent.state().turn.id : null;
    return this.#ledger.add({ ...request, turn_id, addressee: request.addressee ?? this.#agent.addressee });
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
    if (mayResumeQueue(caller, this.#unsent, this.#ledger.pause?.by === 'operator')) this.#goOn();
  }

  /** The only way that an uncertain or failed request is sent again. */
  retry(id: string): Request {
    const { state, kind, prompt } = this.#ledger.get(id);
    if (state !== 'uncertain' && state !== 'failed')
      throw new Refusal('conflict', `A request that is ${state} cannot be sent again.`);
    if (kind === 'submit_prompt' && prompt === '')
      throw new Refusal('conflict', 'Its prompt was erased with the history, so it cannot be sent again.');
    return this.#store.transaction(() => {
      this.#goOn();
      return this.#ledger.update(id, {
        state: 'accepted',
        detail: null,
        submission_id: null,
        turn_id: null,
        lost_once: false,
        withdrawn: false,
      });
    });
  }

  /** Resuming also gives what waits to the agent that is in the pane now, if the queue had stopped for that reason. */
  setPaused(paused: boolean): void {
    if (paused) {
      this.#timedResume.cancel();
      this.#ledger.pauseForOperator();
      this.wake();
      return;
    }
    this.#store.transaction(() => {
      const readdressed = this.#dispatcher.misaddressed ? this.#ledger.waiting : [];
      for (const { id } of readdressed) this.#ledger.update(id, { addressee: this.#agent.addressee });
      this.#goOn();
    });
  }

  /** Pauses the queue until this date, or else until the agent's usage limit has reset. */
  resumeAt(date: number | undefined, caller: Caller): void {
    this.#timedResume.set(date, caller);
    this.wake();
  }

  cancelTimedResume(): void {
    this.#timedResume.cancel();
    this.wake();
  }

  hear(event: AgentEvent): void {
    if (event.kind === 'turn_started') this.#timedResume.hearStart();
    if (event.kind === 'turn_ended') this.#timedResume.hearEnd(event);
    this.#dispatcher.hear(event);
  }

  /** No prompt is sent until this is called again with null. */
  waitFor(wait: Wait | null): void {
    this.#dispatcher.wait = wait;
    this.wake();
  }

  wake(): void {
    this.#dispatcher.wake();
  }

  view(): QueueView {
    const preview = (request: Request): RequestView =>
      viewOf({ ...request, prompt: request.prompt.slice(0, PREVIEW_LENGTH) });
    const entries = this.#ledger.open.map(preview);
    const failed = this.#ledger.failed ? preview(this.#ledger.failed) : null;
    const until = this.#ledger.pause?.until;
    const { misaddressed, paused, waitingFor: waiting_for, needsUser: needs_user } = this.#dispatcher;
    return {
      depth: this.depth,
      paused: misaddressed ?? paused,
      resumes_at: until === undefined ? null : new Date(until).toISOString(),
      waiting_for,
      needs_user,
      entries,
      failed,
    };
  }

  handOver(): void {
    this.#dispatcher.handOver();
  }

  /** Stops where it is. What is stored stays for the next start. */
  stop(): void {
    this.#timedResume.stop();
    this.#dispatcher.stop();
  }

  /** The pane was closed for good. */
  abandon(): void {
    this.stop();
    this.#store.transaction(() => this.#ledger.clear('Its pane was closed.'));
  }

  #goOn(): void {
    this.#ledger.unpause();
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
