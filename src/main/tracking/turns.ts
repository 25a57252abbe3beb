/** When turns begin and how they end. A turn that a hook opened ends by positive evidence, never by silence. */
import { newId } from '../../shared/ids.ts';
import { Recent } from '../../shared/recent.ts';
import type { TrackedState } from '../../shared/state.ts';
import type { HookEvent } from '../providers/hook-event.ts';
import type { Ending, Reading } from '../providers/reading.ts';
import type { Memory } from '../store/memory.ts';

/** The rest that ends a turn with no stop hook. Status signals flicker between phases and between queued turns. */
const REST_MS = 500;
/** A stop hook has said that the turn is over, so a shorter rest bears it out. */
export const CLAIMED_REST_MS = 300;
/** The screen trails the hooks: work that it shows this soon after a hook belongs to that hook. */
const LAG_MS = 500;
/** How long the end of a turn is put off when output or hooks have arrived that we have not read yet. */
const CATCH_UP_MS = 10;
/** Once a hook of the user's refuses a prompt, the agent need not wait for ours, which can then come this much later. */
const LATE_PROMPT_HOOK_MS = 2000;
/** What a refusing hook says goes into events and notifications. */
const LONGEST_DETAIL = 1000;

const TOOL_DIALOGS = ['permission', 'question'];

export type TurnEnd = TrackedState['last_turn'];
export const NO_RESULT: TurnEnd = { result: 'none', source: 'none', error_class: null };
export const CUT_SHORT: TurnEnd = { result: 'interrupted', source: 'restart', error_class: null };

/** How a turn ended, and what the agent said last in it, where a hook told. */
export interface TurnConclusion {
  readonly end: TurnEnd;
  readonly message: string | null;
  /** How many sub-agents were running when the agent stopped. */
  readonly subagents: number;
}

/** A stop hook's word that the turn is over. Another hook can still send the agent back to work. */
interface StopClaim extends TurnConclusion {
  /** The same hook ends a failed turn, so an error on screen overrules it even before the agent rests. */
  readonly mayHaveFailed: boolean;
  /** The last screen that a rule knew showed the agent at rest. */
  rests: boolean;
}

interface Turn {
  readonly id: string;
  /** The agent's own ids for the turn and for its conversation. */
  agentTurnId: string | null;
  session: string | null;
  /** A hook said that this turn is running. */
  hooked: boolean;
  /** Hooks spoke of this turn or had reason not to, so it is no sign that the hook channel has failed. */
  accountedFor: boolean;
  /**
   * Set if the turn before left an error or "interrupted" row on screen: the transcript as this turn began. Until the
   * transcript changes, the ending that it shows is not this turn's.
   */
  transcriptWithOldEnding: string | null;
  /** The transcript when the agent last rested on an ending. An early interrupt can bring that back, ending and all. */
  readonly transcriptBefore: string | null;
  signalledWork: boolean;
  /** Something happened that ends a turn with no stop hook: a cancelled permission hook, or our interrupt key. */
  stoppedBy: 'cancelled_hook' | 'screen' | null;
  /** The latest ending that was put down to a sub-agent. Where hooks name no agent, it may have been this turn's. */
  subagentEnd: TurnEnd | null;
  /** We refused one of its calls, so its work is not done, even if the agent then stops as if it were. */
  lostCall?: true;
  claim: StopClaim | null;
  /** When the turn ends, if the agent rests until then. */
  endsAt: number;
}

export interface TurnListener {
  started(id: string, source: 'hook' | 'screen', now: number): void;
  /** `unheard` is set for a turn that no hook spoke of. */
  ended(id: string, outcome: TurnConclusion, unheard: boolean, now: number): void;
  subagents(): number;
}

export interface TurnContext {
  /** The hook channel is active. */
  readonly hooksActive: boolean;
  /** A decision is pending. */
  readonly deciding: boolean;
  /** No output or hook has arrived that we have yet to take in, as it may have after a stall of ours. */
  isCurrent(): boolean;
}

export class Turns {
  readonly #listener: TurnListener;
  /** How recent turns ended, by the agent's own ids for them. */
  readonly #ended = new Recent<string, TurnEnd>(64);
  #turn: Turn | null = null;
  /** What work on screen would be, with no turn open: the last turn's tail, a new turn, or a queued prompt's turn. */
  #workWouldBe: 'tail' | 'new' | 'queued' = 'tail';
  #transcriptAtRest: string | null = null;
  #heardAt = -Infinity;
  /** A prompt went to a side agent, whose hooks look like the main agent's. */
  #sideQuestion = false;
  /** Until this time, a prompt hook belongs to a prompt whose refusal has been heard already, and begins no turn. */
  #latePromptHookUntil = -Infinity;
  /** The screen has ended a turn by showing its prompt's refusal, and the hook that says the same may still come. */
  #refusalHookIsDue = false;
  last: TurnEnd = NO_RESULT;
  endedAt = -Infinity;
  /** How many turns have begun. */
  count = 0;

  constructor(listener: TurnListener) {
    this.#listener = listener;
  }

  keepIn(memory: Memory): void {
    memory.keepMap('ended turns', this.#ended);
    ({
      turn: this.#turn,
      workWouldBe: this.#workWouldBe,
      transcriptAtRest: this.#transcriptAtRest,
      heardAt: this.#heardAt,
      sideQuestion: this.#sideQuestion,
      latePromptHookUntil: this.#latePromptHookUntil,
      refusalHookIsDue: this.#refusalHookIsDue,
      last: this.last,
      count: this.count,
    } = memory.keep('turns', () => ({
      turn: this.#turn,
      workWouldBe: this.#workWouldBe,
      transcriptAtRest: this.#transcriptAtRest,
      heardAt: this.#heardAt,
      sideQuestion: this.#sideQuestion,
      latePromptHookUntil: this.#latePromptHookUntil,
      refusalHookIsDue: this.#refusalHookIsDue,
      last: this.last,
      count: this.count,
    })));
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
        this.#turn.subagentEnd = { result: event.result, source: 'status', error_class: event.errorClass };
      }
      return;
    }
    switch (event.kind) {
      case 'prompt_submitted':
        this.#refusalHookIsDue = false;
        if (this.#takeLatePromptHook(now)) break;
        this.#sideQuestion = !this.#turn && this.#workWouldBe !== 'queued' && reading.composer?.route === 'elsewhere';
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

  /** A call has timed out on hold. However the turn now ends, it was cut short, and queued work must not follow it. */
  callTimedOut(): void {
    if (this.#turn) this.#turn.lostCall = true;
  }

  /** A prompt has left the agent's own queue. After a stop hook, it starts the next turn with no rest between. */
  dequeued(reading: Reading, now: number): void {
    if (!this.#turn?.claim) return;
    this.#end(this.#turn.claim, reading, now);
    this.#workWouldBe = 'queued';
  }

  /** The open turn is a slash command's. One such as `/compact` shows work and runs no hook. */
  expectNoHook(): void {
    if (this.#turn) this.#turn.accountedFor = true;
  }

  /** A hook of the user's refused a prompt before any hook of ours had heard of it. */
  refusedBeforeHook(ending: Ending, reading: Reading, now: number): void {
    this.#begin('screen', reading, now).accountedFor = true;
    this.#end(this.#outcome(shownEnd(ending)), reading, now);
  }

  observe(reading: Reading, context: TurnContext, now: number): void {
    const turn = this.#turn ?? this.#beginFromScreen(reading, now);
    if (!turn && reading.activity === 'idle' && reading.ending) this.#transcriptAtRest = reading.transcript;
    if (!turn) return;
    if (reading.signal === 'working') turn.signalledWork = true;
    if (reading.composer && reading.transcript !== turn.transcriptWithOldEnding) turn.transcriptWithOldEnding = null;

    const idle = reading.activity === 'idle' && !context.deciding;
    if (turn.claim && reading.activity !== 'unknown') turn.claim.rests = idle;
    // An agent that was sent back to work can still fail, or be interrupted, with no hook to say so.
    const screenDecides = idle || turn.claim?.mayHaveFailed;
    const shown = screenDecides && turn.transcriptWithOldEnding === null ? reading.ending : null;
    if (shown && (turn.claim || !mayBeOld(shown, reading.transcript, turn))) {
      this.#end(this.#outcome(shownEnd(shown)), reading, now);
      return;
    }
    // The ending from before is back, or this turn has ended in just the same words. A hook may yet say which.
    const rest = shown
      ? { outcome: this.#outcome(interruptionOf(turn) ?? shownEnd(shown)), ms: REST_MS }
      : this.#endingIfUnchanged(turn, reading, context);
    turn.endsAt = rest ? Math.min(turn.endsAt, now + rest.ms) : Infinity;
    if (!rest || now < turn.endsAt) return;
    if (context.isCurrent()) this.#end(rest.outcome, reading, now);
    else turn.endsAt = now + CATCH_UP_MS;
  }

  /** Gives up on the open turn. Unless the agent was at rest after a stop hook, nothing is known of how it went. */
  drop(reading: Reading, now: number): void {
    if (!this.#turn) return;
    this.#turn.accountedFor = true;
    const { claim } = this.#turn;
    this.#end(claim?.rests ? claim : this.#outcome(NO_RESULT), reading, now);
  }

  /** How the turn ends if the screen stays as it is, and after how long. Null if this screen proves nothing. */
  #endingIfUnchanged(
    turn: Turn,
    reading: Reading,
    { hooksActive, deciding }: TurnContext,
  ): { outcome: TurnConclusion; ms: number } | null {
    const idle = reading.activity === 'idle' && !deciding;
    if (turn.claim && idle) return { outcome: turn.claim, ms: CLAIMED_REST_MS };
    // A tool's dialog hides whether the agent works on. Behind a menu or an offer, the status signal would show it.
    const hidden = reading.dialog ? TOOL_DIALOGS.includes(reading.dialog.kind) : deciding;
    const works = hidden || reading.activity === 'working' || reading.signal === 'working';
    if (turn.claim) return works ? null : { outcome: turn.claim, ms: REST_MS };
    const end = idle ? endWithoutStopHook(turn, reading, hooksActive) : null;
    return end && { outcome: this.#outcome(end), ms: REST_MS };
  }

  #takeLatePromptHook(now: number): boolean {
    const isLate = now < this.#latePromptHookUntil;
    this.#latePromptHookUntil = -Infinity;
    return isLate;
  }

  #hearPrompt(event: HookEvent, reading: Reading, now: number): void {
    if (event.turn !== null && this.#ended.get(event.turn)?.source === 'hook') return;
    // A prompt that names the running turn has only joined its queue.
    const joins = event.turn !== null && event.turn === this.#turn?.agentTurnId;
    if (this.#turn?.claim && !joins) this.#end(this.#turn.claim, reading, now);
    this.#hearWork(event, reading, now);
  }

  #hearCall(event: HookEvent, reading: Reading, now: number): void {
    // A call's hook may still have been on its way when its turn was cut short.
    const ended = event.turn === null ? undefined : this.#ended.get(event.turn);
    if (ended?.source === 'hook' && ended.result !== 'success') return;
    if (!this.#turn && reading.activity === 'idle' && reading.ending) return;
    this.#endIfAnotherTurn(event, reading, now);
    const turn = this.#hearWork(event, reading, now);
    turn.claim = null;
    turn.endsAt = Infinity;
  }

  #hearWork(event: HookEvent, reading: Reading, now: number): Turn {
    const turn = this.#turn ?? this.#begin('hook', reading, now);
    turn.agentTurnId = event.turn ?? turn.agentTurnId;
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
    if (errorClass === 'prompt_refused' && this.#refusalHookIsDue) {
      this.#refusalHookIsDue = false;
      if (!this.#turn) this.last = end;
      return;
    }
    const earlier = id === null ? undefined : this.#ended.get(id);
    const late = earlier !== undefined && this.#turn?.agentTurnId !== id && this.#turn?.agentTurnId !== null;
    const precedesPromptHook = errorClass === 'prompt_refused' && !this.#turn?.hooked;
    if (precedesPromptHook) this.#latePromptHookUntil = now + LATE_PROMPT_HOOK_MS;
    const repeated = id === null && !this.#turn && !precedesPromptHook && this.count > 0 && this.last.source !== 'none';
    if (late || (repeated && this.#workWouldBe !== 'queued')) {
      // The hook knows better than the screen did how the turn ended, but the turn does not end twice.
      if (!this.#turn && earlier?.source !== 'hook' && !mayHaveFailed) this.last = end;
      return;
    }
    this.#endIfAnotherTurn(event, reading, now);
    const turn = this.#hearWork(event, reading, now);
    const outcome = { ...this.#outcome(end), message };
    turn.claim = { ...outcome, mayHaveFailed, rests: false };
    turn.endsAt = Infinity;
    if (result !== 'success') this.#end(outcome, reading, now);
  }

  /** A hook that names another turn shows that the open turn's stop hook was right. */
  #endIfAnotherTurn({ turn: id }: HookEvent, reading: Reading, now: number): void {
    const { claim, agentTurnId } = this.#turn ?? {};
    if (claim && id !== null && agentTurnId !== null && id !== agentTurnId) this.#end(claim, reading, now);
  }

  #beginFromScreen(reading: Reading, now: number): Turn | null {
    const lagging = now - this.#heardAt < LAG_MS;
    if (reading.activity === 'idle' && (this.#workWouldBe === 'tail' || !lagging)) this.#workWouldBe = 'new';
    if (reading.activity !== 'working' || this.#workWouldBe === 'tail' || lagging) return null;
    return this.#begin('screen', reading, now);
  }

  #begin(source: 'hook' | 'screen', reading: Reading, now: number): Turn {
    const turn: Turn = {
      id: newId('turn'),
      agentTurnId: null,
      session: null,
      hooked: false,
      accountedFor: source === 'hook' || this.#workWouldBe === 'queued' || now - this.#heardAt < 2 * LAG_MS,
      transcriptWithOldEnding: reading.ending && reading.transcript,
      transcriptBefore: this.#transcriptAtRest,
      signalledWork: false,
      stoppedBy: null,
      subagentEnd: null,
      claim: null,
      endsAt: Infinity,
    };
    this.#turn = turn;
    this.#sideQuestion = false;
    this.count++;
    this.#listener.started(turn.id, source, now);
    return turn;
  }

  #outcome(end: TurnEnd): TurnConclusion {
    return { end, message: null, subagents: this.#listener.subagents() };
  }

  #end(reported: TurnConclusion, reading: Reading, now: number): void {
    const turn = this.#turn;
    if (!turn) return;
    const wasCutShort = turn.lostCall && reported.end.result === 'success';
    const outcome: TurnConclusion = wasCutShort
      ? { ...reported, end: { ...reported.end, result: 'interrupted' } }
      : reported;
    this.#turn = null;
    this.#workWouldBe = reading.pendingInput === 'yes' ? 'queued' : reading.activity === 'idle' ? 'new' : 'tail';
    this.last = outcome.end;
    const { source, error_class } = outcome.end;
    this.#refusalHookIsDue = turn.hooked && source === 'screen' && error_class === 'prompt_refused';
    this.endedAt = now;
    if (turn.agentTurnId) this.#ended.set(turn.agentTurnId, outcome.end);
    this.#listener.ended(turn.id, outcome, !turn.accountedFor, now);
  }
}

function shownEnd({ result, errorClass, words }: Ending): TurnEnd {
  return withWords({ result, source: 'screen', error_class: errorClass }, words);
}

function withWords(end: TurnEnd, words: string | null | undefined): TurnEnd {
  return end.error_class === 'prompt_refused' && words ? { ...end, detail: words.slice(0, LONGEST_DETAIL) } : end;
}

/** An interrupt can take its prompt off the screen again, which leaves the turn before at the end of the transcript. */
function mayBeOld({ result }: Ending, transcript: string, turn: Turn): boolean {
  return transcript === turn.transcriptBefore || (turn.stoppedBy === 'screen' && result !== 'interrupted');
}

function interruptionOf({ stoppedBy }: Turn): TurnEnd | null {
  return stoppedBy && { result: 'interrupted', source: stoppedBy, error_class: null };
}

/** How a turn will have ended if the screen stays idle; null if an idle screen proves nothing. */
function endWithoutStopHook(turn: Turn, reading: Reading, hooksActive: boolean): TurnEnd | null {
  // Working hooks report every turn that finishes, so one that stops without a word was cut short.
  if (turn.stoppedBy) return interruptionOf(turn);
  if (!turn.hooked || !hooksActive) return { result: 'success', source: 'screen', error_class: null };
  if (turn.signalledWork && reading.signal === 'idle')
    return turn.subagentEnd ?? { result: 'interrupted', source: 'status', error_class: null };
  return null;
}
