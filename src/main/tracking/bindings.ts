/**
 * Which turn answers which submission. This is decided here, once, and everything that waits for a prompt's work reads
 * the two events that come of it: `submission_bound` and `submission_finished`.
 */
import type { AgentEvent } from '../../shared/events.ts';
import { Recent } from '../../shared/recent.ts';
import type { Memory } from '../store/memory.ts';
import type { TurnConclusion } from './turns.ts';

/** A submission may be bound to a turn that has already ended, but never to one this far back. */
const REMEMBERED_TURNS = 64;

interface KnownTurn {
  readonly id: string;
  readonly outcome: Omit<TurnConclusion, 'message'> | null;
}

interface Binding {
  /** The number of the turn that is followed now. */
  turn: number;
  /** The latest of its turns that has begun. */
  latest: KnownTurn | null;
}

export class Bindings {
  readonly #report: (event: AgentEvent) => void;
  readonly #turns = new Recent<number, KnownTurn>(REMEMBERED_TURNS);
  readonly #bySubmission = new Map<string, Binding>();

  constructor(report: (event: AgentEvent) => void) {
    this.#report = report;
  }

  keepIn(memory: Memory): void {
    memory.keepMap('bound turns', this.#turns);
    memory.keepMap('bindings', this.#bySubmission);
  }

  /** The turn with this number has begun, or has ended. */
  recordTurn(number: number, turn: KnownTurn): void {
    this.#turns.set(number, turn);
  }

  /** The turn with this number may be over already, or still to come. */
  bind(submissionId: string, turn: number): void {
    this.#bySubmission.set(submissionId, { turn, latest: null });
  }

  /** The agent handed the prompt back before its model saw it. */
  unbind(submissionId: string): void {
    this.#bySubmission.delete(submissionId);
  }

  /**
   * Finishes each submission whose turn is over. One that waits for a turn to begin finishes once the agent is `atRest`,
   * since a slash command or a sub-agent's result may begin none.
   */
  advance(atRest: boolean): void {
    for (const [submissionId, binding] of this.#bySubmission) {
      if (this.#follow(submissionId, binding) ?? atRest) this.#finish(submissionId, binding.latest);
    }
  }

  /** Whether the submission's work is over. Null while that depends on a turn that has not begun. */
  #follow(submission_id: string, binding: Binding): boolean | null {
    for (let turn = this.#turns.get(binding.turn); turn; turn = this.#turns.get(++binding.turn)) {
      if (!binding.latest) this.#report({ kind: 'submission_bound', submission_id, turn_id: turn.id });
      binding.latest = turn;
      if (!turn.outcome) return false;
      // A turn that leaves sub-agents running goes on in the turns that their results start.
      if (turn.outcome.subagents === 0 || turn.outcome.end.result !== 'success') return true;
    }
    return null;
  }

  #finish(submission_id: string, turn: KnownTurn | null): void {
    this.#bySubmission.delete(submission_id);
    this.#report({
      kind: 'submission_finished',
      submission_id,
      turn_id: turn?.id ?? null,
      end: turn?.outcome?.end ?? null,
    });
  }
}
