/**
 * Works out which agent made each tool call. Kimi's pre-tool hook names no agent, and a call's id is unique only within
 * its agent. Later hooks and records of the call name both.
 */
import { Recent } from '../../../shared/recent.ts';
import type { Memory } from '../../store/memory.ts';

const MAX_CALLS = 1024;

export interface Call {
  /** The same as `theirId`, unless another agent's call already has that. */
  readonly id: string;
  readonly theirId: string;
  /** The agents that may have made it, until `agent` is known. */
  readonly candidates: Set<string>;
  /**
   * When the last turn to begin before this call was announced. A turn that ended earlier cannot have made the call.
   */
  readonly after: number;
  agent: string | null;
  settled: boolean;
  /** It was settled by the answer to its dialog, and its end is still to be reported. */
  mayStillRun?: boolean;
}

export class Calls {
  readonly #calls = new Recent<string, Call>(MAX_CALLS);
  #count = 0;

  keepIn(memory: Memory): void {
    memory.keepMap('calls', this.#calls);
    this.#count = memory.keep('call count', () => ({ count: this.#count })).count;
  }

  start(theirId: string, candidates: Iterable<string>, after: number): Call {
    this.#count++;
    const id = this.#calls.has(theirId) ? `${theirId}#${this.#count}` : theirId;
    const call = { id, theirId, candidates: new Set(candidates), after, agent: null, settled: false };
    this.#calls.set(id, call);
    return call;
  }

  /**
   * The call that this agent reports on, which from now on counts as that agent's. Two agents' calls with one id may be
   * taken for each other, but each of the two still needs a report of its own.
   */
  find(theirId: string, agent: string): Call | undefined {
    const alike = [...this.#calls.values()].filter((call) => call.theirId === theirId);
    const unclaimed = alike.filter((call) => call.agent === null);
    const call =
      alike.find((other) => other.agent === agent) ??
      unclaimed.find((other) => other.candidates.has(agent)) ??
      unclaimed[0];
    if (call) call.agent = agent;
    return call;
  }

  /** The agent's turn ended at `time`. Gives the unsettled calls that it made, or that no other agent can have made. */
  abandonedBy(agent: string, time: number): Call[] {
    return [...this.#calls.values()].filter((call) => {
      if (call.after > time && call.agent === null) return false;
      const wasCandidate = call.candidates.delete(agent);
      return !call.settled && (call.agent === null ? wasCandidate && call.candidates.size === 0 : call.agent === agent);
    });
  }
}
