/** One run under way: starts each step when those before it are over, and follows its prompts through the queues. */
import { isOver, type RunStep, type RunTurn, type RunView } from '../../../shared/recipes.ts';
import type { Registry } from '../../agents/registry.ts';
import type { Caller } from '../../rights/caller.ts';
import { unattended } from '../../store/collection.ts';
import type { EventLog } from '../../store/event-log.ts';
import type { Memory } from '../../store/memory.ts';
import type { Launcher } from '../launcher.ts';
import { isFinished, type Request } from '../queue/ledger.ts';
import type { Queues } from '../queue/queues.ts';
import { foldersOf, inputText, type Member, memberOf, profilesOf, type Values } from './inputs.ts';
import type { Step } from './recipe.ts';
import { quoted, render } from './template.ts';

/** What is to be run, and for whom. */
export interface RunOrder {
  readonly heading: Omit<RunView, 'state' | 'detail' | 'steps'>;
  readonly steps: readonly Step[];
  readonly values: Values;
  readonly caller: Caller;
}

interface Progress extends RunStep {
  readonly step: Step;
  /** The step's agents are still being started, so there are more turns to come. */
  starting: boolean;
  /** Why not every agent got its prompt. */
  fault: string | null;
}

export class Run {
  readonly #order: RunOrder;
  readonly #events: EventLog;
  readonly #agents: Registry;
  readonly #queues: Queues;
  readonly #launcher: Launcher;
  readonly #changed: (view: RunView) => void;
  readonly #memory: Memory;
  #steps: Progress[];
  #state: RunView['state'] = 'running';
  #failure: string | null = null;
  #announced = '';
  /** The steps whose agents are being started. */
  readonly #sending = new Set<Promise<void>>();
  #isHandingOver = false;

  constructor(
    order: RunOrder,
    events: EventLog,
    agents: Registry,
    queues: Queues,
    launcher: Launcher,
    memory: Memory,
    changed: (view: RunView) => void,
  ) {
    this.#order = order;
    this.#events = events;
    this.#agents = agents;
    this.#queues = queues;
    this.#launcher = launcher;
    this.#changed = changed;
    this.#steps = order.steps.map(
      (step): Progress => ({ id: step.id, state: 'pending', turns: [], step, starting: false, fault: null }),
    );
    this.#memory = memory;
    ({ steps: this.#steps, failure: this.#failure } = memory.keep('progress', () => ({
      steps: this.#steps,
      failure: this.#failure,
    })));
  }

  /** Goes on from where the last core was, once the panes are back. */
  carryOn(): void {
    for (const turn of this.#steps.flatMap(({ turns }) => turns).filter((each) => !isSettled(each))) {
      const requests = this.#agents.find(turn.agent_id) ? this.#queues.of(turn.agent_id).requests : [];
      const request = requests.find(({ id }) => id === turn.request_id);
      const { state = 'canceled', detail = 'Its pane was closed.', reply = null } = request ?? {};
      Object.assign(turn, { state, detail, reply });
    }
    for (const progress of this.#steps) if (progress.starting) this.#begin(progress);
    this.advance();
  }

  /** Begins no further step, and resolves once no agent is being started. */
  async handOver(): Promise<void> {
    this.#isHandingOver = true;
    await Promise.all(this.#sending);
  }

  view(): RunView {
    const steps = this.#steps.map(({ id, state, turns }) => ({
      id,
      state,
      turns: turns.map((turn) => this.#shown(turn)),
    }));
    const asks = steps.some(({ turns }) => turns.some(({ decision_id }) => decision_id !== null));
    return { ...this.#order.heading, state: asks ? 'input_required' : this.#state, detail: this.#failure, steps };
  }

  hear({ id, state, detail, reply }: Request): void {
    const turn = this.#steps.flatMap(({ turns }) => turns).find(({ request_id }) => request_id === id);
    if (!turn || isSettled(turn)) return;
    Object.assign(turn, { state, detail, reply });
    this.#memory.changed();
    this.advance();
  }

  advance(): void {
    if (this.#isOver || this.#isHandingOver) return;
    for (const progress of this.#steps) if (progress.state === 'running') this.#endIfSettled(progress);
    const isDone = (id: string): boolean => this.#progressOf(id)?.state === 'completed';
    for (const progress of this.#steps) {
      if (!this.#failure && progress.state === 'pending' && progress.step.after.every(isDone)) this.#begin(progress);
    }
    if (this.#steps.some(({ state }) => state === 'running')) this.#announce();
    else this.end(this.#failure ? 'failed' : 'completed');
  }

  /** Prompts that still wait are taken back. A turn that has begun is left to its agent. */
  end(state: 'completed' | 'failed' | 'canceled' | 'interrupted'): void {
    this.#state = state;
    for (const progress of this.#steps) {
      this.#withdraw(progress);
      if (progress.state === 'pending') progress.state = 'skipped';
      if (progress.state === 'running') progress.state = state;
    }
    this.#announce();
  }

  get #isOver(): boolean {
    return isOver({ state: this.#state });
  }

  #progressOf(id: string | undefined): Progress | undefined {
    return this.#steps.find((progress) => progress.id === id);
  }

  /** One agent's failure stops the other steps. Its own step goes on, as the other replies are still worth having. */
  #endIfSettled(progress: Progress): void {
    const failed = progress.turns.find((turn) => isSettled(turn) && turn.state !== 'completed');
    const fault = progress.fault ?? (failed && `${failed.agent}: ${failed.detail ?? 'Its prompt was canceled.'}`);
    if (fault && !this.#failure) {
      this.#failure = `The step "${progress.id}" failed. ${fault}`;
      for (const other of this.#steps) if (other !== progress) this.#withdraw(other);
    }
    if (!progress.starting && progress.turns.every(isSettled)) progress.state = fault ? 'failed' : 'completed';
  }

  #begin(progress: Progress): void {
    Object.assign(progress, { state: 'running', starting: true });
    const sending = this.#send(progress)
      .catch((error: Error) => {
        progress.fault = error.message;
      })
      .finally(() => {
        progress.starting = false;
        this.#sending.delete(sending);
        this.#memory.changed();
        this.advance();
      });
    this.#sending.add(sending);
  }

  /** The agents that have their turns already got the prompt from the last core. */
  async #send(progress: Progress): Promise<void> {
    const { step } = progress;
    const { values } = this.#order;
    const prompt = render(step.prompt, (path) => this.#lookUp(path));
    const chosen = values.get(step.to ?? '')?.members ?? this.#progressOf(step.to)?.turns ?? [];
    for (const member of chosen.slice(progress.turns.length)) this.#enqueue(progress, member, prompt);
    for (const [index, profile] of profilesOf(step, values).entries()) {
      if (chosen.length + index < progress.turns.length) continue;
      this.#enqueue(progress, await this.#startAgent(step, profile), prompt);
    }
  }

  async #startAgent({ id: step, worktree: wanted }: Step, profile: string): Promise<Member> {
    const { heading, values, caller } = this.#order;
    const written = values.values().find(({ members, profiles, text }) => !members && !profiles && text.trim());
    const errand = { purpose: written?.text ?? heading.title, suffix: profile, run_id: heading.id, step };
    const agent = { profile, cwd: heading.cwd, worktree: wanted };
    const checkpoint = (): void => this.#refuseIfStopped();
    const { pane, worktree } = await this.#launcher.start(agent, caller, { ...errand, checkpoint });
    return memberOf(pane, worktree?.branch);
  }

  #enqueue({ id: step, turns }: Progress, member: Member, prompt: string): void {
    const { heading, caller } = this.#order;
    const { agent, agent_id } = member;
    this.#refuseIfStopped();
    // After a crash at this very moment the step is sent again, and the id then finds the same request.
    const client_request_id = `${heading.id}/${step}`;
    const request = { kind: 'submit_prompt', prompt, source: 'recipe', caller, client_request_id } as const;
    const { id, state } = this.#queues.of(agent_id).add(request);
    turns.push({ ...member, request_id: id, state, detail: null, decision_id: null, reply: null });
    this.#memory.changed();
    this.#events.publish({
      kind: 'recipe_step_queued',
      agent,
      agent_id,
      run_id: heading.id,
      recipe: heading.recipe,
      step,
    });
  }

  #refuseIfStopped(): void {
    if (this.#isOver || this.#failure) throw new Error('The run has stopped.');
  }

  #lookUp(path: readonly string[]): string {
    const [scope, id, field] = path;
    if (scope === 'inputs') return inputText(path, this.#order.values);
    const turns = this.#progressOf(id)?.turns ?? [];
    if (field === 'folder') return foldersOf(turns);
    const replies = turns.map(({ agent, reply }) => {
      if (reply?.trim()) return quoted(agent, reply);
      throw new Error(`It needs the reply of ${agent} to the step "${id}", and ${agent} reported none.`);
    });
    return replies.join('\n\n');
  }

  #withdraw({ turns }: Progress): void {
    for (const turn of turns) {
      if (isSettled(turn) || turn.state === 'running' || !this.#agents.find(turn.agent_id)) continue;
      const detail = turn.state === 'accepted' ? 'It was not sent.' : 'It was on its way. Look in the pane.';
      Object.assign(turn, { state: 'canceled', detail });
      unattended(() => this.#queues.of(turn.agent_id).withdraw(turn.request_id));
    }
  }

  /** The turn with what it waits for now. An agent that has exited can be restarted, and its prompt waits for that. */
  #shown(turn: RunTurn): RunTurn {
    const agent = this.#isOver || isSettled(turn) ? null : this.#agents.find(turn.agent_id)?.view();
    if (!agent) return { ...turn };
    const decision = agent.decisions.find(({ needs_user }) => needs_user);
    const detail = turn.state === 'accepted' ? agent.queue.waiting_for : turn.detail;
    return { ...turn, decision_id: decision?.id ?? null, detail };
  }

  #announce(): void {
    const view = this.view();
    const told = JSON.stringify(view);
    if (told === this.#announced) return;
    this.#announced = told;
    this.#memory.changed();
    this.#changed(view);
  }
}

/** An uncertain prompt is never sent again unasked, so a run does not wait for it. */
function isSettled(turn: RunTurn): boolean {
  return isFinished(turn) || turn.state === 'uncertain';
}
