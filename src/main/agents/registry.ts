/** Every open pane, by id, by name and by token. Panes are stored, and come back at the next start. */
import { randomBytes } from 'node:crypto';
import { delimiter, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { AgentSpec, AgentView } from '../../shared/agents.ts';
import { systemClock } from '../../shared/clock.ts';
import type { AgentEvent } from '../../shared/events.ts';
import { newId } from '../../shared/ids.ts';
import type { SubmissionState, SubmissionView } from '../../shared/prompts.ts';
import { Recent } from '../../shared/recent.ts';
import { Refusal } from '../../shared/refusal.ts';
import { staleDecision } from '../admission/answer.ts';
import type { Caller } from '../rights/caller.ts';
import { requireRightToChooseCommand, requireRightToFolder, requireRightToStart } from '../rights/rules.ts';
import type { SettingsFile } from '../settings/file.ts';
import { type Collection, unattended } from '../store/collection.ts';
import type { EventLog } from '../store/event-log.ts';
import { Topic } from '../store/news.ts';
import type { Store } from '../store/store.ts';
import { HeadlessPane } from './headless-pane.ts';
import type { Pane, PaneOptions } from './pane.ts';
import { type Plan, SavedPane, Starter } from './starter.ts';
import { TerminalPane } from './terminal-pane.ts';

const DEFAULT_SIZE = { cols: 100, rows: 30 };
const MAX_PANES = 256;
const REMEMBERED_SUBMISSIONS = 10_000;

/** Where Interlock is on this machine. */
export interface Folders {
  /** Holds `bin`, `out` and `resources`. */
  readonly appRoot: string;
  readonly dataDir: string;
}

/** Where the panes send their hooks. */
export interface HookListener {
  readonly url: string;
  /** Whether a hook of the pane with this token may have arrived, and not have been heard yet. */
  mayHaveHook(token: string): boolean;
}

interface Entry {
  readonly pane: Pane;
  readonly token: string;
  /** What it was started from. */
  readonly origin: SavedPane;
}

export class Registry {
  /** Also for a pane that is started again, under its old id. */
  readonly opened: Topic<Pane>;
  readonly changed: Topic<Pane>;
  /** For good. A shut-down keeps the panes for the next start, and so closes none. */
  readonly closed: Topic<Pane>;
  readonly starter: Starter;
  /** The last views of the latest shells that closed by themselves, by id and by name, for a wait that comes too late. */
  readonly leftShells = new Recent<string, AgentView>(MAX_PANES);
  readonly #events: EventLog;
  readonly #settings: SettingsFile;
  readonly #folders: Folders;
  readonly #gateway: HookListener;
  readonly #saved: Collection<SavedPane>;
  readonly #entries = new Map<string, Entry>();
  readonly #submissions = new Recent<string, SubmissionState>(REMEMBERED_SUBMISSIONS);
  readonly #ending = new Set<Promise<void>>();
  #shutDown = false;

  /** `env` is what panes inherit. */
  constructor(
    store: Store,
    events: EventLog,
    settings: SettingsFile,
    gateway: HookListener,
    folders: Folders,
    env: NodeJS.ProcessEnv,
  ) {
    this.opened = new Topic(store.news);
    this.changed = new Topic(store.news);
    this.closed = new Topic(store.news);
    this.starter = new Starter(folders.appRoot, env, settings);
    this.#events = events;
    this.#settings = settings;
    this.#folders = folders;
    this.#gateway = gateway;
    this.#saved = store.collection('panes', SavedPane);
    events.on(({ kind, agent_id }) => {
      const pane = kind === 'agent_exited' && this.find(agent_id);
      if (!pane || !this.isLeftShell(pane)) return;
      for (const key of [pane.id, pane.name]) this.leftShells.set(key, pane.view());
      void this.close(pane.id);
    });
  }

  list(): Pane[] {
    return Array.from(this.#entries.values(), ({ pane }) => pane);
  }

  get(idOrName: string): Pane {
    const pane = this.find(idOrName);
    if (!pane) throw new Refusal('no_such_agent', `There is no agent "${idOrName}".`);
    return pane;
  }

  find(idOrName: string): Pane | undefined {
    return this.#entries.get(idOrName)?.pane ?? this.list().find(({ name }) => name === idOrName);
  }

  withToken(token: string): Pane | undefined {
    return this.#entries.values().find((entry) => entry.token === token)?.pane;
  }

  /** Leaving a shell closes its pane, as in any terminal. A command that a caller chose keeps its output in view. */
  isLeftShell(pane: Pane): boolean {
    return pane.isOwnShell && pane.view().exit_code === 0;
  }

  /** What this spec would start, or a refusal if this caller may not start that. */
  async planFor(spec: AgentSpec, caller: Caller): Promise<Plan> {
    requireRightToChooseCommand(caller, spec);
    const plan = await this.starter.plan(spec);
    requireRightToStart(caller, plan.provider, this.#settings.current);
    if (!plan.failure) requireRightToFolder(caller, plan.cwd, this.#folders.dataDir);
    return plan;
  }

  /** Refuses a plan that `start` would refuse now. */
  requireStartable({ failure }: Plan, name: string | undefined): void {
    if (failure) throw new Refusal('invalid_request', failure);
    if (this.#shutDown) throw new Refusal('unavailable', 'Interlock is shutting down.');
    if (this.#entries.size >= MAX_PANES) throw new Refusal('conflict', `The limit of ${MAX_PANES} panes is reached.`);
    if (name) this.#unused(name);
  }

  async start(spec: AgentSpec): Promise<Pane> {
    const plan = await this.starter.plan(spec);
    this.requireStartable(plan, spec.name);
    const name = spec.name ?? this.#freeName(plan.provider.id);
    const saved = {
      id: newId('agt'),
      spec: { ...spec, name, profile: plan.provider.id, cwd: plan.cwd },
      conversation: null,
    };
    this.#saved.put(saved);
    try {
      return this.#open(saved, plan);
    } catch (error) {
      unattended(() => this.#saved.delete(saved.id));
      throw new Refusal('unavailable', cannotStart(error));
    }
  }

  /** Opens the panes that were open when Interlock last stopped. */
  async restore(): Promise<void> {
    for (const saved of this.#saved.all()) this.#reopen(saved, await this.starter.planAgain(saved));
  }

  async restart(idOrName: string, { fresh = false } = {}): Promise<Pane> {
    const pane = this.get(idOrName);
    const last = this.#saved.get(pane.id);
    if (!last || pane.view().exit_code === null) throw new Refusal('conflict', `${pane.name} is still running.`);
    const saved = fresh ? { ...last, conversation: null, cut_short: false } : last;
    const plan = await this.starter.planAgain(saved);
    if (plan.failure) throw new Refusal('invalid_request', plan.failure);
    if (this.get(pane.id) !== pane) throw new Refusal('conflict', `${pane.name} has already been restarted.`);
    void this.#end(pane);
    return this.#reopen(saved, plan);
  }

  rename(idOrName: string, name: string): Pane {
    const pane = this.get(idOrName);
    if (name !== pane.name) pane.rename(this.#unused(name));
    this.leftShells.delete(name);
    return pane;
  }

  async answer(decisionId: string, optionId: string, caller: Caller): Promise<void> {
    const pane = this.list().find((candidate) => candidate.decisions().some(({ id }) => id === decisionId));
    if (!pane) throw staleDecision(decisionId);
    await pane.answer(decisionId, optionId, caller);
  }

  submission(id: string): SubmissionView {
    const state = this.#submissions.get(id);
    if (!state) throw new Refusal('not_found', `There is no submission "${id}".`);
    return { id, state };
  }

  async close(idOrName: string): Promise<void> {
    const pane = this.get(idOrName);
    this.#entries.delete(pane.id);
    unattended(() => this.#saved.delete(pane.id));
    const ended = this.#end(pane);
    this.#record({ kind: 'agent_closed' }, pane);
    this.closed.publish(pane);
    await ended;
  }

  /** Ends every pane's processes, and keeps the panes for the next start. */
  async shutDown(): Promise<void> {
    this.#shutDown = true;
    const panes = this.list();
    for (const pane of panes) this.#save(pane, { size: true });
    this.#entries.clear();
    await Promise.all([...this.#ending, ...panes.map((pane) => this.#end(pane))]);
  }

  /** A pane that cannot start, as on a full disk, stays and says why. */
  #reopen(origin: SavedPane, plan: Plan): Pane {
    try {
      return this.#open(origin, plan);
    } catch (error) {
      return this.#open(origin, { ...plan, failure: cannotStart(error) });
    }
  }

  #open(origin: SavedPane, plan: Plan): Pane {
    const { appRoot, dataDir } = this.#folders;
    const { id, spec } = origin;
    const token = randomBytes(24).toString('hex');
    const identity = { INTERLOCK_URL: this.#gateway.url, INTERLOCK_TOKEN: token, INTERLOCK_AGENT: id };
    let pane: Pane | undefined;
    pane = paneFor({
      ...plan,
      id,
      name: spec.name,
      env: { ...plan.env, ...identity, PATH: [join(appRoot, 'bin'), plan.env.PATH].join(delimiter) },
      appRoot,
      runDir: join(dataDir, 'run'),
      cols: spec.cols ?? DEFAULT_SIZE.cols,
      rows: spec.rows ?? DEFAULT_SIZE.rows,
      clock: systemClock,
      mayHaveHook: () => this.#gateway.mayHaveHook(token),
      timings: () => this.#settings.current.timings,
      report: (event) => this.#record(event, pane ?? { id, name: spec.name }),
      changed: () => {
        if (!pane || this.#entries.get(id)?.pane !== pane) return;
        this.#save(pane, { size: false });
        this.changed.publish(pane);
      },
    });
    this.#entries.set(id, { pane, token, origin });
    this.leftShells.delete(pane.name);
    this.opened.publish(pane);
    return pane;
  }

  /** A size changes many times in one drag, so it is not by itself worth a write to disk. */
  #save(pane: Pane, { size }: { size: boolean }): void {
    const [entry, last] = [this.#entries.get(pane.id), this.#saved.get(pane.id)];
    if (!entry || !last) return;
    const now = snapshot(pane, entry.origin);
    const compared = size ? last : { ...last, spec: { ...last.spec, ...pane.terminal.size } };
    if (!isDeepStrictEqual(now, compared)) unattended(() => this.#saved.note(now));
  }

  #end(pane: Pane): Promise<void> {
    const ending = pane.close().finally(() => this.#ending.delete(ending));
    this.#ending.add(ending);
    return ending;
  }

  #freeName(stem: string): string {
    let name = stem;
    for (let number = 2; this.find(name); number++) name = `${stem}-${number}`;
    return name;
  }

  #unused(name: string): string {
    if (this.find(name)) throw new Refusal('conflict', `An agent named "${name}" is already open.`);
    return name;
  }

  #record(event: AgentEvent, { id, name }: { id: string; name: string }): void {
    if (event.kind === 'submission_changed') this.#submissions.set(event.submission_id, event.state);
    this.#events.publish({ ...event, agent: name, agent_id: id });
  }
}

/** The pane as it is now. One with a conversation typed into its shell comes back as that agent. */
function snapshot(pane: Pane, { spec }: SavedPane): SavedPane {
  const { id, name, profile, cwd, conversation } = pane.view();
  const typed = conversation && pane.typedCommand ? { profile, command: [...pane.typedCommand] } : {};
  return {
    id,
    spec: { ...spec, ...typed, name, cwd, ...pane.terminal.size },
    conversation,
    cut_short: pane.turnUnfinished,
  };
}

function cannotStart(error: unknown): string {
  return `The pane could not be started: ${(error as Error).message}`;
}

function paneFor(options: PaneOptions): Pane {
  return options.headless ? new HeadlessPane(options, options.headless) : new TerminalPane(options);
}
