/** When turns begin and how they end. One that a hook opened ends by a hook or by positive evidence, never by silence. */
import { Recent } from '../../shared/recent.ts';
import type { TrackedState } from '../../shared/state.ts';
import type { HookEvent } from '../providers/hook-event.ts';
import type { Reading } from '../providers/reading.ts';

/** Status signals flicker between phases and between queued turns. */
const REST_MS = 500;
/** The screen trails the hooks: work that it shows this soon after a hook belongs to that hook. */
const LAG_MS = 500;

export type TurnEnd = TrackedState['last_turn'];
export const NO_RESULT: TurnEnd = { result: 'none', source: 'none', error_class: null };

interface Turn {
  /** The agent's own id for it. */
  id: string | null;
  /** A hook said that it is running. */
  hooked: boolean;
  /** Hooks account for it in some way, so it is no sign that they have failed. */
  accountedFor: boolean;
  /** The transcript at its start, for as long as that closes with the ending of the turn before. */
  inherited: string | null;
  signalledWork: boolean;
  hookCancelled: boolean;
  /** The latest ending that was put down to a sub-agent. Where hooks name no agent, it may have been this turn's. */
  strayEnd: TurnEnd | null;
  /** What a hook that cannot tell a failure said of its end. It stands once the screen has had its say. */
  claimedEnd: TurnEnd | null;
  restingSince: number | null;
}

export interface TurnListener {
  started(source: 'hook' | 'screen', now: number): void;
  ended(end: TurnEnd, unheard: boolean, now: number): void;
}

export class Turns {
  readonly #listener: TurnListener;
  readonly #endedIds = new Recent<string, TurnEnd['source']>(64);
  #turn: Turn | null = null;
  /** What work on screen would be, with no turn open: the last turn's tail, a new turn, or a queued prompt's turn. */
  #next: 'tail' | 'new' | 'queued' = 'tail';
  #heardAt = -Infinity;
  /** A prompt went to a side agent, whose hooks look like the main agent's. */
  #sideQuestion = false;
  last: TurnEnd = NO_RESULT;
  endedAt = -Infinity;
  /** How many have begun. */
  count = 0;

  constructor(listener: TurnListener) {
    this.#listener = listener;
  }

  get hooked(): boolean {
    return this.#turn?.hooked ?? false;
  }

  get nextDeadline(): number {
    return (this.#turn?.restingSince ?? Infinity) + REST_MS;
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
        this.#sideQuestion = !this.#turn && this.#next !== 'queued' && reading.composer?.route === 'elsewhere';
        if (!this.#sideQuestion) this.#hearWork(event.turn, reading, now);
        break;
      case 'turn_started':
        this.#hearWork(event.turn, reading, now);
        break;
      case 'call_starting':
        // A call's hook may still have been on its way when its turn was cut short.
        if (this.#turn || reading.activity !== 'idle' || !reading.ending) this.#hearWork(event.turn, reading, now);
        break;
      case 'turn_ended': {
        const end = { result: event.result, source: 'hook', error_class: event.errorClass } as const;
        if (!event.mayHaveFailed) this.#hearEnd(event.turn, end, reading, now);
        else if (this.#turn) this.#turn.claimedEnd = end;
        break;
      }
    }
  }

  /** The agent cancelled a waiting permission hook, which is all that some say of a denial. */
  hookCancelled(): void {
    if (this.#turn) this.#turn.hookCancelled = true;
  }

  /** `trusted` is whether the hook channel is active, and `deciding` whether a decision is pending. */
  observe(reading: Reading, { trusted, deciding }: { trusted: boolean; deciding: boolean }, now: number): void {
    const turn = this.#turn ?? this.#notice(reading, now);
    if (!turn) return;
    if (reading.signal === 'working') turn.signalledWork = true;
    if (reading.composer && reading.transcript !== turn.inherited) turn.inherited = null;

    const idle = reading.activity === 'idle' && !deciding;
    if ((idle || turn.claimedEnd) && reading.ending && turn.inherited === null) {
      this.#end(
        { result: reading.ending.result, source: 'screen', error_class: reading.ending.errorClass },
        reading,
        now,
      );
      return;
    }
    if (idle && turn.claimedEnd) {
      this.#end(turn.claimedEnd, reading, now);
      return;
    }
    // Behind a menu or a dialog the screen has no say, so a claimed end stands after the same wait as any other.
    const unopposed = reading.activity === 'working' ? null : turn.claimedEnd;
    const end = idle ? endAfterRest(turn, reading, trusted) : unopposed;
    turn.restingSince = end ? (turn.restingSince ?? now) : null;
    if (end && now >= this.nextDeadline) this.#end(end, reading, now);
  }

  /** Gives up on the open turn, with no claim about how it went. */
  drop(reading: Reading, now: number): void {
    if (!this.#turn) return;
    this.#turn.accountedFor = true;
    this.#end(NO_RESULT, reading, now);
  }

  #hearWork(id: string | null, reading: Reading, now: number): void {
    if (id !== null && this.#endedIds.get(id) === 'hook') return;
    // A queued prompt can follow with no moment of rest on screen.
    if (this.#turn?.claimedEnd) this.#end(this.#turn.claimedEnd, reading, now);
    const turn = this.#turn ?? this.#begin('hook', reading, now);
    turn.id = id ?? turn.id;
    turn.hooked = true;
    turn.hookCancelled = false;
  }

  #hearEnd(id: string | null, end: TurnEnd, reading: Reading, now: number): void {
    if (this.#sideQuestion) {
      this.#sideQuestion = false;
      return;
    }
    const endedBy = id === null ? undefined : this.#endedIds.get(id);
    const late = endedBy !== undefined && this.#turn?.id !== id && (this.#turn === null || this.#turn.id !== null);
    const repeated = id === null && this.#turn === null && this.last.source !== 'none' && this.#next !== 'queued';
    if (late || repeated) {
      // The hook knows better than the screen did how the turn ended, but the turn does not end twice.
      if (!this.#turn && endedBy !== 'hook') this.last = end;
      return;
    }
    const turn = this.#turn ?? this.#begin('hook', reading, now);
    turn.id = id ?? turn.id;
    this.#end(end, reading, now);
  }

  #notice(reading: Reading, now: number): Turn | null {
    const lagging = now - this.#heardAt < LAG_MS;
    if (reading.activity === 'idle' && (this.#next === 'tail' || !lagging)) this.#next = 'new';
    if (reading.activity !== 'working' || this.#next === 'tail' || lagging) return null;
    return this.#begin('screen', reading, now);
  }

  #begin(source: 'hook' | 'screen', reading: Reading, now: number): Turn {
    this.#turn = {
      id: null,
      hooked: false,
      accountedFor: source === 'hook' || this.#next === 'queued' || now - this.#heardAt < 2 * LAG_MS,
      inherited: reading.ending && reading.transcript,
      signalledWork: false,
      hookCancelled: false,
      strayEnd: null,
      claimedEnd: null,
      restingSince: null,
    };
    this.#sideQuestion = false;
    this.count++;
    this.#listener.started(source, now);
    return this.#turn;
  }

  #end(end: TurnEnd, reading: Reading, now: number): void {
    const turn = this.#turn;
    this.#turn = null;
    this.#next = reading.pendingInput === 'yes' ? 'queued' : reading.activity === 'idle' ? 'new' : 'tail';
    this.last = end;
    this.endedAt = now;
    if (turn?.id) this.#endedIds.set(turn.id, end.source);
    this.#listener.ended(end, turn?.accountedFor === false, now);
  }
}

/** How a turn will have ended if the screen stays idle; null if an idle screen proves nothing. */
function endAfterRest(turn: Turn, reading: Reading, trusted: boolean): TurnEnd | null {
  if (!turn.hooked || !trusted) return { result: 'success', source: 'screen', error_class: null };
  // Working hooks report every turn that finishes, so one that stops without a word was cut short.
  if (turn.hookCancelled) return { result: 'interrupted', source: 'cancelled_hook', error_class: null };
  if (turn.signalledWork && reading.signal === 'idle')
    return turn.strayEnd ?? { result: 'interrupted', source: 'status', error_class: null };
  return null;
}
