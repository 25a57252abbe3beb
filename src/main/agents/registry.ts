/** Every open pane, by id, by name and by token. Panes are adopted from the last core, or else started again. */
import { delimiter, join } from 'node:path';
import type { AgentSpec, AgentView } from '../../shared/agents.ts';
import { systemClock } from '../../shared/clock.ts';
import type { AnswerRequest } from '../../shared/decisions.ts';
import type { AgentEvent } from '../../shared/events.ts';
import { newId } from '../../shared/ids.ts';
import type { SubmissionState, SubmissionView } from '../../shared/prompts.ts';
import { Recent } from '../../shared/recent.ts';
import { Refusal } from '../../shared/refusal.ts';
import { staleDecision } from '../admission/answer.ts';
import type { Deposit } from '../keeper/deposit.ts';
import type { Keeper } from '../keeper/keeper.ts';
import { Profiles } from '../providers/profiles.ts';
import type { Caller } from '../rights/caller.ts';
import { requireRightToChooseCommand, requireRightToFolder, requireRightToStart } from '../rights/rules.ts';
import type { SettingsFile } from '../settings/file.ts';
import { unattended } from '../store/collection.ts';
import type { EventLog } from '../store/event-log.ts';
import { type News, Topic } from '../store/news.ts';
import { nextSlice } from '../store/slices.ts';
import type { Store } from '../store/store.ts';
import { inheritedOpening, newOpening, type Opening, paneClock } from './adoption.ts';
import { HeadlessPane } from './headless-pane.ts';
import type { Pane, PaneOptions, Said } from './pane.ts';
import { SavedPanes, snapshot } from './saved-panes.ts';
import { SavedScreens } from './saved-screens.ts';
import { copyScripts } from './scripts.ts';
import { type Plan, type SavedPane, Starter } from './starter.ts';
import { TerminalPane } from './terminal-pane.ts';
import { learnVersionForLaunch } from './version.ts';

const DEFAULT_SIZE = { cols: 100, rows: 30 };
const MAX_PANES = 256;
/** Leaves room in a name for a number after it. */
const LONGEST_STEM = 60;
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

export interface SaidIn extends Said {
  readonly pane: SavedPane;
}

interface Entry extends Opening {
  readonly pane: Pane;
}

export class Registry {
  /** Also for a pane that is started again, under its old id. */
  readonly opened: Topic<Pane>;
  readonly changed: Topic<Pane>;
  /** For good. A shut-down keeps the panes for the next start, and so closes none. */
  readonly closed: Topic<Pane>;
  /** The same panes, as what it takes to reopen them. */
  readonly closedAs: Topic<SavedPane>;
  readonly said: Topic<SaidIn>;
  readonly profiles: Profiles;
  readonly starter: Starter;
  /** The last views of the latest shells that closed by themselves, by id and by name, for a wait that comes too late. */
  readonly leftShells = new Recent<string, AgentView>(MAX_PANES);
  readonly #news: News;
  readonly #events: EventLog;
  readonly #settings: SettingsFile;
  readonly #folders: Folders;
  readonly #gateway: HookListener;
  readonly #keeper: Keeper;
  readonly #screens: SavedScreens;
  readonly #scriptsRoot: string;
  readonly #saved: SavedPanes;
  readonly #entries = new Map<string, Entry>();
  readonly #submissions = new Recent<string, SubmissionState>(REMEMBERED_SUBMISSIONS);
  readonly #ending = new Set<Promise<void>>();
  #stage: 'running' | 'released' | 'shut_down' = 'running';

  /** `env` is what panes inherit. */
  constructor(
    store: Store,
    events: EventLog,
    settings: SettingsFile,
    gateway: HookListener,
    keeper: Keeper,
    folders: Folders,
    env: NodeJS.ProcessEnv,
  ) {
    this.opened = new Topic(store.news);
    this.changed = new Topic(store.news);
    this.closed = new Topic(store.news);
    this.closedAs = new Topic(store.news);
    this.said = new Topic(store.news);
    this.profiles = new Profiles(folders.dataDir);
    this.starter = new Starter(folders.appRoot, env, settings, this.profiles);
    this.#news = store.news;
    this.#events = events;
    this.#settings = settings;
    this.#folders = folders;
    this.#gateway = gateway;
    this.#keeper = keeper;
    this.#screens = new SavedScreens(folders.dataDir, settings);
    this.#scriptsRoot = copyScripts(folders.appRoot, folders.dataDir, { isAlone: keeper.lastCore === null });
    this.#saved = new SavedPanes(store);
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

  /** The open pane that has the conversation which this one had. */
  inConversationOf({ spec, conversation }: SavedPane): Pane | undefined {
    if (conversation === null) return undefined;
    return this.list().find((pane) => pane.isIn(spec.profile, conversation));
  }

  /** Leaving a shell closes its pane, as in any terminal. A command that a caller chose keeps its output in view. */
  isLeftShell(pane: Pane): boolean {
    return pane.closesWhenLeft && pane.wasLeft;
  }

  /** Takes up the agents' files that have been saved, in the panes that run too. */
  reloadProfiles(): void {
    if (this.profiles.reload()) for (const pane of this.list()) pane.reread();
  }

  /** What this spec would start, or a refusal if this caller may not start that. */
  async planFor(spec: AgentSpec, caller: Caller): Promise<Plan> {
    requireRightToChooseCommand(caller, spec);
    this.reloadProfiles();
    const plan = await this.starter.plan(spec);
    requireRightToStart(caller, plan.provider, this.#settings.current);
    if (!plan.failure) requireRightToFolder(caller, plan.cwd, this.#folders.dataDir);
    return plan;
  }

  /** Refuses a plan that `start` would refuse now. */
  requireStartable({ failure }: Plan, name: string | undefined): void {
    if (failure) throw new Refusal('invalid_request', failure);
    if (this.#stage !== 'running') throw new Refusal('unavailable', 'Interlock is shutting down.');
    if (this.#entries.size >= MAX_PANES) throw new Refusal('conflict', `The limit of ${MAX_PANES} panes is reached.`);
    if (name) this.#unused(name);
  }

  /** A pane with no name is called after `stem`, or else after its profile. */
  async start(
    spec: AgentSpec,
    { stem, ...more }: Pick<Plan, 'closesWhenLeft'> & { stem?: string } = {},
  ): Promise<Pane> {
    const plan = { ...(await this.starter.plan(spec)), ...more };
    await learnVersionForLaunch(plan.provider, plan);
    this.requireStartable(plan, spec.name);
    const name = spec.name ?? this.#freeName(stem ?? plan.provider.id);
    const saved = {
      id: newId('agt'),
      spec: { ...spec, name, profile: plan.provider.id, cwd: plan.cwd },
      conversation: null,
    };
    return this.#add(saved, plan);
  }

  /** Starts a closed pane again, as a new one. It keeps its name unless that has been taken. */
  async reopen(closed: SavedPane): Promise<Pane> {
    const plan = await this.#planAgain(closed);
    this.requireStartable(plan, undefined);
    const { name: old } = closed.spec;
    const stem = old.replace(/(?<=.)-\d{1,2}$/, '').slice(0, LONGEST_STEM);
    const name = this.find(old) ? this.#freeName(stem.toWellFormed()) : old;
    return this.#add({ ...closed, id: newId('agt'), spec: { ...closed.spec, name } }, plan);
  }

  async #planAgain(saved: SavedPane): Promise<Plan> {
    const plan = await this.starter.planAgain(saved);
    await learnVersionForLaunch(plan.provider, plan);
    return plan;
  }

  #add(saved: SavedPane, plan: Plan): Pane {
    this.#saved.records.put(saved);
    try {
      return this.#launch(saved, plan);
    } catch (error) {
      unattended(() => this.#saved.records.delete(saved.id));
      throw new Refusal('unavailable', cannotStart(error));
    }
  }

  /** Adopts the panes that the keeper holds, and starts the others that were open when Interlock last stopped. */
  async restore(): Promise<void> {
    const held = new Map<string, { opening: Opening; deposit: Deposit }>();
    for (const deposit of this.#keeper.inheritedDeposits()) {
      const opening = inheritedOpening(deposit.memory, this.profiles);
      if (opening) held.set(opening.origin.id, { opening, deposit });
      else this.#awaitEnding(deposit.abandon());
    }
    // A damaged database has started afresh, which is no reason to end what still runs.
    for (const [id, { opening }] of held)
      if (!this.#saved.records.get(id)) unattended(() => this.#saved.records.put(opening.origin));
    const all = this.#saved.records.all();
    this.#screens.keepOnly(all.map(({ id }) => id));
    for (const saved of all) {
      const { opening, deposit } = held.get(saved.id) ?? {};
      if (opening && deposit) this.#open(opening, deposit, { name: saved.spec.name });
      else this.#relaunch(saved, await this.#planAgain(saved), this.#screens.linesOf(saved.id));
    }
  }

  async restart(idOrName: string, { fresh = false } = {}): Promise<Pane> {
    const pane = this.get(idOrName);
    const last = this.#saved.records.get(pane.id);
    if (!last || pane.view().exit_code === null) throw new Refusal('conflict', `${pane.name} is still running.`);
    const saved = fresh ? { ...last, conversation: null, cut_short: false } : last;
    const plan = await this.#planAgain(saved);
    if (plan.failure) throw new Refusal('invalid_request', plan.failure);
    if (this.get(pane.id) !== pane) throw new Refusal('conflict', `${pane.name} has already been restarted.`);
    void this.#end(pane);
    return this.#relaunch(saved, plan, []);
  }

  rename(idOrName: string, name: string): Pane {
    const pane = this.get(idOrName);
    if (name !== pane.name) pane.rename(this.#unused(name));
    this.leftShells.delete(name);
    return pane;
  }

  async answer(decisionId: string, request: AnswerRequest, caller: Caller): Promise<void> {
    const pane = this.list().find((candidate) => candidate.decisions().some(({ id }) => id === decisionId));
    if (!pane) throw staleDecision(decisionId);
    await pane.answer(decisionId, request, caller);
  }

  submission(id: string): SubmissionView {
    const state =
      this.#submissions.get(id) ??
      this.list()
        .find((pane) => pane.fateOf(id))
        ?.fateOf(id)?.state;
    if (!state) throw new Refusal('not_found', `There is no submission "${id}".`);
    return { id, state };
  }

  /** For a caller who will be told that the pane is closed. It stays open if the disk will not take that change. */
  async closeOrRefuse(idOrName: string): Promise<void> {
    const { id } = this.get(idOrName);
    // The window closes all the panes of a workspace at once, and each is a write to disk.
    await nextSlice();
    this.#saved.records.delete(this.get(id).id);
    await this.close(id);
  }

  /** Closes the pane even on a full disk. Its record, which would start it again, then goes once there is room. */
  async close(idOrName: string): Promise<void> {
    const pane = this.get(idOrName);
    const origin = this.#entries.get(pane.id)?.origin;
    this.#entries.delete(pane.id);
    const ended = this.#end(pane);
    this.#saved.forget(pane.id);
    this.#screens.remove(pane.id);
    this.#record({ kind: 'agent_closed' }, pane);
    this.closed.publish(pane);
    if (origin) this.closedAs.publish(snapshot(pane, origin));
    await ended;
  }

  /** Resolves once the processes of every pane that has been closed so far have ended. */
  async untilClosed(): Promise<void> {
    await Promise.allSettled(this.#ending);
  }

  /** Ends every pane's processes, and keeps the panes for the next start. */
  async shutDown(): Promise<void> {
    this.#stage = 'shut_down';
    const panes = this.#saveAndClear();
    await Promise.all([...this.#ending, ...panes.map((pane) => this.#end(pane))]);
  }

  /** Lets the automatic input that is on its way go in, and no more. */
  async drain(): Promise<void> {
    await Promise.all([...this.#ending, ...this.list().map((pane) => pane.idle({ forGood: true }))]);
  }

  /** Leaves every pane running, for the next core. */
  release(): void {
    this.#stage = 'released';
    for (const pane of this.#saveAndClear()) pane.release();
  }

  /** A pane that cannot start, as on a full disk, stays and says why. */
  #relaunch(origin: SavedPane, plan: Plan, earlierLines: readonly string[]): Pane {
    try {
      return this.#launch(origin, plan, earlierLines);
    } catch (error) {
      return this.#launch(origin, { ...plan, failure: cannotStart(error) }, earlierLines);
    }
  }

  #launch(origin: SavedPane, plan: Plan, earlierLines: readonly string[] = []): Pane {
    const deposit = this.#keeper.newDeposit();
    try {
      return this.#open(newOpening(deposit.memory, origin, plan), deposit, { earlierLines });
    } catch (error) {
      deposit.release();
      throw error;
    }
  }

  #open(opening: Opening, deposit: Deposit, more: Partial<Pick<PaneOptions, 'name' | 'earlierLines'>>): Pane {
    const { origin, plan, token } = opening;
    const { id, spec } = origin;
    const appRoot = this.#scriptsRoot;
    const identity = { INTERLOCK_URL: this.#gateway.url, INTERLOCK_TOKEN: token, INTERLOCK_AGENT: id };
    let pane: Pane | undefined;
    pane = paneFor({
      ...plan,
      id,
      name: spec.name,
      env: { ...plan.env, ...identity, PATH: [join(appRoot, 'bin'), plan.env.PATH].join(delimiter) },
      appRoot,
      profiles: this.profiles,
      getsMcpServer: (profile) => this.#settings.current.agents[profile]?.mcp !== false,
      runDir: join(this.#folders.dataDir, 'run'),
      cols: spec.cols ?? DEFAULT_SIZE.cols,
      rows: spec.rows ?? DEFAULT_SIZE.rows,
      deposit,
      lastCoreCrashed: this.#keeper.lastCore === 'crashed',
      journalPlace: this.#screens.placeOf(id),
      earlierLines: [],
      ...more,
      clock: paneClock(systemClock, deposit.memory),
      mayHaveHook: () => this.#gateway.mayHaveHook(token),
      timings: () => this.#settings.current.timings,
      report: (event) => this.#record(event, pane ?? { id, name: more.name ?? spec.name }),
      // Later, since the pane may be in the middle of a step, or still being made.
      said: (said) =>
        this.#news.deliverLater(() => pane && this.said.publish({ ...said, pane: snapshot(pane, origin) })),
      changed: () => {
        if (!pane || this.#entries.get(id)?.pane !== pane) return;
        this.#saved.update(pane, origin, { size: false });
        this.changed.publish(pane);
      },
    });
    this.#entries.set(id, { ...opening, pane });
    this.leftShells.delete(pane.name);
    this.opened.publish(pane);
    if (pane.isAdopted) this.changed.publish(pane);
    return pane;
  }

  /** Saves every pane as it is now, and takes them all off the list. */
  #saveAndClear(): Pane[] {
    const panes = this.list();
    this.#saved.stop();
    for (const { pane, origin } of this.#entries.values()) this.#saved.update(pane, origin, { size: true });
    this.#entries.clear();
    return panes;
  }

  #end(pane: Pane): Promise<void> {
    return this.#awaitEnding(pane.close());
  }

  #awaitEnding(work: Promise<void>): Promise<void> {
    const ending = work.finally(() => this.#ending.delete(ending));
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
    if (this.#stage === 'released') return;
    if (event.kind === 'submission_changed') this.#submissions.set(event.submission_id, event.state);
    this.#events.publish({ ...event, agent: name, agent_id: id });
  }
}

function cannotStart(error: unknown): string {
  return `The pane could not be started: ${(error as Error).message}`;
}

function paneFor(options: PaneOptions): Pane {
  return options.headless ? new HeadlessPane(options, options.headless) : new TerminalPane(options);
}
