/** When turns begin and how they end. One that a hook opened ends by positive evidence, never by silence. */
import { newId } from '../../shared/ids.ts';
import { Recent } from '../../shared/recent.ts';
import type { TrackedState } from '../../shared/state.ts';
import type { HookEvent } from '../providers/hook-event.ts';
import type { Ending, Reading } from '../providers/reading.ts';

/** Status signals flicker between phases and between queued turns. */
const REST_MS = 500;
/** A stop hook has said that the turn is over, so a shorter rest bears it out. */
export const CLAIMED_REST_MS = 300;
/** The screen trails the hooks: work that it shows this soon after a hook belongs to that hook. */
const LAG_MS = 500;
/** Long enough to read what has arrived. */
const CATCH_UP_MS = 10;
/** An agent need not wait for our prompt hook once another has refused, so ours can come this long after the refusal. */
const OVERTAKEN_MS = 2000;
/** What a refusing hook says goes into events and notifications. */
const LONGEST_DETAIL = 1000;

const TOOL_DIALOGS = ['permission', 'question'];

export type TurnEnd = TrackedState['last_turn'];
export const NO_RESULT: TurnEnd = { result: 'none', source: 'none', error_class: null };
export const CUT_SHORT: TurnEnd = { result: 'interrupted', source: 'restart', error_class: null };

/** How a turn ended, and what the agent said last in it, where a hook told. */
export interface Closing {
  readonly end: TurnEnd;
  readonly message: string | null;
  /** How many sub-agents were running when the agent stopped. */
  readonly subagents: number;
}

/** A stop hook's word that the turn is over. Another hook can still send the agent back to work. */
interface Claim extends Closing {
  /** The same hook ends a failed turn, so an error on screen overrules it even before the agent rests. */
  readonly mayHaveFailed: boolean;
  /** The last screen that a rule knew showed the agent at rest. */
  rests: boolean;
}

interface Turn {
  readonly id: string;
  /** The agent's own ids for the turn and for its conversation. */
  theirId: string | null;
  session: string | null;
  /** A hook said that it is running. */
  hooked: boolean;
  /** Hooks account for it in some way, so it is no sign that they have failed. */
  accountedFor: boolean;
  /** The turn before may have left an error or "interrupted" row. Until the transcript differs from this, it is that one. */
  oldEnding: string | null;
  signalledWork: boolean;
  /** Something happened that ends a turn with no stop hook: a cancelled permission hook, or our interrupt key. */
  stoppedBy: 'cancelled_hook' | 'screen' | null;
  /** The latest ending that was put down to a sub-agent. Where hooks name no agent, it may have been this turn's. */
  strayEnd: TurnEnd | null;
  claim: Claim | null;
  /** When it ends, if the agent rests until then. */
  endsAt: number;
}

export interface TurnListener {
  started(id: string, source: 'hook' | 'screen', now: number): void;
  /** `unheard` is set for a turn that no hook spoke of. */
  ended(id: string, closing: Closing, unheard: boolean, now: number): void;
  subagents(): number;
}

export interface Circumstances {
  /** The hook channel is active. */
  readonly trusted: boolean;
  /** A decision is pending. */
  readonly deciding: boolean;
  /** Nothing has arrived that the reading and the hooks so far leave out, as it may have after a stall of ours. */
  isCurrent(): boolean;
}

export class Turns {
  readonly #listener: TurnListener;
  /** By the agent's own ids. */
  readonly #ended = new Recent<string, TurnEnd>(64);
  #turn: Turn | null = null;
  /** What work on screen would be, with no turn open: the last turn's tail, a new turn, or a queued prompt's turn. */
  #next: 'tail' | 'new' | 'queued' = 'tail';
  #heardAt = -Infinity;
  /** A prompt went to a side agent, whose hooks look like the main agent's. */
  #sideQuestion = false;
  /** Until then, a prompt hook is that of a prompt whose refusal has been heard already. */
  #overtakenUntil = -Infinity;
  last: TurnEnd = NO_RESULT;
  endedAt = -Infinity;
  /** How many have begun. */
  count = 0;

  constructor(listener: TurnListener) {
    this.#listener = listener;
  }

  /** The id of the turn that runs now. */
  get open(): string | null {
    return this.#turn?.id ?? null;
  }

  /** The number, counted from 1, of the turn that runs now or else of the next. */
  get openOrNext(): number {
    return this.#turn ? this.count : this.count + 1;
  }

  /** The agent's conversation that the open turn is part of. */
  get session(): string | null {
    return this.#turn?.session ?? null;
  }

  get hooked(): boolean {
    return this.#turn?.hooked ?? false;
  }

  get nextDeadline(): number {
    return this.#turn?.endsAt ?? Infinity;
  }

  hear(event: HookEvent, reading: Reading, now: number): void {
    this.#heardAt = now;
    if (this.#turn) this.#turn.accountedFor = true;
    if (event.subagent !== null) {
      if (this.#turn && event.kind === 'turn_ended') {
        this.#turn.strayEnd = { result: event.result, source: 'status', error_class: event.errorClass };
      }
      return;
    }
    switch (event.kind) {
      case 'prompt_submitted':
        if (this.#takeOvertaken(now)) break;
        this.#sideQuestion = !this.#turn && this.#next !== 'queued' && reading.composer?.route === 'elsewhere';
        if (!this.#sideQuestion) this.#hearPrompt(event, reading, now);
        break;
      case 'turn_started':
        this.#hearPrompt(event, reading, now);
        break;
      case 'call_starting':
        this.#hearCall(event, reading, now);
        break;
      case 'turn_ended':
        this.#hearEnd(event, reading, now);
        break;
    }
  }

  /** If the agent now comes to rest with no stop hook, the turn was interrupted, and this is the evidence. */
  stoppedBy(source: NonNullable<Turn['stoppedBy']>): void {
    if (this.#turn) this.#turn.stoppedBy = source;
  }

  /** A prompt has left the agent's own queue. After a stop hook, it starts the next turn with no rest between. */
  dequeued(reading: Reading, now: number): void {
    if (!this.#turn?.claim) return;
    this.#end(this.#turn.claim, reading, now);
    this.#next = 'queued';
  }

  /** A hook of the user's refused a prompt before any hook of ours had heard of it. */
  refusedUnheard(ending: Ending, reading: Reading, now: number): void {
    this.#begin('screen', reading, now).accountedFor = true;
    this.#end(this.#closing(shownEnd(ending)), reading, now);
  }

  observe(reading: Reading, circumstances: Circumstances, now: number): void {
    const turn = this.#turn ?? this.#notice(reading, now);
    if (!turn) return;
    if (reading.signal === 'working') turn.signalledWork = true;
    if (reading.composer && reading.transcript !== turn.oldEnding) turn.oldEnding = null;

    const idle = reading.activity === 'idle' && !circumstances.deciding;
    if (turn.claim && reading.activity !== 'unknown') turn.claim.rests = idle;
    // An agent that was sent back to work can still fail, or be interrupted, with no hook to say so.
    const screenDecides = idle || turn.claim?.mayHaveFailed;
    if (screenDecides && reading.ending && turn.oldEnding === null) {
      this.#end(this.#closing(shownEnd(reading.ending)), reading, now);
      return;
    }
    const rest = this.#restOf(turn, reading, circumstances);
    turn.endsAt = rest ? Math.min(turn.endsAt, now + rest.ms) : Infinity;
    if (!rest || now < turn.endsAt) return;
    if (circumstances.isCurrent()) this.#end(rest.closing, reading, now);
    else turn.endsAt = now + CATCH_UP_MS;
  }

  /** Gives up on the open turn. Unless the agent was at rest after a stop hook, nothing is known of how it went. */
  drop(reading: Reading, now: number): void {
    if (!this.#turn) return;
    this.#turn.accountedFor = true;
    const { claim } = this.#turn;
    this.#end(claim?.rests ? claim : this.#closing(NO_RESULT), reading, now);
  }

  /** How the turn ends if the screen stays as it is, and after how long. Null if this screen proves nothing. */
  #restOf(turn: Turn, reading: Reading, { trusted, deciding }: Circumstances): { closing: Closing; ms: number } | null {
    const idle = reading.activity === 'idle' && !deciding;
    if (turn.claim && idle) return { closing: turn.claim, ms: CLAIMED_REST_MS };
    // A tool's dialog hides whether the agent works on. Behind a menu or an offer, the status signal would show it.
    const hidden = reading.dialog ? TOOL_DIALOGS.includes(reading.dialog.kind) : deciding;
    const works = hidden || reading.activity === 'working' || reading.signal === 'working';
    if (turn.claim) return works ? null : { closing: turn.claim, ms: REST_MS };
    const end = idle ? endWithoutStopHook(turn, reading, trusted) : null;
    return end && { closing: this.#closing(end), ms: REST_MS };
  }

  #takeOvertaken(now: number): boolean {
    const isOvertaken = now < this.#overtakenUntil;
    this.#overtakenUntil = -Infinity;
    return isOvertaken;
  }

  #hearPrompt(event: HookEvent, reading: Reading, now: number): void {
    if (event.turn !== null && this.#ended.get(event.turn)?.source === 'hook') return;
    // A prompt that names the running turn has only joined its queue.
    const joins = event.turn !== null && event.turn === this.#turn?.theirId;
    if (this.#turn?.claim && !joins) this.#end(this.#turn.claim, reading, now);
    this.#hearWork(event, reading, now);
  }

  #hearCall(event: HookEvent, reading: Reading, now: number): void {
    // A call's hook may still have been on its way when its turn was cut short.
    const ended = event.turn === null ? undefined : this.#ended.get(event.turn);
    if (ended?.source === 'hook' && ended.result !== 'success') return;
    if (!this.#turn && reading.activity === 'idle' && reading.ending) return;
    this.#endIfOvertaken(event, reading, now);
    const turn = this.#hearWork(event, reading, now);
    turn.claim = null;
    turn.endsAt = Infinity;
  }

  #hearWork(event: HookEvent, reading: Reading, now: number): Turn {
    const turn = this.#turn ?? this.#begin('hook', reading, now);
    turn.theirId = event.turn ?? turn.theirId;
    turn.session = event.session ?? turn.session;
    turn.hooked = true;
    turn.stoppedBy = null;
    return turn;
  }

  #hearEnd(event: HookEvent & { kind: 'turn_ended' }, reading: Reading, now: number): void {
    if (this.#sideQuestion) {
      this.#sideQuestion = false;
      return;
    }
    const { turn: id, result, errorClass, message, mayHaveFailed = false } = event;
    const end = withWords({ result, source: 'hook', error_class: errorClass }, message);
    const earlier = id === null ? undefined : this.#ended.get(id);
    const late = earlier !== undefined && this.#turn?.theirId !== id && this.#turn?.theirId !== null;
    const overtakes = errorClass === 'prompt_refused' && !this.#turn?.hooked;
    if (overtakes) this.#overtakenUntil = now + OVERTAKEN_MS;
    const repeated = id === null && !this.#turn && !overtakes && this.count > 0 && this.last.source !== 'none';
    if (late || (repeated && this.#next !== 'queued')) {
      // The hook knows better than the screen did how the turn ended, but the turn does not end twice.
      if (!this.#turn && earlier?.source !== 'hook' && !mayHaveFailed) this.last = end;
      return;
    }
    this.#endIfOvertaken(event, reading, now);
    const turn = this.#hearWork(event, reading, now);
    const closing = { ...this.#closing(end), message };
    turn.claim = { ...closing, mayHaveFailed, rests: false };
    turn.endsAt = Infinity;
    if (result !== 'success') this.#end(closing, reading, now);
  }

  /** A hook of another turn shows that a claim was true. */
  #endIfOvertaken({ turn: id }: HookEvent, reading: Reading, now: number): void {
    const { claim, theirId } = this.#turn ?? {};
    if (claim && id !== null && theirId !== null && id !== theirId) this.#end(claim, reading, now);
  }

  #notice(reading: Reading, now: number): Turn | null {
    const lagging = now - this.#heardAt < LAG_MS;
    if (reading.activity === 'idle' && (this.#next === 'tail' || !lagging)) this.#next = 'new';
    if (reading.activity !== 'working' || this.#next === 'tail' || lagging) return null;
    return this.#begin('screen', reading, now);
  }

  #begin(source: 'hook' | 'screen', reading: Reading, now: number): Turn {
    const turn: Turn = {
      id: newId('turn'),
      theirId: null,
      session: null,
      hooked: false,
      accountedFor: source === 'hook' || this.#next === 'queued' || now - this.#heardAt < 2 * LAG_MS,
      oldEnding: reading.ending && reading.transcript,
      signalledWork: false,
      stoppedBy: null,
      strayEnd: null,
      claim: null,
      endsAt: Infinity,
    };
    this.#turn = turn;
    this.#sideQuestion = false;
    this.count++;
    this.#listener.started(turn.id, source, now);
    return turn;
  }

  #closing(end: TurnEnd): Closing {
    return { end, message: null, subagents: this.#listener.subagents() };
  }

  #end(closing: Closing, reading: Reading, now: number): void {
    const turn = this.#turn;
    if (!turn) return;
    this.#turn = null;
    this.#next = reading.pendingInput === 'yes' ? 'queued' : reading.activity === 'idle' ? 'new' : 'tail';
    this.last = closing.end;
    this.endedAt = now;
    if (turn.theirId) this.#ended.set(turn.theirId, closing.end);
    this.#listener.ended(turn.id, closing, !turn.accountedFor, now);
  }
}

function shownEnd({ result, errorClass, words }: Ending): TurnEnd {
  return withWords({ result, source: 'screen', error_class: errorClass }, words);
}

function withWords(end: TurnEnd, words: string | null | undefined): TurnEnd {
  return end.error_class === 'prompt_refused' && words ? { ...end, detail: words.slice(0, LONGEST_DETAIL) } : end;
}

/** How a turn will have ended if the screen stays idle; null if an idle screen proves nothing. */
function endWithoutStopHook(turn: Turn, reading: Reading, trusted: boolean): TurnEnd | null {
  // Working hooks report every turn that finishes, so one that stops without a word was cut short.
  if (turn.stoppedBy) return { result: 'interrupted', source: turn.stoppedBy, error_class: null };
  if (!turn.hooked || !trusted) return { result: 'success', source: 'screen', error_class: null };
  if (turn.signalledWork && reading.signal === 'idle')
    return turn.strayEnd ?? { result: 'interrupted', source: 'status', error_class: null };
  return null;
}
