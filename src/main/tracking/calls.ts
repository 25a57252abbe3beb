/**
 * The tool calls that an agent has announced and not finished. A call whose pre-tool hook has returned is _open_: its
 * dialog may come at any moment, and the user's own hooks can put that moment off by any time. Only proof closes it.
 */
import { Recent } from '../../shared/recent.ts';
import type { HookEvent } from '../providers/hook-event.ts';
import { type Reading, squash } from '../providers/reading.ts';
import type { Memory } from '../store/memory.ts';

/** No hook ends a call that was denied or interrupted, so the oldest are forgotten. */
const MAX_CALLS = 1024;

interface Call {
  /** `held` is behind the fence. A `closed` call has asked, or must pass another hook before it asks. */
  stage: 'held' | 'open' | 'closed' | 'running';
  readonly subagent: string | null;
  readonly replacesDialog: boolean;
  /** What the screen shows while this call runs, squashed. Empty if the screen cannot show that. */
  readonly subject: string;
  /** A matching row was on screen before this call was released, so that row belongs to some earlier call. */
  rowIsOld: boolean;
}

export class Calls {
  readonly #calls = new Recent<string, Call>(MAX_CALLS);
  #heardAny = false;
  /** A request or a result came with no pre-tool hook before it, so holding those hooks holds nothing back. */
  fenceBypassed = false;
  /** When a call last became open. */
  openedAt = -Infinity;

  keepIn(memory: Memory): void {
    memory.keepMap('calls', this.#calls);
    const fence = memory.keep('fence', () => ({ heardAny: this.#heardAny, bypassed: this.fenceBypassed }));
    [this.#heardAny, this.fenceBypassed] = [fence.heardAny, fence.bypassed];
    // A hook that the last core held is posted again, but its agent may have gone on without the reply.
    for (const call of this.#calls.values()) if (call.stage === 'held') call.stage = 'open';
  }

  /** A call of the main agent's may have got past with no core to hear of it. Only the end of its turn closes it. */
  assumeOneOpen(): void {
    this.#calls.set('assumed', { stage: 'open', subagent: null, replacesDialog: false, subject: '', rowIsOld: true });
  }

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
        const { subagent, replacesDialog = false } = event;
        this.#calls.set(event.call, { stage, subagent, replacesDialog, subject, rowIsOld: true });
        this.#heardAny = true;
        this.fenceBypassed = false;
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
        if (!this.#heardAny && !event.isNoCall) this.fenceBypassed = true;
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
    if (this.#calls.size === 0) this.fenceBypassed = true;
  }

  /** A tool's dialog has opened that no hook described. Calls that wait in the `DialogQueue` open theirs in order. */
  dialogShown(): void {
    const call = this.#calls.values().find(({ replacesDialog, stage }) => replacesDialog && stage === 'open');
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

  /** Forgets the calls of an agent whose turn is over. Null is the main agent. */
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
