/** Sends what waits in one agent's queue: one prompt per turn, in order, pausing whenever carrying on might do harm. */
import type { AgentEvent } from '../../../shared/events.ts';
import type { Pane } from '../../agents/pane.ts';
import { unattended } from '../../store/collection.ts';
import { describeFailedTurn } from '../turn-end.ts';
import { Delivery, type Progress, type Recipient } from './delivery.ts';
import { isFinished, type Ledger, type Request } from './ledger.ts';
import type { Pause } from './pause.ts';

/** A refusal that the verdict did not foresee changes nothing that we watch, so it is tried again by the clock. */
const RETRY_MS = 1000;

interface DispatcherOptions {
  readonly agent: Recipient & Pick<Pane, 'interrupt'>;
  readonly ledger: Ledger;
  readonly pause: Pause;
  /** It has done all that it can for now. */
  looked(): void;
}

export class Dispatcher {
  readonly #agent: DispatcherOptions['agent'];
  readonly #ledger: Ledger;
  readonly #pause: Pause;
  readonly #looked: () => void;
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

  constructor({ agent, ledger, pause, looked }: DispatcherOptions) {
    this.#agent = agent;
    this.#ledger = ledger;
    this.#pause = pause;
    this.#looked = looked;
  }

  /** Why the next prompt is not being sent. */
  get waitingFor(): string | null {
    return this.#next ? (this.#unsaved ?? this.#obstacle()) : null;
  }

  start(): void {
    unattended(() => this.#recover());
    this.wake();
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#retry);
  }

  /** Overrules whether this request's parked text goes on by itself, if it is the one on its way. */
  setResumption(id: string, resumption: 'once' | 'never'): void {
    if (this.#delivery?.request.id === id) this.#delivery.resumption = resumption;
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
    if (wentWrong && this.#holdsBack()) unattended(() => this.#pause.because(describeFailedTurn(event)));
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
      this.#looked();
    });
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
    if (this.#pause.reason && !this.#pause.isRequested && this.#ledger.open.length === 0) this.#pause.lift();
    const next = this.#next;
    if (!next || this.#retry || this.#obstacle()) return;
    // Recorded before any byte is written, so that after a crash it counts as uncertain and not as unsent.
    const request = this.#ledger.update(next.id, { state: 'submitting' });
    this.#delivery = new Delivery(request, this.#agent, () => this.wake());
    this.#delivery.send();
  }

  #obstacle(): string | null {
    if (this.#pause.reason) return this.#pause.reason;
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
    if (progress.state === 'uncertain' || affected) this.#pause.because(progress.detail ?? '');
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
}
