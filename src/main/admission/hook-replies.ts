/** Decides when each of an agent's hooks gets its reply. The agent waits for that reply before it runs a call or asks about it. */
import { createHash } from 'node:crypto';
import { addAbortListener } from 'node:events';
import { isAbridged } from '../../shared/abridged.ts';
import type { WaitingHook } from '../decisions/decisions.ts';
import type { HookEvent, HookReply } from '../providers/hook-event.ts';
import type { HookLimits } from '../providers/hook-setup.ts';
import type { Memory } from '../store/memory.ts';
import { DialogQueue } from './fence.ts';
import { echoedAt } from './guard.ts';
import { type Hold, REFUSAL, type WaitingCall } from './hold.ts';
import type { Target } from './target.ts';
import { TypingPause } from './typing.ts';

export class HookReplies {
  readonly #target: Target;
  readonly #hold: Hold;
  readonly #memory: Memory;
  readonly #typing: TypingPause;
  readonly #dialogQueue = new DialogQueue();

  constructor(target: Target, hold: Hold, limits: HookLimits, memory: Memory) {
    this.#target = target;
    this.#hold = hold;
    this.#memory = memory;
    // A call may come here from a hold that was released at its last moment.
    this.#typing = new TypingPause(limits.refuseMs - limits.endTurnMs);
    this.#dialogQueue.keepIn(memory);
  }

  /** When to call `observe` again. */
  get deadlines(): number[] {
    const typing = this.#typing.nextDeadline;
    return [this.#dialogQueue.nextDeadline, typing, typing < Infinity ? echoedAt(this.#target) : Infinity];
  }

  /** Null for a hook that need not wait, and a promise of null for one whose reply says nothing. */
  to(event: HookEvent, payload: unknown, cancelled: AbortSignal): Promise<object | null> | null {
    switch (event.kind) {
      case 'call_starting':
        return this.#admitCall(event, payload, cancelled);
      case 'call_settled':
        // The next call's dialog may wait behind this hook.
        return new Promise((reply) => this.#target.fence.pass(() => reply(null)));
      case 'call_asking':
        return event.reply ? this.#awaitAnswer(event, event.reply, cancelled) : this.#admitDialog(event, cancelled);
      default:
        return null;
    }
  }

  /** The user has pressed a key. */
  typed(now: number): void {
    const { provider, tracker } = this.#target;
    if (provider.dialogsTakeTyping) this.#typing.typed(tracker.reading, now);
  }

  observe(now: number): void {
    const { reading } = this.#target.tracker;
    this.#typing.observe(reading, now >= echoedAt(this.#target), now);
    this.#dialogQueue.observe(reading, now);
  }

  /** The program is gone, so no hook waits for typing or for a dialog any more. */
  close(): void {
    this.#typing.open();
    this.#dialogQueue.open();
  }

  /** A call passes, in this order: a hold, the user's typing, any dialog that it would replace, and the fence. */
  #admitCall(
    event: HookEvent & { kind: 'call_starting' },
    payload: unknown,
    cancelled: AbortSignal,
  ): Promise<object | null> {
    const { tracker, decisions, fence, clock } = this.#target;
    const { call, subagent, asks, asksByHook, replacesDialog, summary } = event;
    const [turn, heardAt] = [tracker.turns.open, clock.now()];
    const fingerprint = (): string => createHash('sha256').update(JSON.stringify(payload)).digest('base64');
    return new Promise((reply) => {
      const refuse = (): void => reply({ refusal: REFUSAL });
      const goesOnHold = (): boolean =>
        summary !== undefined &&
        this.#putOnHold({ fingerprint, summary, subagent, turn, heardAt, cancelled, proceed: admit, refuse });
      const passFence = (): void =>
        fence.pass(() => {
          // A hold may have begun while the call waited for something else.
          if (goesOnHold()) return;
          tracker.calls.released(call, clock.now());
          if (asks && !cancelled.aborted) decisions.ask({ call, subagent, ask: asks }, null);
          reply(null);
        });
      const passDialogs = (): void => (replacesDialog ? this.#dialogQueue.wait(passFence) : passFence());
      const admit = (): void => {
        if (goesOnHold()) return;
        // Such a call's dialog waits for a later hook, so the call itself need not wait for the user.
        if (asksByHook) passDialogs();
        else this.#typing.pass(passDialogs, clock.now());
      };
      admit();
    });
  }

  /** Says whether there is a hold for the call to wait in. */
  #putOnHold(call: WaitingCall): boolean {
    if (!this.#hold.isOn) return false;
    this.#hold.add(call, this.#target.clock.now());
    this.#memory.changed();
    addAbortListener(call.cancelled, () => this.#target.refresh());
    // A fence that comes down lets calls by from outside any refresh, or from the middle of one.
    queueMicrotask(() => this.#target.refresh());
    return true;
  }

  /** A request that is answered by keys. If its dialog waits for this hook, it counts only once the fence lets it by. */
  #admitDialog(event: HookEvent & { kind: 'call_asking' }, cancelled: AbortSignal): Promise<null> {
    const { decisions, fence, clock } = this.#target;
    const { call, subagent, ask, holdsDialog, replacesDialog } = event;
    return new Promise((reply) => {
      const admit = (): void => {
        if (!holdsDialog || !cancelled.aborted) decisions.ask({ call, subagent, ask }, null);
        if (replacesDialog) this.#dialogQueue.wait(() => fence.pass(() => reply(null)));
        else reply(null);
      };
      if (holdsDialog) this.#typing.pass(() => fence.pass(admit), clock.now());
      else admit();
    });
  }

  #awaitAnswer(
    { call, subagent, ask }: HookEvent & { kind: 'call_asking' },
    replyFor: HookReply,
    cancelled: AbortSignal,
  ): Promise<object | null> {
    const { tracker, decisions, clock } = this.#target;
    return new Promise((reply) => {
      const waitingHook: WaitingHook = (answer) => {
        const carrying = answer && replyFor(answer);
        // A reply may give the call's input back, and the agent must never act on an abridged one.
        if (answer && (!carrying || isAbridged(JSON.stringify(carrying)))) return false;
        reply(carrying);
        return true;
      };
      decisions.ask({ call, subagent, ask }, waitingHook);
      addAbortListener(cancelled, () => {
        // A cancelled permission hook is all that some agents say of a denial.
        if (decisions.abandon(waitingHook, clock.now())) tracker.turns.stoppedBy('cancelled_hook');
        reply(null);
        this.#target.refresh();
      });
    });
  }
}
