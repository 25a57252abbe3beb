/**
 * The tool calls that an agent has announced and not finished. A call whose pre-tool hook has returned is _open_: its
 * dialog may come at any moment, and the user's own hooks can put that moment off by any time. Only proof closes it.
 */
import { Recent } from '../../shared/recent.ts';
import type { HookEvent } from '../providers/hook-event.ts';
import { type Reading, squash } from '../providers/reading.ts';

/** No hook ends a call that was denied or interrupted, so the oldest are forgotten. */
const MAX_CALLS = 1024;

interface Call {
  /** `held` is behind the fence. A `closed` call has asked, or must pass another hook before it asks. */
  stage: 'held' | 'open' | 'closed' | 'running';
  readonly subagent: string | null;
  readonly takesTurns: boolean;
  /** Squashed, and empty if the screen cannot show this call running. */
  readonly subject: string;
  /** A row that was on screen before the call was released is some earlier call's. */
  rowIsOld: boolean;
}

export class Calls {
  readonly #calls = new Recent<string, Call>(MAX_CALLS);
  #heardAny = false;
  /** A request or a result came with no pre-tool hook before it, so holding those hooks holds nothing back. */
  bypassed = false;
  /** When a call last became open. */
  openedAt = -Infinity;

  get anyOpen(): boolean {
    return this.#calls.values().some(({ stage }) => stage === 'open');
  }

  isRunning(id: string): boolean {
    return this.#calls.get(id)?.stage === 'running';
  }

  hear(event: HookEvent): void {
    switch (event.kind) {
      case 'call_starting': {
        const [stage, subject] = [event.asksByHook ? 'closed' : 'held', squash(event.subject ?? '')] as const;
        const { subagent, takesTurns = false } = event;
        this.#calls.set(event.call, { stage, subagent, takesTurns, subject, rowIsOld: true });
        this.#heardAny = true;
        this.bypassed = false;
        break;
      }
      case 'call_asking':
        this.#move(event.call, 'closed');
        break;
      case 'call_running':
        this.#move(event.call, 'running');
        break;
      case 'call_settled':
        this.#calls.delete(event.call);
        if (!this.#heardAny) this.bypassed = true;
        break;
      case 'subagent_ended':
        this.endAllOf(event.subagent ?? '');
        break;
    }
  }

  /** The call's pre-tool hook has returned. */
  released(id: string, now: number): void {
    if (this.#calls.get(id)?.stage !== 'held') return;
    this.#move(id, 'open');
    this.openedAt = now;
  }

  /** The agent asks for permission, by a hook or on screen. */
  permissionAsked(): void {
    if (this.#calls.size === 0) this.bypassed = true;
  }

  /** A tool's dialog has opened that no hook described. Calls that take turns open theirs in order. */
  dialogShown(): void {
    const call = this.#calls.values().find(({ takesTurns, stage }) => takesTurns && stage === 'open');
    if (call) call.stage = 'closed';
  }

  /** Closes each call that the screen newly shows running. A row that could be either of two calls is neither's. */
  observe({ running, composer }: Reading): void {
    if (!composer || !running) return;
    const calls = [...this.#calls.values()];
    const rows = running.map(squash).filter((row) => row !== '');
    const owners = rows.map((row) => calls.filter(({ subject }) => subject.startsWith(row)));
    for (const call of calls) {
      const own = owners.filter((candidates) => candidates.includes(call));
      if (own.length === 0) call.rowIsOld = false;
      else if (call.stage === 'held') call.rowIsOld = true;
      else if (!call.rowIsOld && own.some(({ length }) => length <= own.length)) call.stage = 'running';
    }
  }

  /** That agent's turn is over. Null is the main agent. */
  endAllOf(subagent: string | null): void {
    for (const [id, call] of this.#calls) if (call.subagent === subagent) this.#calls.delete(id);
  }

  clear(): void {
    this.#calls.clear();
  }

  #move(id: string, stage: Call['stage']): void {
    const call = this.#calls.get(id);
    if (call) call.stage = stage;
  }
}
