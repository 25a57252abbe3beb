/** Takes one request to its agent under `ready_only`, and says where it stands until the work on it is over. */
import { Refusal } from '../../../shared/refusal.ts';
import type { ParkReason } from '../../../shared/state.ts';
import { describeFailedTurn } from '../../../shared/wording.ts';
import { type Fate, textOf } from '../../agents/fates.ts';
import type { Pane } from '../../agents/pane.ts';
import type { Request } from './ledger.ts';

/** Text that is parked for these reasons may have been changed by the user, so only the user sends it on. */
const LEFT_TO_THE_USER: readonly ParkReason[] = ['user_input', 'handed_back'];
/** After this many automatic resumes, parked text is left to the user. */
const MAX_RESUMES = 3;
const CUT_SHORT = 'Only part of this was pasted, so Enter was not pressed. Clear that part from the input box.';

/** What a delivery needs of an agent. */
export type Recipient = Pick<Pane, 'state' | 'verdict' | 'canResume' | 'prompt' | 'resume' | 'fateOf'>;

export type Progress = Pick<Request, 'state'> &
  Partial<Pick<Request, 'detail' | 'submission_id' | 'turn_id' | 'reply' | 'lost_once'>>;

export class Delivery {
  readonly request: Request;
  /** Overrules whether parked text goes on by itself: `once` more, whatever parked it, or `never`. */
  resumption: 'once' | 'never' | null = null;
  readonly #agent: Recipient;
  readonly #changed: () => void;
  /** A call into admission is under way. */
  #calling = false;
  #refusal: Refusal | null = null;
  #submissionId: string | null;
  #reply: 'unasked' | 'awaited' | Pick<Request, 'reply'> = 'unasked';
  #resumes = 0;

  /** A request that already has a submission is only followed. */
  constructor(request: Request, agent: Recipient, changed: () => void) {
    this.request = request;
    this.#agent = agent;
    this.#changed = changed;
    this.#submissionId = request.submission_id;
  }

  send(): void {
    const { prompt, caller, source } = this.request;
    const pasted = (id: string): void => {
      this.#submissionId = id;
      // Stored before the Enter, so that the next core can tell what became of the request.
      this.#changed();
    };
    this.#call(this.#agent.prompt({ prompt, admission_policy: 'ready_only' }, caller, { source, pasted }));
  }

  /** Where the request stands now. A parked one is resumed when it can be. */
  advance(): Progress {
    const id = this.#submissionId;
    const fate = id === null ? undefined : this.#agent.fateOf(id);
    if (fate?.state !== 'confirmed' && this.#calling) return { state: 'submitting', submission_id: id };
    if (id === null) return this.#refused();
    const known = { submission_id: id, turn_id: fate?.turnId ?? null };
    if (fate?.wasCutShort) return { ...known, state: 'uncertain', detail: CUT_SHORT };
    switch (fate?.state) {
      case 'confirmed':
        return { ...known, ...this.#confirmed(fate) };
      case 'parked':
        return { ...known, ...this.#parked(id, fate.parkedFor) };
      case 'taken_over':
        return { ...known, state: 'taken_over', detail: 'You edited, sent or cleared its text.' };
      case 'discarded':
        return { ...known, ...(fate.lost ? this.#lost() : { state: 'canceled', detail: 'Its text was discarded.' }) };
      default:
        return !fate || fate.agentHasGone || this.#agent.state().submit_ready
          ? { ...known, state: 'uncertain', detail: 'The agent never confirmed that it took this.' }
          : { ...known, state: 'submitting' };
    }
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
    return hopeless ? { state: 'failed', detail: message } : { state: this.#unsent, detail: message };
  }

  #lost(): Progress {
    if (this.request.lost_once) return { state: 'uncertain', detail: 'The agent dropped its text twice.' };
    return { state: this.#unsent, submission_id: null, lost_once: true };
  }

  #confirmed({ work, agentHasGone }: Fate): Progress {
    if (!work) return agentHasGone ? { state: 'failed', detail: 'The agent exited.' } : { state: 'running' };
    if (work.end && work.end.result !== 'success') return { state: 'failed', detail: describeFailedTurn(work.end) };
    if (this.#reply === 'unasked') {
      this.#reply = 'awaited';
      void textOf(work.reply).then((reply) => {
        this.#reply = { reply };
        this.#changed();
      });
    }
    return this.#reply === 'awaited' ? { state: 'running' } : { state: 'completed', ...this.#reply };
  }

  #parked(id: string, reason: ParkReason | null): Progress {
    const automatic = reason !== null && !LEFT_TO_THE_USER.includes(reason) && this.#resumes < MAX_RESUMES;
    const goesOn = this.resumption === null ? automatic : this.resumption === 'once';
    if (!goesOn) return { state: 'parked', detail: 'Pasted, not sent. Resume or discard it.' };
    if (!this.#agent.canResume(id)) {
      return { state: 'parked', detail: 'Pasted, not sent. It goes when the agent is ready.' };
    }
    this.#resumes++;
    this.resumption = null;
    this.#call(this.#agent.resume(this.request.caller, 'ready_only', { source: this.request.source }));
    return { state: 'submitting' };
  }
}
