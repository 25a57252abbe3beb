/**
 * Has a paused queue go on at a set time, as when a usage limit resets. The prompt that met the limit may be half
 * done, so it is not sent again. A short prompt at the head of the queue asks the agent to finish it.
 */

import type { Clock } from '../../../shared/clock.ts';
import { CONTINUATION } from '../../../shared/own-prompts.ts';
import { Refusal } from '../../../shared/refusal.ts';
import { safelyAfter, type UsageLimit } from '../../../shared/usage.ts';
import type { Pane } from '../../agents/pane.ts';
import { builtIn } from '../../providers/registry.ts';
import type { Caller } from '../../rights/caller.ts';
import { unattended } from '../../store/collection.ts';
import type { TurnEnd } from '../../tracking/turns.ts';
import { Timetable } from '../timetable.ts';
import type { Ledger, QueueStore } from './ledger.ts';

/** Marks the request of the prompt to continue. */
const OWNER = 'usage limit';

type Agent = Pick<Pane, 'view' | 'addressee' | 'check' | 'forgettablePrompt' | 'isAdopted'>;

export class TimedResume {
  readonly #agent: Agent;
  readonly #ledger: Ledger;
  readonly #store: QueueStore;
  readonly #timetable: Timetable;
  #stopped = false;

  /** `resume` lifts the pause. */
  constructor(agent: Agent, ledger: Ledger, store: QueueStore, calendar: Clock, resume: () => void) {
    this.#agent = agent;
    this.#ledger = ledger;
    this.#store = store;
    this.#timetable = new Timetable(calendar, (now) => {
      unattended(() => this.#callOffIfConversationLeft());
      if (now >= (ledger.pause?.until ?? Infinity)) unattended(resume);
      const until = ledger.pause?.until;
      return until === undefined ? [] : [until];
    });
  }

  start(): void {
    // A turn that a stop cut short keeps the queue paused, unless it is the very turn that is to be continued, or the
    // user set the time knowing of it.
    const { last_turn } = this.#agent.view().state;
    const isCutShort = !this.#agent.isAdopted && last_turn.source === 'restart';
    if (isCutShort && this.#ledger.pause?.saw_turn && !this.#continuation) this.hearEnd(last_turn);
    this.#timetable.review();
  }

  stop(): void {
    this.#stopped = true;
    this.#timetable.stop();
  }

  /** Without `at`, the time is that of the limit's reset. Asking again only moves the time. */
  set(at: number | undefined, caller: Caller): void {
    const { addressee } = this.#agent;
    if (!addressee) throw new Refusal('conflict', 'A plain shell has no turns, so it has no queue to go on with.');
    const { usage, state, conversation } = this.#agent.view();
    // An agent that was started again knows nothing of its limit, and the pause does.
    const limit = usage.limit ?? (state.last_turn.result === 'none' ? this.#ledger.pause?.limit : undefined);
    const until = at ?? (limit?.resets_at ? safelyAfter(limit.resets_at) : undefined);
    if (until === undefined) {
      const cause = limit ? 'has not said when its usage limit resets' : 'is not at a usage limit';
      throw new Refusal('conflict', `The agent ${cause}. Give a time for the queue to go on.`);
    }
    this.#store.transaction(() => {
      this.#ledger.pauseUntil(until, { limit, conversation });
      if (state.turn.id !== null) this.#ledger.noteTurn();
      // One that is running has met this limit itself.
      if (!limit || this.#ledger.open.some((request) => request.owner === OWNER && request.state !== 'running')) return;
      const prompt = this.#wordsFor(addressee.profile);
      this.#agent.check(prompt, caller);
      const request = { kind: 'submit_prompt', prompt, source: 'queue', owner: OWNER } as const;
      this.#ledger.edit(this.#ledger.add({ ...request, caller, addressee }).id, { position: 0, held: false });
    });
    this.#timetable.review();
  }

  /** The queue stays paused, for as long as anything waits in it. */
  cancel(): void {
    this.#callOff('It was to go on at a set time, and that was canceled.', this.#limit);
  }

  hearStart(): void {
    if (!this.#stopped) unattended(() => this.#ledger.noteTurn());
  }

  /**
   * After a turn that got past the limit, whether the agent or the user began it, nothing is left to continue. If that
   * turn went wrong, the queue must not go on by itself. Nor may it pass over a turn that a later limit has stopped.
   */
  hearEnd({ result, error_class }: TurnEnd): void {
    const isLimited = error_class === 'rate_limit';
    if (this.#stopped || (isLimited && this.#continuation)) return;
    unattended(() => {
      const reason = 'It was to go on at a set time, but a later turn did not finish.';
      if (result !== 'success') this.#callOff(reason, isLimited ? this.#limit : undefined);
      this.#dropContinuation();
    });
  }

  /** An agent that may have forgotten the stopped turn is told what that was. */
  #wordsFor(profile: string): string {
    if (!builtIn(profile)?.forgetsFailedPrompt) return CONTINUATION;
    const stopped = this.#agent.forgettablePrompt ?? this.#ledger.failed?.prompt;
    if (stopped === undefined) return CONTINUATION;
    return stopped.includes(CONTINUATION) ? stopped : `${CONTINUATION} The request was:\n\n${stopped}`;
  }

  /** After `/clear`, the prompt to continue would mean nothing, and the queue would pass over the stopped turn. */
  #callOffIfConversationLeft(): void {
    const stoppedIn = this.#ledger.pause?.conversation;
    if (!stoppedIn || !this.#continuation || this.#agent.view().conversation === stoppedIn) return;
    this.#callOff('It was to go on at a set time, but the agent has left the conversation that the limit stopped.');
  }

  #callOff(reason: string, limit?: UsageLimit): void {
    if (this.#ledger.pause?.until === undefined) return;
    this.#store.transaction(() => {
      this.#dropContinuation();
      this.#ledger.unpause();
      this.#ledger.pauseBecause(reason, limit);
    });
  }

  get #limit(): UsageLimit | undefined {
    return this.#agent.view().usage.limit ?? undefined;
  }

  get #continuation(): string | undefined {
    return this.#ledger.waiting.find(({ owner }) => owner === OWNER)?.id;
  }

  #dropContinuation(): void {
    const id = this.#continuation;
    if (id) this.#ledger.update(id, { state: 'canceled', detail: null });
  }
}
