/** A pane whose program runs on a terminal. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { AnswerRequest, Decision } from '../../shared/decisions.ts';
import type { AgentEvent } from '../../shared/events.ts';
import { failedWith, UNKNOWN_EXIT } from '../../shared/exits.ts';
import type { Glance } from '../../shared/glance.ts';
import type { AdmissionPolicy, PromptRequest, SubmissionView, Verdict } from '../../shared/prompts.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { AgentState } from '../../shared/state.ts';
import { GuardedTerminal } from '../admission/admission.ts';
import { describe } from '../decisions/offer.ts';
import type { Holding } from '../keeper/holding.ts';
import type { Invocation, Launch, Provider } from '../providers/provider.ts';
import type { Caller } from '../rights/caller.ts';
import { nextSlice } from '../store/slices.ts';
import { endProcessTree } from '../terminal/end-processes.ts';
import type { Listener } from '../terminal/listeners.ts';
import { commandOf } from '../terminal/processes.ts';
import type { Running } from '../terminal/pty.ts';
import { CUT_SHORT } from '../tracking/turns.ts';
import { findProgram } from './environment.ts';
import { type Reply, textOf } from './fates.ts';
import { finishLaunch, type PreparedLaunch, prepareLaunch } from './launch.ts';
import type { Occupant } from './occupant.ts';
import { Occupants, type TypedCommand } from './occupants.ts';
import { DIRECT, Pane, type PaneOptions, type ProgramView, type PromptOrigin } from './pane.ts';
import { DrainFlag } from './shell-integration.ts';
import { Sightings } from './sightings.ts';
import { findVersion, judgeVersion, learnVersionForLaunch, versionForLaunch } from './version.ts';

/** An agent may write a turn to disk only after its stop hook, and lose it if it is ended just then. */
const SAVING_MS = 750;
/** A program whose exit status is unknown counts as left if it exits this soon after a key of the user's. */
const LEAVING_MS = 3000;

export class TerminalPane extends Pane {
  readonly terminal: GuardedTerminal;
  readonly #occupants: Occupants;
  /** Null for a pane that failed. It has no process, since starting one may be the very thing that cannot be done. */
  readonly #launch: PreparedLaunch | null;
  readonly #drainFlag: DrainFlag | undefined;
  readonly #sightings = new Sightings(this.options.deposit.memory, Date.now);
  #exitCode: number | null = null;
  #failure: string | null;
  #wasLeft = false;
  /** The first process of the pane's session, which may have left others behind. */
  #leader: number | undefined;

  constructor(options: PaneOptions) {
    super(options);
    const { failure, deposit, clock, timings, mayHaveHook } = options;
    const { memory } = deposit;
    const launch = memory.once('launch', () => (failure ? null : prepareLaunch(options)));
    this.#launch = launch;
    this.#drainFlag = launch?.isIntegratedShell ? new DrainFlag(launch.scratch) : undefined;
    this.#failure = failure;
    ({ exitCode: this.#exitCode, failure: this.#failure } = memory.keep('exit', () => ({
      exitCode: this.#exitCode,
      failure: this.#failure,
    })));
    this.terminal = this.#openTerminal();
    const report = (event: AgentEvent): void => {
      this.#drainFlag?.hear(event, () => this.terminal.hasWrittenAll && this.terminal.hasReadInput());
      this.report(event);
      if (event.kind === 'turn_ended') void this.#learnReply();
    };
    const prompted = (text: string): void => options.said({ role: 'prompt', text });
    const saveNow = (): void => deposit.save();
    const services = { clock, timings, mayHaveHook, report, prompted, saveNow, changed: () => this.announce() };
    const isTypedInto = launch && (launch.isIntegratedShell || options.isOwnShell);
    const shell = isTypedInto ? { drainFlag: this.#drainFlag } : null;
    this.#occupants = new Occupants(options, options.profiles, shell, this.terminal, services, memory);
    this.terminal.countClustersWhile(
      () => this.provider.countsClusters === true && this.#occupant.foreground() !== null,
    );
    this.deposit();
    if (this.isAdopted) this.#carryOn();
    else this.#begin();

    this.terminal.on('frame', (frame) => this.#occupants.see(frame));
    this.terminal.on('typed', (data) => this.#occupants.typed(data));
    this.terminal.on('drained', () => this.#occupant.refresh());
    this.terminal.on('notification', (notice) => report({ kind: 'program_notified', ...notice }));
    this.terminal.on('exit', (code) => this.#exited(code));
  }

  protected get holding(): Holding {
    const { running } = this.terminal;
    return running ? { files: { pty: running.fd }, leader: running.pid } : { files: {}, leader: null };
  }

  protected get provider(): Provider {
    return this.#occupant.provider;
  }

  protected programView(): ProgramView {
    return {
      headless: false,
      version: judgeVersion(this.provider, this.#occupant.version),
      cwd: this.#occupants.cwd,
      exit_code: this.#exitCode,
      failure: this.#failure,
      conversation: this.#occupant.tracker.channel.conversation,
      hold: this.#occupant.holdView(),
      usage: this.#occupant.usage(),
    };
  }

  override get wasLeft(): boolean {
    return this.#wasLeft;
  }

  override get forgettablePrompt(): string | null {
    return this.#occupant.forgettablePrompt;
  }

  get typedCommand(): readonly string[] | null {
    return this.#occupants.typedCommand?.command ?? null;
  }

  get agentPids(): readonly number[] {
    return this.#exitCode === null ? this.#occupants.agentPids : [];
  }

  glance(): Glance {
    const { doing, since, ...ports } = this.#sightings.view();
    const hasJob = !this.provider.isAgent || this.#exitCode !== null;
    return { ...this.#occupant.glance(), ...(hasJob && { doing, since }), ...ports };
  }

  async lookAtProcesses(listeners: readonly Listener[]): Promise<void> {
    const group = this.#jobGroup();
    const job = group === null ? null : await this.#sightings.jobOf(group, () => commandOf(group, this.terminal.pid));
    if (this.#exitCode !== null || !this.terminal.running) return;
    if (this.#sightings.see(job, listeners)) this.announce();
  }

  /** A typed agent that is suspended behind another still has its conversation. */
  override isIn(profile: string, conversation: string): boolean {
    return this.#occupants.all.some(
      ({ provider, tracker }) => provider.id === profile && tracker.channel.conversation === conversation,
    );
  }

  state(): AgentState {
    return { ...this.#occupant.state(), queue_depth: this.queue.depth };
  }

  decisions(): Decision[] {
    const { pending, unrecognised } = this.#occupant.decisions;
    return pending.map((decision) => describe(decision, this, decision === unrecognised));
  }

  verdict(policy: AdmissionPolicy): Verdict {
    return this.#occupant.admission.verdict(policy);
  }

  prompt(request: PromptRequest, caller: Caller, origin: PromptOrigin = DIRECT): Promise<SubmissionView> {
    return this.#occupant.admission.submit(request, { caller, ...origin }).catch((error) => {
      throw this.#occupants.withAdvice(error);
    });
  }

  canResume(submissionId: string): boolean {
    return this.#occupant.admission.canResume(submissionId);
  }

  resume(caller: Caller, policy?: AdmissionPolicy, origin: PromptOrigin = DIRECT): Promise<SubmissionView> {
    return this.#occupant.admission.resume({ caller, ...origin }, policy);
  }

  interrupt(caller: Caller): Promise<boolean> {
    return this.#occupant.admission.interrupt(caller);
  }

  setHold(held: boolean, caller: Caller): void {
    this.#occupant.setHold(held, caller);
  }

  override reread(): void {
    if (this.provider.declared) this.#occupants.see(this.terminal.screen.frame());
  }

  override typeNewline(): void {
    this.terminal.type(this.#occupant.keys().newline);
  }

  lastMessage(): string | null {
    return this.#occupant.tracker.message;
  }

  discard(caller: Caller): Promise<SubmissionView> {
    return this.#occupant.admission.discard(caller);
  }

  sendKeys(keys: readonly string[], caller: Caller): Promise<void> {
    return this.#occupant.admission.sendKeys(keys, caller);
  }

  answer(decisionId: string, request: AnswerRequest, caller: Caller): Promise<void> {
    return this.#occupant.admission.answer(decisionId, request, caller);
  }

  async adopt(typed: TypedCommand): Promise<Launch> {
    const provider = this.options.profiles.forCommand(typed.command);
    // The wrapper names the program's file where an alias does.
    const meant = { ...typed, command: [typed.env.INTERLOCK_PROGRAM || provider.id] };
    // The caller chose that PATH and environment, so we ask for a version only if the pane's PATH finds the same file.
    const own = { command: [provider.id], cwd: this.options.cwd, env: this.options.env };
    const [found, ours] = [meant, own].map(({ command: [name = ''], env, cwd }) => findProgram(name, env, cwd));
    if (found === ours) await learnVersionForLaunch(provider, own);
    const version = versionForLaunch(provider, meant);
    const untracked =
      !provider.isInteractive?.(typed.command) && provider.sharedServer?.byVersion?.avoid(typed.command, version);
    if (untracked) return untracked;
    const launch = this.#occupants.adopt(typed, version);
    if (found === ours) void this.#learnVersion(this.#occupant, own);
    return launch;
  }

  async hook(profile: string, payload: unknown, cancelled: AbortSignal, launchId?: string): Promise<object> {
    if (launchId !== undefined) return this.#occupants.ofLaunch(launchId)?.hook(payload, cancelled) ?? {};
    const { id } = this.#occupant.provider;
    if (profile !== id) throw new Refusal('conflict', `This pane runs the profile ${id}, not ${profile}.`);
    return this.#occupant.hook(payload, cancelled);
  }

  async idle({ forGood } = { forGood: false }): Promise<void> {
    const admissions = this.#occupants.all.map(({ admission }) => admission);
    if (forGood) for (const admission of admissions) admission.handOver();
    await Promise.all(admissions.map((admission) => admission.idle()));
  }

  protected stopReading(): void {
    this.terminal.release();
  }

  protected stopTracking(): void {
    this.terminal.removeAllListeners();
    this.#occupants.end();
    void this.terminal.close();
  }

  protected async endProcesses(): Promise<void> {
    this.terminal.removeAllListeners();
    const { turns } = this.#occupant.tracker;
    this.#occupants.end();
    const savedAt = turns.last.result === 'none' ? -Infinity : turns.endedAt + SAVING_MS;
    await sleep(Math.max(0, savedAt - this.options.clock.now()));
    // Finding a pane's processes reads every process of the machine, and all panes can be closed together.
    await nextSlice();
    await this.terminal.close({ isShell: !this.options.provider.isAgent });
    // It had exited under an earlier core, so the terminal knows nothing of it.
    if (this.#leader && !this.terminal.pid) await endProcessTree(this.#leader, { exited: true, isShell: false });
    this.#occupants.cleanUp();
    if (this.#launch) finishLaunch(this.#launch.scratch);
  }

  protected override replyOfLastTurn(startedAt: number): Reply {
    const { provider, tracker } = this.#occupant;
    const { conversation } = tracker.channel;
    const { cwd, env } = this.#occupants.typedCommand ?? this.options;
    if (!conversation || !provider.findReply) return super.replyOfLastTurn(startedAt);
    return { profile: provider.id, turn: { conversation, startedAt, cwd, env } };
  }

  /** Starts the program, or takes over the terminal that it already has. */
  #openTerminal(): GuardedTerminal {
    const { cwd, env, deposit, clock } = this.options;
    const [launch, screen, fd] = [this.#launch, this.firstScreen(), deposit.take('pty')];
    let terminal: GuardedTerminal | undefined;
    const start = (): Omit<Running, 'fd'> | null => {
      const program = launch && { command: launch.command, cwd, env: { ...env, ...launch.env } };
      terminal = new GuardedTerminal({ ...program, ...screen.size }, clock, screen);
      return terminal.running;
    };
    try {
      const started = deposit.memory.once('process', start);
      this.#leader = started?.pid;
      return terminal ?? new GuardedTerminal({ ...(fd !== null && { ...started, fd }), ...screen.size }, clock, screen);
    } catch (error) {
      if (launch && !this.isAdopted) finishLaunch(launch.scratch);
      throw error;
    }
  }

  #begin(): void {
    const { provider, cwd, conversation, cutShort } = this.options;
    const { channel, turns } = this.#occupant.tracker;
    const { silenced } = this.#launch ?? {};
    channel.conversation = conversation;
    if (cutShort) turns.last = CUT_SHORT;
    this.report({ kind: 'agent_started', profile: provider.id, cwd });
    if (silenced) channel.setState(silenced.state, silenced.detail);
    if (this.#launch) void this.#learnVersion(this.#occupant, this.options);
    else this.#exited(1);
  }

  #carryOn(): void {
    const crashed = this.options.lastCoreCrashed;
    if (this.#exitCode !== null) return void this.#occupants.end();
    this.terminal.catchUp();
    this.#occupants.carryOn({ crashed });
    if (this.lastMessage() === null) void this.#learnReply();
    if (!this.terminal.running) return void this.#exited(UNKNOWN_EXIT);
    // A crash between a read and its entry in the journal loses that piece of output.
    if (crashed && this.provider.isAgent) this.terminal.redraw();
  }

  #exited(code: number): void {
    this.#exitCode = code;
    this.#sightings.exited();
    const wasJustTyped = this.options.clock.now() - this.#occupant.typedAt < LEAVING_MS;
    this.#wasLeft = code === 0 || (code === UNKNOWN_EXIT && wasJustTyped);
    if (failedWith(code) && this.options.conversation && this.#occupant.tracker.turns.count === 0) {
      this.#failure ??= `Its conversation could not be resumed: it exited with code ${code}.`;
    }
    this.#occupants.end();
    this.announce();
    this.report({ kind: 'agent_exited', exit_code: code });
  }

  /** The process group of the command that has the keyboard. An agent is none, and nor is a shell at its prompt. */
  #jobGroup(): number | null {
    const group = this.provider.isAgent ? null : this.terminal.foregroundGroup();
    const isShell = this.isOwnShell || this.#launch?.isIntegratedShell;
    return isShell && group === this.terminal.pid ? null : group;
  }

  /** Where an agent's hooks carry no message, its provider finds the last one a moment after the turn. */
  async #learnReply(): Promise<void> {
    const [{ tracker }, reply] = [this.#occupant, this.lastReply];
    if (reply === null || typeof reply === 'string' || reply.turn.conversation !== tracker.channel.conversation) return;
    const message = await textOf(reply);
    if (message === null || reply !== this.lastReply) return;
    tracker.message = message;
    this.options.deposit.memory.changed();
    this.announce();
  }

  /** Asks the program for its version beside the launch, which never waits for that. */
  async #learnVersion(occupant: Occupant, invocation: Invocation): Promise<void> {
    occupant.version = await findVersion(occupant.provider, invocation);
    this.options.deposit.memory.changed();
    if (occupant.version) this.announce();
  }

  get #occupant(): Occupant {
    return this.#occupants.current;
  }
}
