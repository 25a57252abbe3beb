/** Sends what waits in one agent's queue: one prompt per turn, in order, pausing whenever carrying on might do harm. */
import { isDeepStrictEqual } from 'node:util';
import { hasCard } from '../../../shared/attention.ts';
import { Alarm, type Clock } from '../../../shared/clock.ts';
import type { AgentEvent } from '../../../shared/events.ts';
import type { UsageLimit } from '../../../shared/usage.ts';
import { describeFailedTurn } from '../../../shared/wording.ts';
import type { Pane } from '../../agents/pane.ts';
import { builtIn } from '../../providers/registry.ts';
import { unattended } from '../../store/collection.ts';
import { Delivery, type Progress, type Recipient } from './delivery.ts';
import { type Holdup, holdupOf } from './holdup.ts';
import { describePause, isFinished, type Ledger, type QueueStore, type Request } from './ledger.ts';

/** A refusal that the verdict did not predict brings no news afterwards, so the request is tried again on a timer. */
const RETRY_MS = 1000;

export type QueueAgent = Recipient & Pick<Pane, 'view' | 'addressee' | 'isBlank' | 'isAdopted' | 'interrupt'>;

/** `clock` never goes back, and `calendar` is the date. */
export interface Clocks {
  readonly clock: Clock;
  readonly calendar: Clock;
}

/** Something outside a pane that its prompts must wait for, such as its worktree's set-up. */
export interface Wait {
  readonly reason: string;
  readonly needsUser: boolean;
}

export class Dispatcher {
  readonly #agent: QueueAgent;
  readonly #clock: Clock;
  readonly #calendar: Clock;
  readonly #ledger: Ledger;
  readonly #store: QueueStore;
  readonly #looked: () => void;
  /** Set from outside. Call `wake` after changing it. */
  wait: Wait | null = null;
  #delivery: Delivery | null = null;
  #interrupting = false;
  /** The rank of the request that interrupted this turn. */
  #interruptedAt: number | null = null;
  readonly #alarm: Alarm;
  /** Nothing is tried again before this. */
  #retryAt = -Infinity;
  /** What only the user can mend, and from when on it needs the user. */
  #holdup: (Holdup & { readonly countsAt: number }) | null = null;
  /** The request that was last refused, for as long as it is tried again and again. */
  #refused: Request | null = null;
  /** Why the last step could not be saved. It is tried again by the clock. */
  #unsaved: string | null = null;
  #recovered = false;
  #stopped = false;
  #isHandingOver = false;

  /** `looked` is called whenever it has done all that it can for now. */
  constructor(agent: QueueAgent, ledger: Ledger, store: QueueStore, { clock, calendar }: Clocks, looked: () => void) {
    this.#agent = agent;
    this.#ledger = ledger;
    this.#store = store;
    this.#clock = clock;
    this.#calendar = calendar;
    this.#looked = looked;
    this.#alarm = new Alarm(clock, () => this.wake());
  }

  /** Why the next prompt is not being sent. */
  get waitingFor(): string | null {
    return this.#next ? (this.#unsaved ?? this.#obstacle()) : null;
  }

  /** Why the next prompt is not for the agent that is in the pane now. */
  get misaddressed(): string | null {
    const addressee = this.#next?.addressee;
    const present = this.#agent.addressee;
    if (!addressee || !present || isDeepStrictEqual(addressee, present)) return null;
    const [meant, found] = [addressee, present].map(({ profile, cwd }) => {
      const label = builtIn(profile)?.label ?? profile;
      return addressee.cwd === present.cwd ? label : `${label} in ${cwd}`;
    });
    return `This was queued for ${meant}, and the pane now runs ${found}. Resume the queue to send it there.`;
  }

  /** Why the whole queue is paused. */
  get paused(): string | null {
    const { pause } = this.#ledger;
    return pause ? describePause(pause, this.#calendar.now()) : null;
  }

  /** Why work in the pane cannot go on without the user. */
  get needsUser(): string | null {
    const uncertain = this.#ledger.open.find(({ state }) => state === 'uncertain');
    if (uncertain) return `${uncertain.detail} Send it again, or cancel it.`;
    if (this.wait?.needsUser) return this.wait.reason;
    const lasted = this.#holdup && this.#clock.now() >= this.#holdup.countsAt;
    return this.misaddressed ?? (lasted ? (this.#holdup?.reason ?? null) : null);
  }

  start(): void {
    unattended(() => this.#recover());
    this.wake();
  }

  /** Sends nothing more, and follows what is on its way. */
  handOver(): void {
    this.#isHandingOver = true;
  }

  stop(): void {
    this.#stopped = true;
    this.#alarm.clear();
  }

  /** Overrules whether this request's parked text goes on by itself, if it is the one on its way. */
  setResumption(id: string, resumption: 'once' | 'never'): void {
    this.#ledger.update(id, { withdrawn: resumption === 'never' });
    // As news, so that it does not happen if the caller's transaction fails.
    this.#store.news.deliverLater(() => {
      if (this.#delivery?.request.id === id) this.#delivery.resumption = resumption;
    });
  }

  hear(event: AgentEvent): void {
    if (this.#stopped) return;
    if (event.kind === 'turn_started') this.#interruptedAt = null;
    // Whoever tried to discard a prompt does not want it to go on by itself.
    const triedDiscard =
      event.kind === 'control_keys_refused' && event.action === 'discard' && event.error_code !== 'forbidden';
    const parked = triedDiscard && this.#agent.state().parked_submission && this.#delivery?.request;
    if (parked) unattended(() => this.setResumption(parked.id, 'never'));
    const wentWrong = event.kind === 'turn_ended' && event.result !== 'success';
    if (wentWrong && (this.#holdsBack() || this.#awaitsReset))
      unattended(() => this.#ledger.pauseBecause(describeFailedTurn(event), this.#limit));
    this.wake();
  }

  /** A pause of Interlock's own lasts while it has something to hold back. */
  liftNeedlessPause(): void {
    if (this.#ledger.pause?.by === 'interlock' && this.#ledger.open.length === 0 && !this.#awaitsReset)
      this.#ledger.unpause();
  }

  /** Looks again, once all the news is in. A turn's failure must pause the queue before its readiness sends the next. */
  wake(): void {
    this.#store.news.afterwards(this.#look);
  }

  readonly #look = (): void => {
    if (this.#stopped) return;
    if (!this.#unsaved || !this.#isBackingOff) this.#unsaved = unattended(() => this.#advance());
    if (this.#unsaved) this.#retryLater();
    this.#watchForHoldup();
    this.#looked();
  };

  get #next(): Request | undefined {
    return this.#ledger.waiting.find(({ kind, paused }) => kind === 'submit_prompt' && !paused);
  }

  get #limit(): UsageLimit | undefined {
    return this.#agent.view().usage.limit ?? undefined;
  }

  /** A prompt that is queued before the limit's reset would only fail, so even an empty queue stays paused till then. */
  get #awaitsReset(): boolean {
    return Date.parse(this.#limit?.resets_at ?? '') > this.#calendar.now();
  }

  get #isBackingOff(): boolean {
    return this.#clock.now() < this.#retryAt;
  }

  /** Takes up the requests that were under way when the last core went, or settles those that it cannot follow. */
  #recover(): void {
    const { isAdopted } = this.#agent;
    for (const request of this.#ledger.open) {
      const { id, kind, state, submission_id } = request;
      if (state === 'uncertain' || (isAdopted && state === 'accepted')) continue;
      if (isAdopted && kind === 'interrupt') {
        // Its key may have gone in, so its turn gets time to end before it is pressed again.
        this.#ledger.update(id, { state: 'accepted' });
        this.#interruptedAt = request.rank;
        this.#retryLater();
      } else if (isAdopted && this.#agent.fateOf(submission_id ?? '')) {
        this.#delivery = new Delivery(request, this.#agent, () => this.wake());
        if (request.withdrawn) this.#delivery.resumption = 'never';
      } else if (kind === 'interrupt')
        this.#ledger.update(id, { state: 'canceled', detail: 'Interlock stopped first.' });
      else if (state === 'running') this.#settle(id, { state: 'failed', detail: 'Interlock stopped during its turn.' });
      else if (state === 'submitting' || state === 'parked') {
        this.#settle(id, { state: 'uncertain', detail: 'Interlock stopped while this was being sent.' });
      }
    }
    const { last_turn } = this.#agent.state();
    if (!isAdopted && last_turn.source === 'restart' && this.#holdsBack())
      this.#ledger.pauseBecause(describeFailedTurn(last_turn));
    this.#recovered = true;
  }

  #advance(): void {
    if (!this.#recovered) this.#recover();
    if (!this.#isHandingOver) this.#interruptIfAsked();
    this.#delivery ??= this.#confirmedLate();
    if (this.#delivery) this.#follow(this.#delivery);
    if (this.#ledger.pause?.limit && this.#limit) this.#ledger.learnReset(this.#limit);
    this.liftNeedlessPause();
    const next = this.#next;
    if (!next || this.#isHandingOver || this.#isBackingOff || this.#obstacle()) return;
    // Recorded before any byte is written, so that after a crash it counts as uncertain and not as unsent.
    const request = this.#ledger.update(next.id, { state: 'submitting', detail: null });
    this.#delivery = new Delivery(request, this.#agent, () => this.wake());
    this.#delivery.send();
  }

  /** Takes up an uncertain request again, once its submission has shown what became of it. */
  #confirmedLate(): Delivery | null {
    const request = this.#ledger.open.find(
      ({ state, submission_id }) =>
        state === 'uncertain' && this.#agent.fateOf(submission_id ?? '')?.state === 'confirmed',
    );
    return request ? new Delivery(request, this.#agent, () => this.wake()) : null;
  }

  #watchForHoldup(): void {
    const now = this.#clock.now();
    const view = this.#agent.view();
    const unsent = this.#ledger.open.some(({ kind, state }) => kind === 'submit_prompt' && state === 'submitting');
    const tried = this.#ledger.open.find(({ id }) => id === this.#refused?.id);
    if (!(tried?.state === 'submitting' || (tried?.state === 'accepted' && this.#isBackingOff))) this.#refused = null;
    const holdup = holdupOf({
      state: view.state,
      refused: this.#refused,
      agentIsGone: !view.is_agent || view.exit_code !== null,
      isBlank: view.state.diagnostics.activity === 'unknown' && this.#agent.isBlank,
      hasCard: hasCard(view),
      waitingFor:
        this.#ledger.pause || this.wait ? null : unsent ? 'The prompt has not been taken yet.' : this.waitingFor,
    });
    const lasting = this.#holdup?.cause === holdup?.cause ? this.#holdup : null;
    this.#holdup = holdup && { ...holdup, countsAt: lasting?.countsAt ?? now + holdup.afterMs };
    this.#alarm.set(Math.min(...[this.#retryAt, this.#holdup?.countsAt ?? Infinity].filter((moment) => moment > now)));
  }

  #obstacle(): string | null {
    const paused = this.paused ?? this.misaddressed ?? this.wait?.reason;
    if (paused) return paused;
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
    const stored = this.#ledger.get(id);
    if (!isDeepStrictEqual({ ...stored, ...progress }, stored)) this.#settle(id, progress);
    if (progress.state === 'accepted') this.#retryLater();
    if (progress.state === 'accepted' || progress.state === 'uncertain' || isFinished(progress)) this.#delivery = null;
  }

  /** Stores where a request stands, along with the pause that this calls for. */
  #settle(id: string, progress: Progress): void {
    const pauses = progress.state === 'uncertain' || (progress.state === 'failed' && this.#holdsBack());
    const request = this.#store.transaction(() => {
      if (pauses)
        this.#ledger.pauseBecause(progress.detail ?? '', progress.state === 'failed' ? this.#limit : undefined);
      return this.#ledger.update(id, progress);
    });
    if (progress.state === 'accepted') this.#refused = request;
  }

  /** An interrupt goes ahead of every prompt, since those wait for the very turn that it is meant to end. */
  #interruptIfAsked(): void {
    const request = this.#ledger.waiting.find(({ kind, paused }) => kind === 'interrupt' && !paused);
    if (!request || this.#interrupting || this.#isBackingOff) return;
    const { turn, subagents } = this.#agent.state();
    const isOver = request.turn_id !== null && request.turn_id !== turn.id;
    const hasWork = turn.id !== null || turn.phase === 'active' || turn.phase === 'blocked' || subagents > 0;
    if (isOver || !hasWork) {
      const detail = isOver ? 'Its turn had already ended.' : 'No turn was running.';
      return void this.#ledger.update(request.id, { state: 'completed', detail });
    }
    if (turn.phase === 'blocked' || turn.phase === 'unknown') return;

    this.#ledger.update(request.id, { state: 'submitting', turn_id: turn.id });
    this.#interrupting = true;
    this.#interruptedAt = request.rank;
    void this.#agent
      .interrupt(request.caller)
      .then(
        (stopped): Progress =>
          stopped
            ? { state: 'completed' }
            : { state: 'failed', detail: 'The agent did not stop at its interrupt key.' },
        ({ message }: Error): Progress => ({ state: 'accepted', detail: message }),
      )
      .then((progress) => {
        this.#interrupting = false;
        if (this.#stopped) return;
        if (progress.state === 'accepted') this.#retryLater();
        if (progress.state !== 'completed') this.#interruptedAt = null;
        unattended(() => this.#settle(request.id, { detail: null, ...progress }));
      });
  }

  #retryLater(): void {
    if (!this.#isBackingOff) this.#retryAt = this.#clock.now() + RETRY_MS;
  }

  /**
   * Whether a turn that went wrong has anything to hold back. Prompts that were queued after an interrupt expect its
   * turn to be cut short, and so do not count.
   */
  #holdsBack(): boolean {
    const asked = this.#interruptedAt ?? Infinity;
    return this.#ledger.waiting.some(({ kind, rank }) => kind === 'submit_prompt' && rank < asked);
  }
}
