/** A pane whose program runs on a terminal. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Decision } from '../../shared/decisions.ts';
import type { AgentEvent } from '../../shared/events.ts';
import type { AdmissionPolicy, PromptRequest, SubmissionView, Verdict } from '../../shared/prompts.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { AgentState } from '../../shared/state.ts';
import { GuardedTerminal } from '../admission/admission.ts';
import { describe } from '../decisions/decisions.ts';
import type { Invocation, Launch, Provider } from '../providers/provider.ts';
import type { Caller } from '../rights/caller.ts';
import { CUT_SHORT } from '../tracking/turns.ts';
import { findProgram } from './environment.ts';
import type { Reply } from './history.ts';
import { prepareLaunch } from './launch.ts';
import type { Occupant } from './occupant.ts';
import { Occupants, type TypedCommand } from './occupants.ts';
import { DIRECT, Pane, type PaneOptions, type ProgramView, type PromptOrigin } from './pane.ts';
import { findVersion, judgeVersion } from './version.ts';

/** An agent may write a turn to disk only after its stop hook, and lose it if it is ended just then. */
const SAVING_MS = 750;

export class TerminalPane extends Pane {
  readonly terminal: GuardedTerminal;
  readonly #occupants: Occupants;
  readonly #finishLaunch: () => void;
  readonly #versions = new WeakMap<Occupant, string | null>();
  #exitCode: number | null = null;
  #failure: string | null;

  constructor(options: PaneOptions) {
    super(options);
    const { provider, cwd, cols, rows, failure, clock, timings, mayHaveHook } = options;
    // A pane that failed has no process, since starting one may be the very thing that cannot be done.
    const launch = failure ? null : prepareLaunch(options);
    this.#failure = failure;
    this.#finishLaunch = (): void => launch?.finish();
    try {
      const program = launch && { command: launch.command, cwd, env: { ...options.env, ...launch.env } };
      this.terminal = new GuardedTerminal({ ...program, cols, rows }, clock);
    } catch (error) {
      this.#finishLaunch();
      throw error;
    }
    const report = (event: AgentEvent): void => {
      launch?.drainFlag?.hear(event);
      this.report(event);
    };
    const services = { clock, timings, mayHaveHook, report, changed: () => this.announce() };
    this.#occupants = new Occupants(options, launch?.drainFlag, this.terminal, services);
    const { channel, turns } = this.#occupant.tracker;
    channel.conversation = options.conversation;
    if (options.cutShort) turns.last = CUT_SHORT;
    report({ kind: 'agent_started', profile: provider.id, cwd });
    if (launch?.silenced) channel.setState(launch.silenced.state, launch.silenced.detail);
    if (launch) void this.#learnVersion(this.#occupant, options);
    else this.#exited(1);

    this.terminal.on('frame', (frame) => this.#occupants.see(frame));
    this.terminal.on('typed', (data) => this.#occupants.typed(data));
    this.terminal.on('drained', () => this.#occupant.refresh());
    this.terminal.on('notification', (notice) => report({ kind: 'program_notified', ...notice }));
    this.terminal.on('exit', (code) => this.#exited(code));
  }

  protected get provider(): Provider {
    return this.#occupant.provider;
  }

  protected programView(): ProgramView {
    return {
      headless: false,
      version: judgeVersion(this.provider, this.#version),
      cwd: this.#occupants.cwd,
      exit_code: this.#exitCode,
      failure: this.#failure,
      conversation: this.#occupant.tracker.channel.conversation,
    };
  }

  get typedCommand(): readonly string[] | null {
    return this.#occupants.typedCommand?.command ?? null;
  }

  get agentPids(): readonly number[] {
    return this.#exitCode === null ? this.#occupants.agentPids : [];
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

  answer(decisionId: string, optionId: string, caller: Caller): Promise<void> {
    return this.#occupant.admission.answer(decisionId, optionId, caller);
  }

  adopt(typed: TypedCommand): Launch {
    const launch = this.#occupants.adopt(typed);
    // The caller chose that PATH and environment, so we ask for a version only if the pane's PATH finds the same file.
    const own = { command: typed.command, cwd: this.options.cwd, env: this.options.env };
    const [found, ours] = [typed, own].map(({ env, cwd }) => findProgram(this.provider.id, env, cwd));
    if (found === ours) void this.#learnVersion(this.#occupant, own);
    return launch;
  }

  async hook(profile: string, payload: unknown, cancelled: AbortSignal, launchId?: string): Promise<object> {
    if (launchId !== undefined) return this.#occupants.ofLaunch(launchId)?.hook(payload, cancelled) ?? {};
    const { id } = this.#occupant.provider;
    if (profile !== id) throw new Refusal('conflict', `This pane runs the profile ${id}, not ${profile}.`);
    return this.#occupant.hook(payload, cancelled);
  }

  async close(): Promise<void> {
    this.terminal.removeAllListeners();
    const { turns } = this.#occupant.tracker;
    this.#occupants.end();
    const savedAt = turns.last.result === 'none' ? -Infinity : turns.endedAt + SAVING_MS;
    await sleep(Math.max(0, savedAt - this.options.clock.now()));
    await this.terminal.close({ isShell: !this.options.provider.isAgent });
    this.#occupants.cleanUp();
    this.#finishLaunch();
  }

  protected override replyOfLastTurn(startedAt: number): Reply {
    const { provider, tracker } = this.#occupant;
    const { findReply } = provider;
    const { conversation } = tracker.channel;
    const { cwd, env } = this.#occupants.typedCommand ?? this.options;
    if (!conversation || !findReply) return super.replyOfLastTurn(startedAt);
    return () => findReply({ conversation, startedAt, cwd, env });
  }

  #exited(code: number): void {
    this.#exitCode = code;
    if (code !== 0 && this.options.conversation && this.#occupant.tracker.turns.count === 0) {
      this.#failure ??= `Its conversation could not be resumed: it exited with code ${code}.`;
    }
    this.#occupants.end();
    this.announce();
    this.report({ kind: 'agent_exited', exit_code: code });
  }

  get #version(): string | null {
    return this.#versions.get(this.#occupant) ?? null;
  }

  /** Asks the program for its version beside the launch, which never waits for that. */
  async #learnVersion(occupant: Occupant, invocation: Invocation): Promise<void> {
    this.#versions.set(occupant, await findVersion(occupant.provider, invocation));
    if (this.#version) this.announce();
  }

  get #occupant(): Occupant {
    return this.#occupants.current;
  }
}
