/** Takes one request to its agent under `ready_only`, and follows it to the end of its own turn. */
import type { AgentEvent } from '../../../shared/events.ts';
import { Refusal } from '../../../shared/refusal.ts';
import type { AgentState, ParkReason } from '../../../shared/state.ts';
import type { Pane } from '../../agents/pane.ts';
import { describeFailedTurn, endsTheWork, type TurnEnd } from '../turn-end.ts';
import type { Request } from './ledger.ts';

/** The user has had a hand in these, so only the user sends them on. */
const LEFT_TO_THE_USER: readonly ParkReason[] = ['user_input', 'handed_back'];
/** Text that so many resumes did not send will not go by one more. */
const MAX_RESUMES = 3;

/** What a delivery needs of an agent. */
export type Recipient = Pick<Pane, 'state' | 'verdict' | 'resumable' | 'prompt' | 'resume' | 'reply'>;

export type Progress = Pick<Request, 'state'> & Partial<Pick<Request, 'detail' | 'submission_id' | 'reply'>>;

type SubmissionNews = Extract<AgentEvent, { kind: 'submission_changed' }>;

export class Delivery {
  readonly request: Request;
  /** Overrules whether parked text goes on by itself: `once` more, whatever parked it, or `never`. */
  resumption: 'once' | 'never' | null = null;
  readonly #agent: Recipient;
  readonly #changed: () => void;
  /** A call into admission is under way. */
  #calling = false;
  #refusal: Refusal | null = null;
  #submissionId: string | null = null;
  #submission: SubmissionNews | null = null;
  #turn: 'none' | 'open' | TurnEnd = 'none';
  #turnStartedAt = 0;
  #reply: 'unasked' | 'awaited' | Pick<Request, 'reply'> = 'unasked';
  #resumes = 0;
  #gone = false;

  constructor(request: Request, agent: Recipient, changed: () => void) {
    this.request = request;
    this.#agent = agent;
    this.#changed = changed;
  }

  /** Apart from construction, since its first events may come before this returns. */
  send(): void {
    const { prompt, caller, source } = this.request;
    const pasted = (id: string): void => {
      this.#submissionId = id;
    };
    this.#call(this.#agent.prompt({ prompt, admission_policy: 'ready_only' }, caller, { source, pasted }));
  }

  hear(event: AgentEvent): void {
    if (event.kind === 'turn_started' && !this.#ended) this.#turnStartedAt = Date.now();
    if (event.kind === 'submission_changed' && event.submission_id === this.#submissionId) {
      // Whatever turn ran while the text was parked was somebody else's.
      if (event.state === 'unconfirmed') this.#turn = 'none';
      this.#submission = event;
    } else if (event.kind === 'turn_started' && this.#turn === 'none') {
      this.#turn = 'open';
    } else if (event.kind === 'turn_ended' && this.#turn !== 'none' && !this.#ended) {
      this.#turn = event;
    } else if (event.kind === 'agent_exited' || event.kind === 'agent_left') {
      this.#gone = true;
    }
  }

  /** Where the request stands now. A parked one is resumed when it can be. */
  advance(): Progress {
    const submission = this.#submission;
    if (submission?.state !== 'confirmed' && this.#calling) return { state: 'submitting' };
    if (!submission) return this.#refused();
    const known = { submission_id: submission.submission_id };
    switch (submission.state) {
      case 'confirmed':
        return { ...known, ...this.#turnProgress(this.#agent.state()) };
      case 'unconfirmed':
        return { ...known, ...this.#unconfirmed(this.#agent.state()) };
      case 'parked':
        return { ...known, ...this.#parked(submission.reason) };
      case 'taken_over':
        return { ...known, state: 'taken_over', detail: 'You edited, sent or cleared its text.' };
      case 'discarded':
        if (submission.lost) return { state: this.#unsent, submission_id: null };
        return { ...known, state: 'canceled', detail: 'Its text was discarded.' };
    }
  }

  get #ended(): TurnEnd | null {
    const turn = this.#turn;
    return typeof turn === 'object' && endsTheWork(turn) ? turn : null;
  }

  /** What a request that did not reach its agent goes back to. One that was withdrawn meanwhile waits no more. */
  get #unsent(): 'accepted' | 'canceled' {
    return this.resumption === 'never' ? 'canceled' : 'accepted';
  }

  #call(call: Promise<unknown>): void {
    this.#calling = true;
    call
      .catch((error: unknown) => {
        this.#refusal = error instanceof Refusal ? error : new Refusal('invalid_request', String(error));
      })
      .finally(() => {
        this.#calling = false;
        this.#changed();
      });
  }

  /** Nothing was pasted, so the request waits, unless waiting could never help. */
  #refused(): Progress {
    const { code = 'not_ready', message = null } = this.#refusal ?? {};
    const hopeless = code === 'invalid_request' || code === 'forbidden' || code === 'too_large';
    return hopeless ? { state: 'failed', detail: message } : { state: this.#unsent };
  }

  #turnProgress({ submit_ready, subagents }: AgentState): Progress {
    const end = this.#ended;
    if (!end && this.#gone) return { state: 'failed', detail: 'The agent exited.' };
    if (end && end.result !== 'success') return { state: 'failed', detail: describeFailedTurn(end) };
    // A command may start no turn, and a sub-agent's result may start no further one.
    const over = end !== null || (submit_ready && subagents === 0);
    if (!over) return { state: 'running' };
    return this.#turn === 'none' ? { state: 'completed', reply: null } : this.#replied();
  }

  #replied(): Progress {
    if (this.#reply === 'unasked') {
      this.#reply = 'awaited';
      void this.#agent.reply(this.#turnStartedAt).then((reply) => {
        this.#reply = { reply };
        this.#changed();
      });
    }
    return this.#reply === 'awaited' ? { state: 'running' } : { state: 'completed', ...this.#reply };
  }

  #unconfirmed({ submit_ready }: AgentState): Progress {
    return submit_ready || this.#gone
      ? { state: 'uncertain', detail: 'The agent never confirmed that it took this.' }
      : { state: 'submitting' };
  }

  #parked(reason: ParkReason | null): Progress {
    const automatic = reason !== null && !LEFT_TO_THE_USER.includes(reason) && this.#resumes < MAX_RESUMES;
    const goesOn = this.resumption === null ? automatic : this.resumption === 'once';
    if (!goesOn) return { state: 'parked', detail: 'Pasted, not sent. Resume or discard it.' };
    if (!this.#agent.resumable())
      return { state: 'parked', detail: 'Pasted, not sent. It goes when the agent is ready.' };
    this.#resumes++;
    this.resumption = null;
    this.#call(this.#agent.resume(this.request.caller, 'ready_only', { source: this.request.source }));
    return { state: 'submitting' };
  }
}
