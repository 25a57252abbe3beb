/** Tells the turn that answers one submission from those before and after it. */
import type { AgentEvent } from '../../shared/events.ts';
import type { TurnOutcome } from '../../shared/waits.ts';
import { describeSubmission } from '../../shared/wording.ts';
import type { Pane } from '../agents/pane.ts';
import { describeFailedTurn, endsTheWork, type TurnEnd } from './turn-end.ts';

export class PromptTurn {
  readonly #submissionId: string;
  #submission: Extract<AgentEvent, { kind: 'submission_changed' }> | null = null;
  #turnIsOpen = false;
  /** It was sent into a running turn. The agent may take it up in that one or in a later one, and does not say which. */
  #joined = false;
  #end: TurnEnd | null = null;
  /** A turn has ended after its own, and the pane's last message is that one's. */
  #superseded = false;
  #gone = false;

  constructor(submissionId: string) {
    this.#submissionId = submissionId;
  }

  hear(event: AgentEvent): void {
    if (event.kind === 'submission_changed' && event.submission_id === this.#submissionId) {
      if (event.state === 'unconfirmed') [this.#joined, this.#end] = [this.#turnIsOpen, null];
      this.#submission = event;
    } else if (event.kind === 'turn_started') {
      this.#turnIsOpen = true;
    } else if (event.kind === 'turn_ended') {
      this.#turnIsOpen = false;
      if (this.#ended) this.#superseded = true;
      else if (this.#submission) this.#end = event;
    } else if (event.kind === 'agent_exited' || event.kind === 'agent_left' || event.kind === 'agent_closed') {
      this.#turnIsOpen = false;
      this.#gone = this.#submission !== null;
    }
  }

  outcome(pane: Pane): TurnOutcome | null {
    const state = this.#submission?.state ?? 'unconfirmed';
    const { turn, stability, surface, subagents } = pane.state();
    const resting = turn.phase === 'ready' && stability.stable && surface.pending_input === 'no' && subagents === 0;
    if (!this.#ended && this.#gone) return { state: 'failed', detail: 'The agent exited.', reply: null };
    const goesOn = state === 'unconfirmed' || (state === 'confirmed' && !this.#ended);
    if (goesOn && !resting) return null;
    if (this.#end && this.#end.result !== 'success' && (state === 'confirmed' || state === 'unconfirmed'))
      return { state: 'failed', detail: describeFailedTurn(this.#end), reply: null };
    if (state !== 'confirmed') return { state, detail: describeSubmission(state, pane.name), reply: null };
    // A command may start no turn.
    return { state: 'completed', detail: null, reply: this.#end && !this.#superseded ? pane.lastMessage() : null };
  }

  get #ended(): boolean {
    const confirmed = this.#submission?.state === 'confirmed';
    return confirmed && !this.#joined && this.#end !== null && endsTheWork(this.#end);
  }
}
