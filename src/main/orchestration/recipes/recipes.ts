/** Recipes as the window and the gateway use them: listed, previewed and run. A run lasts as long as its panes, and is never replayed. */
import { z } from 'zod';
import { newId } from '../../../shared/ids.ts';
import { isOver, type RecipeList, type RecipePreview, type RunRequest, RunView } from '../../../shared/recipes.ts';
import { Refusal } from '../../../shared/refusal.ts';
import { expandFolder } from '../../agents/environment.ts';
import type { Pane } from '../../agents/pane.ts';
import type { Registry } from '../../agents/registry.ts';
import { Caller } from '../../rights/caller.ts';
import { requireOwner, requireRightToApprove } from '../../rights/rules.ts';
import { type Collection, unattended } from '../../store/collection.ts';
import type { EventLog } from '../../store/event-log.ts';
import type { Memory } from '../../store/memory.ts';
import { Topic } from '../../store/news.ts';
import type { Store } from '../../store/store.ts';
import type { Launcher } from '../launcher.ts';
import type { Queues } from '../queue/queues.ts';
import { bind, inputText, profilesOf, type Values } from './inputs.ts';
import type { Library, RecipeFile } from './library.ts';
import type { Step } from './recipe.ts';
import { Run, type RunOrder } from './run.ts';
import { render } from './template.ts';

const KEPT_RUNS = 50;
/** A recipe that has an agent run recipes could otherwise multiply without end. */
const MAX_LIVE_RUNS = 20;
/** How much of a reply or an input is kept to be shown. Later steps get the whole. */
const KEPT_CHARACTERS = 100_000;

const StoredRun = z.object({ id: z.string(), caller: Caller, view: RunView });

export class Recipes {
  readonly changed: Topic<RunView>;
  readonly #store: Store;
  readonly #events: EventLog;
  readonly #agents: Registry;
  readonly #queues: Queues;
  readonly #launcher: Launcher;
  readonly #library: Library;
  readonly #stored: Collection<z.infer<typeof StoredRun>>;
  readonly #memory: Memory;
  readonly #orders = new Map<string, RunOrder>();
  readonly #live = new Map<string, Run>();

  constructor(
    store: Store,
    events: EventLog,
    agents: Registry,
    queues: Queues,
    launcher: Launcher,
    library: Library,
    memory: Memory,
  ) {
    this.changed = new Topic(store.news);
    this.#store = store;
    this.#events = events;
    this.#agents = agents;
    this.#queues = queues;
    this.#launcher = launcher;
    this.#library = library;
    this.#stored = store.collection('runs', StoredRun);
    this.#memory = memory;
    memory.keepMap('orders', this.#orders);
    for (const { view, caller } of this.#stored.all().filter(({ view }) => !isOver(view))) {
      const order = this.#orders.get(view.id);
      if (order) this.#open(order);
      else this.#keep(interrupted(view), caller);
    }
    agents.opened.on((pane) => this.#dropLeftovers(pane));
  }

  /** Takes up the last core's runs. Call it once their panes are open again. */
  start(): void {
    this.#agents.changed.on(() => this.#eachRun((run) => run.advance()));
    this.#queues.moved.on((request) => this.#eachRun((run) => run.hear(request)));
    this.#eachRun((run) => run.carryOn());
  }

  /** Leaves the runs to the next core, once no agent is being started for one. */
  async handOver(): Promise<void> {
    await Promise.all(Array.from(this.#live.values(), (run) => run.handOver()));
  }

  async list(cwd: string | undefined, caller: Caller): Promise<RecipeList> {
    return this.#library.list(await this.#folder(cwd, caller));
  }

  async preview(name: string, request: RunRequest, caller: Caller): Promise<RecipePreview> {
    const { file, values } = await this.#prepare(name, request, caller);
    return previewOf(file, values);
  }

  async run(name: string, request: RunRequest, caller: Caller): Promise<RunView> {
    const { file, values, cwd } = await this.#prepare(name, request, caller);
    if (this.#live.size >= MAX_LIVE_RUNS) throw new Refusal('conflict', `${MAX_LIVE_RUNS} runs are under way already.`);
    this.#requireApproval(file, request.approve, caller);
    const heading = {
      id: newId('run'),
      recipe: file.view.name,
      title: file.view.title,
      cwd,
      inputs: Array.from(values.values(), ({ label, text }) => ({ label, value: clipped(text) })),
      created_at: new Date().toISOString(),
    };
    const steps = file.recipe.steps.map(({ id }) => ({ id, state: 'pending' as const, turns: [] }));
    this.#stored.put({ id: heading.id, caller, view: { ...heading, state: 'running', detail: null, steps } });
    this.#open({ heading, steps: file.recipe.steps, values, caller }).advance();
    return this.get(heading.id);
  }

  /** Newest first. */
  runs(): RunView[] {
    return this.#stored
      .all()
      .map(({ view }) => view)
      .reverse();
  }

  get(id: string): RunView {
    return this.#record(id).view;
  }

  cancel(id: string, caller: Caller): RunView {
    const record = this.#record(id);
    requireOwner(caller, record, 'run');
    const run = this.#live.get(id);
    if (!run) throw new Refusal('conflict', `That run is over: it is ${record.view.state}.`);
    run.end('canceled');
    return this.get(id);
  }

  /** Interrupts every run. Call it before the queues stop, since a run takes its waiting prompts back from them. */
  stop(): void {
    this.#eachRun((run) => run.end('interrupted'));
  }

  #open(order: RunOrder): Run {
    const { id } = order.heading;
    const changed = (view: RunView): void => this.#keep(view, order.caller);
    const run = new Run(
      order,
      this.#events,
      this.#agents,
      this.#queues,
      this.#launcher,
      this.#memory.part(id),
      changed,
    );
    this.#orders.set(id, order);
    this.#live.set(id, run);
    return run;
  }

  #eachRun(act: (run: Run) => void): void {
    for (const run of this.#live.values()) act(run);
  }

  #record(id: string): z.infer<typeof StoredRun> {
    const record = this.#stored.get(id);
    if (!record) throw new Refusal('not_found', `There is no run "${id}".`);
    return record;
  }

  async #folder(cwd: string | undefined, caller: Caller): Promise<string> {
    const own = caller.role === 'pane' ? this.#agents.get(caller.paneId).view().cwd : '~';
    return expandFolder(cwd ?? own, await this.#agents.starter.environment);
  }

  /** All that can be refused is refused first, so that a mistake leaves no run half done. */
  async #prepare(
    name: string,
    request: RunRequest,
    caller: Caller,
  ): Promise<{ file: RecipeFile; values: Values; cwd: string }> {
    const cwd = await this.#folder(request.cwd, caller);
    const file = this.#library.get(name, cwd);
    const values = bind(file.view.inputs, request.inputs, this.#agents);
    for (const profile of new Set(file.recipe.steps.flatMap((step) => profilesOf(step, values)))) {
      const { failure } = await this.#agents.planFor({ profile, cwd }, caller);
      if (failure) throw new Refusal('invalid_request', failure);
    }
    return { file, values, cwd };
  }

  #requireApproval(file: RecipeFile, approval: string | undefined, caller: Caller): void {
    if (approval !== undefined) requireRightToApprove(caller);
    if (approval !== undefined && approval !== file.digest) {
      throw new Refusal('conflict', `${file.view.file} has changed since that preview. Preview it again.`);
    }
    if (!file.view.needs_approval) return;
    if (approval === undefined) {
      throw new Refusal(
        'conflict',
        `${file.view.file} is new or has changed. The operator must preview and approve it.`,
      );
    }
    this.#library.approve(file);
  }

  #keep(whole: RunView, caller: Caller): void {
    const steps = whole.steps.map((step) => ({
      ...step,
      turns: step.turns.map((turn) => ({ ...turn, reply: turn.reply && clipped(turn.reply) })),
    }));
    const view = { ...whole, steps };
    if (isOver(view)) {
      for (const ofLiveRuns of [this.#live, this.#orders]) ofLiveRuns.delete(view.id);
      this.#memory.forget(view.id);
    }
    unattended(() =>
      this.#store.transaction(() => {
        this.#stored.put({ id: view.id, caller, view });
        if (!isOver(view)) return;
        // The run that has just ended stays even if it is the oldest, since whoever started it has yet to read its
        // result.
        const others = this.runs().filter((run) => isOver(run) && run.id !== view.id);
        for (const { id } of others.slice(KEPT_RUNS - 1)) this.#stored.delete(id);
      }),
    );
    this.changed.publish(view);
  }

  /** A reboot ends a run but leaves its prompts in the queues. They are withdrawn before a queue can send them. */
  #dropLeftovers({ id }: Pane): void {
    const queue = this.#queues.of(id);
    for (const { id: requestId, source, state, client_request_id } of queue.requests) {
      const isWanted = this.#live.keys().some((runId) => client_request_id?.startsWith(`${runId}/`));
      if (source === 'recipe' && state === 'accepted' && !isWanted) unattended(() => queue.withdraw(requestId));
    }
  }
}

/** What a run would do, with nothing done. */
function previewOf({ view, recipe, digest }: RecipeFile, values: Values): RecipePreview {
  const lookUp = (path: readonly string[]): string =>
    path[0] === 'inputs' ? inputText(path, values) : `[the ${path[2]} from the step "${path[1]}"]`;
  const steps = recipe.steps.map((step) => ({
    id: step.id,
    after: step.after,
    agents: recipientsOf(step, values),
    prompt: render(step.prompt, lookUp),
  }));
  return { recipe: view, digest, steps };
}

function recipientsOf(step: Step, values: Values): string[] {
  if (step.to) return values.get(step.to)?.members?.map(({ agent }) => agent) ?? [`the agents of "${step.to}"`];
  return profilesOf(step, values).map((profile) => `a new ${profile}${step.worktree ? ' in a worktree' : ''}`);
}

function clipped(text: string): string {
  return text.length > KEPT_CHARACTERS ? `${text.slice(0, KEPT_CHARACTERS)}\n[The rest is not kept.]` : text;
}

/** A run that ended with its panes. */
function interrupted(view: RunView): RunView {
  const steps = view.steps.map((step): RunView['steps'][number] => {
    if (step.state === 'pending') return { ...step, state: 'skipped' };
    if (step.state !== 'running') return step;
    return { ...step, state: 'interrupted', turns: step.turns.map((turn) => ({ ...turn, decision_id: null })) };
  });
  return { ...view, state: 'interrupted', steps };
}
