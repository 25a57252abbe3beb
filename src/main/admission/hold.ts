/**
 * Keeps an agent's tool calls waiting in their pre-tool hooks, until the operator releases it. An agent whose hook times
 * out runs the call, so a wait ends before that, in up to three steps of which each covers a failure of the one before:
 *
 * 1. The turn is interrupted. That takes a key, which cannot go in over a dialog or while the user types.
 * 2. The hook's reply refuses the call.
 * 3. The hook refuses the call by itself, as it must when no core answers. See `providers/hook-setup.ts`.
 */
import type { AgentEvent } from '../../shared/events.ts';
import type { HoldView } from '../../shared/hold.ts';
import type { HookLimits } from '../providers/hook-setup.ts';
import type { Memory } from '../store/memory.ts';

/** What the model is told in place of the call's result. */
export const REFUSAL =
  'The user has put this session on hold, so this tool call was not run. Do not try it again: end your turn and wait.';

/** A tool call whose pre-tool hook waits for our reply. */
export interface WaitingCall {
  /** The same for a hook and for its repetition to the next core. */
  fingerprint(): string;
  readonly summary: string;
  readonly subagent: string | null;
  /** The turn that was open when the hook came, and that moment. */
  readonly turn: string | null;
  readonly heardAt: number;
  readonly cancelled: AbortSignal;
  proceed(): void;
  refuse(): void;
}

interface Wait {
  /** When the agent began to wait, which is before `heardAt` for a hook that an earlier core heard first. */
  readonly since: number;
  /** Its turn may have been sent the interrupt key, so not even a release lets it run. */
  timedOut: boolean;
}

export class Hold {
  readonly #limits: HookLimits;
  readonly #report: (event: AgentEvent) => void;
  readonly #waits = new Map<WaitingCall, Wait>();
  /**
   * The date at which each hook of this turn began to wait, by its fingerprint. A pane's clock will not do for the next
   * core: it stands still between two cores, and the agent's time-out does not.
   */
  readonly #dates = new Map<string, number>();
  #inheritedDates = new Map<string, number>();
  /** The summaries of the calls that have timed out, until the user prompts or releases the agent. */
  #timedOut: string[] = [];
  #turnToEnd: string | null = null;
  isOn = false;

  constructor(limits: HookLimits, report: (event: AgentEvent) => void) {
    this.#limits = limits;
    this.#report = report;
  }

  keepIn(memory: Memory): void {
    memory.keepMap('held since', this.#dates);
    this.#inheritedDates = new Map(this.#dates);
    ({
      isOn: this.isOn,
      timedOut: this.#timedOut,
      turnToEnd: this.#turnToEnd,
    } = memory.keep('hold', () => ({ isOn: this.isOn, timedOut: this.#timedOut, turnToEnd: this.#turnToEnd })));
  }

  /** `obstacle` is why holding hooks may not stop this agent's calls, if there is a reason. */
  view(obstacle: string | null): HoldView | null {
    if (!this.isOn) return null;
    const calls = [...this.#waits].flatMap(([{ summary }, { timedOut }]) => (timedOut ? [] : summary));
    if (obstacle !== null) return { state: 'not_in_force', calls, detail: obstacle };
    if (calls.length > 0) return { state: 'call_waits', calls, detail: null };
    return { state: this.#timedOut.length > 0 ? 'timed_out' : 'at_next_call', calls: this.#timedOut, detail: null };
  }

  /** When to call `observe` again. */
  get nextDeadline(): number {
    const { endTurnMs, refuseMs } = this.#limits;
    return Math.min(...Array.from(this.#waits.values(), (wait) => wait.since + (wait.timedOut ? refuseMs : endTurnMs)));
  }

  /** Keeps a call waiting. The hold must be on. */
  add(call: WaitingCall, now: number): void {
    const fingerprint = call.fingerprint();
    const date = this.#inheritedDates.get(fingerprint);
    const since = date === undefined ? call.heardAt : Math.min(call.heardAt, now - (Date.now() - date));
    this.#dates.set(fingerprint, Date.now() - (now - since));
    this.#waits.set(call, { since, timedOut: false });
  }

  release(): void {
    const waits = [...this.#waits];
    this.isOn = false;
    this.#timedOut = [];
    this.#turnToEnd = null;
    this.#waits.clear();
    this.#forgetDates();
    for (const [call, { timedOut }] of waits) {
      if (timedOut) call.refuse();
      else call.proceed();
    }
  }

  /** The user has prompted the agent again, so what timed out before is old news. */
  prompted(): void {
    this.#timedOut = [];
    if (this.#waits.size === 0) this.#forgetDates();
  }

  /** Some agents leave the hook of an abandoned call waiting, and would run the call when it returned. */
  subagentEnded(subagent: string | null): void {
    for (const call of this.#waits.keys()) if (subagent !== null && call.subagent === subagent) this.#refuse(call);
  }

  observe(openTurn: string | null, now: number): void {
    for (const [call, wait] of this.#waits) {
      const outlivedTurn = call.subagent === null && call.turn !== null && call.turn !== openTurn;
      if (call.cancelled.aborted || outlivedTurn) {
        this.#refuse(call);
        continue;
      }
      if (!wait.timedOut && now >= wait.since + this.#limits.endTurnMs) {
        wait.timedOut = true;
        this.#timedOut = this.#turnToEnd === null ? [call.summary] : [...this.#timedOut, call.summary];
        this.#turnToEnd = openTurn;
        this.#report({ kind: 'hold_timed_out' });
      }
      if (now >= wait.since + this.#limits.refuseMs) this.#refuse(call);
    }
    if (this.#turnToEnd !== openTurn) this.#turnToEnd = null;
  }

  /** Whether the open turn is due to be interrupted. It says so once for each time-out. */
  takeInterrupt(): boolean {
    const isDue = this.#turnToEnd !== null;
    this.#turnToEnd = null;
    return isDue;
  }

  /** The program is gone, or is left to the next core. No call is let through on the way out. */
  close(): void {
    for (const call of this.#waits.keys()) this.#refuse(call);
  }

  #refuse(call: WaitingCall): void {
    this.#waits.delete(call);
    call.refuse();
  }

  #forgetDates(): void {
    this.#dates.clear();
    this.#inheritedDates.clear();
  }
}
