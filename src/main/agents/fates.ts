/** What became of a pane's recent submissions and turns, folded from its events. The queue and the waits read this. */
import type { AgentEvent } from '../../shared/events.ts';
import type { SubmissionState } from '../../shared/prompts.ts';
import { Recent } from '../../shared/recent.ts';
import type { ParkReason } from '../../shared/state.ts';
import type { EndedTurn } from '../providers/provider.ts';
import { providerById } from '../providers/registry.ts';
import type { Memory } from '../store/memory.ts';
import type { TurnEnd } from '../tracking/turns.ts';

const REMEMBERED = 200;
/** This many submissions go to the next core. They are saved with every change, and a reply can be long. */
const HANDED_ON = 12;

/** What the agent said last in one turn, or where its provider is to find that. */
export type Reply = string | null | { readonly profile: string; readonly turn: EndedTurn };

/** Some agents take a moment to make their reply known. */
export async function textOf(reply: Reply): Promise<string | null> {
  if (reply === null || typeof reply === 'string') return reply;
  return (await providerById(reply.profile).findReply?.(reply.turn)) ?? null;
}

export interface Fate {
  readonly state: SubmissionState;
  readonly parkedFor: ParkReason | null;
  /** Only part of the prompt was pasted. */
  readonly wasCutShort?: boolean;
  /** The prompt is proven not to have reached the model. */
  readonly lost: boolean;
  /** The turn that took the prompt up. */
  readonly turnId: string | null;
  /** Set once the work on the prompt is over. A slash command may have had no turn, and so no `end`. */
  readonly work: { readonly end: TurnEnd | null; readonly reply: Reply } | null;
  readonly agentHasGone: boolean;
}

export class Fates {
  readonly #fates = new Recent<string, Fate>(REMEMBERED);
  readonly #replies = new Recent<string, Reply>(REMEMBERED);
  readonly #replyOfLastTurn: (startedAt: number) => Reply;
  #turnStartedAt = 0;
  /** A turn has begun, and has not been seen to end by itself. If the agent starts again now, that turn was cut short. */
  turnUnfinished: boolean;

  /** `replyOfLastTurn` is called as a turn ends, with the date on which it began. */
  constructor(replyOfLastTurn: (startedAt: number) => Reply, turnUnfinished: boolean) {
    this.#replyOfLastTurn = replyOfLastTurn;
    this.turnUnfinished = turnUnfinished;
  }

  keepIn(memory: Memory): void {
    const kept = memory.keep('history', () => ({
      fates: [...this.#fates].slice(-HANDED_ON),
      // A submission finishes with the reply of its last turn, which is the latest to have ended.
      replies: [...this.#replies].slice(-1),
      turnStartedAt: this.#turnStartedAt,
      turnUnfinished: this.turnUnfinished,
    }));
    for (const [id, fate] of kept.fates) this.#fates.set(id, fate);
    for (const [id, reply] of kept.replies) this.#replies.set(id, reply);
    [this.#turnStartedAt, this.turnUnfinished] = [kept.turnStartedAt, kept.turnUnfinished];
  }

  /** What the agent said last in the latest turn to have ended. */
  get lastReply(): Reply {
    return [...this.#replies.values()].at(-1) ?? null;
  }

  fateOf(submissionId: string): Fate | undefined {
    return this.#fates.get(submissionId);
  }

  hear(event: AgentEvent): void {
    switch (event.kind) {
      case 'turn_started':
        this.#turnStartedAt = Date.now();
        this.turnUnfinished = true;
        break;
      case 'turn_ended':
        this.#replies.set(event.turn_id, this.#replyOfLastTurn(this.#turnStartedAt));
        this.turnUnfinished = event.result === 'none';
        break;
      case 'submission_changed': {
        const { submission_id, state, reason, lost } = event;
        this.#fates.set(submission_id, {
          state,
          parkedFor: reason === 'cut_short' ? null : reason,
          wasCutShort: reason === 'cut_short',
          lost,
          turnId: null,
          work: null,
          agentHasGone: false,
        });
        break;
      }
      case 'submission_bound':
        this.#amend(event.submission_id, { turnId: event.turn_id });
        break;
      case 'submission_finished':
        this.#amend(event.submission_id, {
          work: { end: event.end, reply: this.#replies.get(event.turn_id ?? '') ?? null },
        });
        break;
      case 'agent_left':
      case 'agent_exited':
        // A shell that its agent has left comes back as a shell.
        if (event.kind === 'agent_left') this.turnUnfinished = false;
        for (const id of this.#fates.keys()) this.#amend(id, { agentHasGone: true });
        break;
    }
  }

  #amend(submissionId: string, change: Partial<Fate>): void {
    const fate = this.#fates.get(submissionId);
    if (fate) this.#fates.set(submissionId, { ...fate, ...change });
  }
}
