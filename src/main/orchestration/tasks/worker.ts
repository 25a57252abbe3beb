/** A task's dealings with its agent, all of which go through that agent's durable queue. */
import { joinPictures, splitPictures } from '../../../shared/attachments.ts';
import { describeExit } from '../../../shared/exits.ts';
import { Refusal } from '../../../shared/refusal.ts';
import { HOW_TO_REPORT } from '../../../shared/tasks.ts';
import type { Pane } from '../../agents/pane.ts';
import type { Caller } from '../../rights/caller.ts';
import { mayChange } from '../../rights/rules.ts';
import { isFinished, type Request } from '../queue/ledger.ts';
import type { Queue } from '../queue/queue.ts';
import type { Task } from './records.ts';
import { failure, statusOf } from './status.ts';

/** Pictures stay on the last lines, where they are attached. */
export function briefing(objective: string): string {
  const { text, pictures } = splitPictures(objective);
  return joinPictures({ text: `${text}\n\n${HOW_TO_REPORT}`, pictures });
}

export class Worker {
  readonly #task: Task;
  readonly #pane: Pane;
  readonly #queue: Queue;

  constructor(task: Task, pane: Pane, queue: Queue) {
    this.#task = task;
    this.#pane = pane;
    this.#queue = queue;
  }

  /** The agent cannot take its objective yet. An unknown screen does not count, since the user may be able to close it. */
  get unready(): boolean {
    if (this.#task.state !== 'pending') return false;
    const { submit_ready, diagnostics } = this.#pane.state();
    return !submit_ready && (diagnostics.activity !== 'unknown' || this.#pane.isBlank);
  }

  /** Queues the objective, unless that was done before. */
  brief(): void {
    const { prompt_state, objective, caller } = this.#task;
    if (prompt_state === null && this.#prompts.length === 0) this.#send(briefing(objective), caller);
  }

  /** What the evidence makes of the task now. */
  observe(): Partial<Task> {
    const { name, exit_code, is_agent, state, decisions, failure: cause } = this.#pane.view();
    if (exit_code !== null) return failure('agent_exited', cause ?? `Its agent ${describeExit(exit_code)}.`);
    if (!is_agent) return failure('agent_exited', 'Its agent could not be started again.');

    // The queue forgets its oldest finished requests, so the task keeps their last state.
    const request = this.#open[0] ?? this.#prompts.at(-1);
    const prompt = request ?? { state: this.#task.prompt_state ?? 'accepted', detail: null };
    const submitted = this.#task.submitted || (prompt.state !== 'accepted' && prompt.state !== 'submitting');
    const { paused, waiting_for, needs_user } = this.#queue.view();
    const status = statusOf({
      decision: decisions[0] ?? null,
      prompt,
      submitted,
      turnSeen: this.#task.turn_seen,
      busy: state.turn.phase === 'active' || state.subagents > 0,
      paused,
      waitingFor: waiting_for,
      // An agent that draws nothing has a time-out of its own.
      holdup: needs_user && !this.#pane.isBlank ? needs_user : null,
    });
    return {
      ...status,
      submitted,
      agent: name,
      ...(request && { prompt_state: request.state, reply: request.reply }),
    };
  }

  /** Parked text goes first, so that no prompt is lost, and one that repeats it is not sent as well. */
  followUp(prompt: string, caller: Caller): void {
    const [decision] = this.#pane.decisions();
    if (decision) {
      const message = `${this.#pane.name} is waiting for a decision. Answer it first.`;
      throw new Refusal('conflict', message, { decision_id: decision.id });
    }
    const open = this.#open;
    const parked = open.find(({ state }) => state === 'parked');
    if (!parked || ![prompt, briefing(prompt)].includes(parked.prompt)) this.#send(prompt, caller);
    for (const request of open) {
      if (request.state === 'uncertain' && mayChange(caller, request)) this.#queue.withdraw(request.id);
    }
    this.#queue.carryOn(caller, parked?.id);
  }

  /** Nothing more is sent for a task that is over. */
  dismiss(): void {
    for (const { id } of this.#open) this.#queue.withdraw(id);
  }

  interrupt(caller: Caller): void {
    const { phase } = this.#pane.state().turn;
    if (phase === 'active' || phase === 'blocked') {
      this.#queue.add({ kind: 'interrupt', prompt: '', source: 'task', caller });
    }
  }

  /** A pane works on one task in its life, so every prompt from a task in its queue is this one's. */
  get #prompts(): Request[] {
    return this.#queue.requests.filter(({ source, kind }) => source === 'task' && kind === 'submit_prompt');
  }

  get #open(): Request[] {
    return this.#prompts.filter((request) => !isFinished(request));
  }

  #send(prompt: string, caller: Caller): void {
    this.#queue.add({ kind: 'submit_prompt', prompt, source: 'task', caller });
  }
}
