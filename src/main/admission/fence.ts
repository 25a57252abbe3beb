/**
 * An agent waits for its pre-tool hook before it can draw that tool's dialog. While the fence is up those replies are
 * held, so no such dialog can open under an automatic key.
 */
import { Recent } from '../../shared/recent.ts';
import type { HookEvent } from '../providers/hook-event.ts';

export class Fence {
  /** The released calls whose outcome is not known, each with the sub-agent that made it. */
  readonly #released = new Recent<string, string | null>(256);
  #held: ((now: number) => void)[] | null = null;
  #stirredAt = -Infinity;
  readonly #settleMs: () => number;

  /** A call that has drawn no dialog `settleMs` after its release is taken to need none. */
  constructor(settleMs: () => number) {
    this.#settleMs = settleMs;
  }

  /** From this moment on, a call that was released earlier can no longer have a dialog on the way. */
  get settledAt(): number {
    return this.#released.size === 0 ? -Infinity : this.#stirredAt + this.#settleMs();
  }

  raise(): void {
    this.#held ??= [];
  }

  lift(now: number): void {
    const held = this.#held ?? [];
    this.#held = null;
    for (const release of held) release(now);
  }

  /** Lets a starting call's hook return: at once, or when the fence is lifted. */
  admit(call: string, subagent: string | null, now: number, reply: () => void): void {
    this.pass(now, () => {
      this.#released.set(call, subagent);
      reply();
    });
  }

  /** The same for any other hook that a dialog may be waiting behind, such as that of the call before its own. */
  pass(now: number, reply: () => void): void {
    const release = (at: number): void => {
      this.stir(at);
      reply();
    };
    if (this.#held) this.#held.push(release);
    else release(now);
  }

  /** Agents take their calls in turn, so when one decision or call ends, the next one's dialog may follow. */
  stir(now: number): void {
    this.#stirredAt = now;
  }

  hear(event: HookEvent, now: number): void {
    if (event.kind === 'call_asking' || event.kind === 'call_settled') {
      this.#released.delete(event.call);
      this.stir(now);
    } else if (event.kind === 'turn_ended' || event.kind === 'subagent_ended') {
      for (const [call, subagent] of this.#released) if (subagent === event.subagent) this.#released.delete(call);
    }
  }
}
