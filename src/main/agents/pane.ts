/** One terminal and the program in it, as the window and the gateway see them. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentView, SavedScreen } from '../../shared/agents.ts';
import type { Clock } from '../../shared/clock.ts';
import type { Decision } from '../../shared/decisions.ts';
import type { AgentEvent } from '../../shared/events.ts';
import type { AdmissionPolicy, PromptRequest, SubmissionView, Verdict } from '../../shared/prompts.ts';
import { Refusal } from '../../shared/refusal.ts';
import { EMPTY_QUEUE, type QueueView } from '../../shared/requests.ts';
import type { Timings } from '../../shared/settings.ts';
import type { AgentState } from '../../shared/state.ts';
import type { Sender } from '../admission/admission.ts';
import { answer, staleDecision } from '../admission/answer.ts';
import type { Caller } from '../admission/caller.ts';
import { permitted } from '../admission/prompt.ts';
import { describe } from '../decisions/describe.ts';
import type { Launch } from '../providers/provider.ts';
import { Terminal } from '../terminal/terminal.ts';
import { type LaunchRequest, type PreparedLaunch, prepareLaunch } from './launch.ts';
import { Occupancy, type TypedCommand } from './occupancy.ts';
import type { Occupant } from './occupant.ts';
import { findVersion, type Invocation, judgeVersion } from './version.ts';

/** The automatic path that a prompt comes by. */
export type Via = Omit<Sender, 'caller'>;
const DIRECT: Via = { source: 'direct' };

const NO_LAUNCH: PreparedLaunch = { command: ['/bin/sh', '-c', 'exit 1'], env: {}, finish: () => {} };

/** An agent may write a turn to disk only after its stop hook, and lose it if it is ended just then. */
const SAVING_MS = 750;

export interface PaneOptions extends LaunchRequest {
  readonly id: string;
  readonly name: string;
  readonly cols: number;
  readonly rows: number;
  /** The conversation that the command resumes. */
  readonly conversation: string | null;
  /** Why the command cannot be run. The pane then opens only to say so. */
  readonly failure: string | null;
  readonly isOwnShell: boolean;
  readonly clock: Clock;
  timings(): Timings;
  report(event: AgentEvent): void;
  /** Its view is different now. */
  changed(): void;
}

export class Pane {
  readonly id: string;
  name: string;
  readonly terminal: Terminal;
  readonly #options: PaneOptions;
  readonly #occupancy: Occupancy;
  readonly #finishLaunch: () => void;
  readonly #versions = new WeakMap<Occupant, string | null>();
  #exitCode: number | null = null;
  #queue = EMPTY_QUEUE;
  #failure: string | null;
  #announced = '';

  constructor(options: PaneOptions) {
    const { id, name, provider, cwd, cols, rows, clock, report } = options;
    this.id = id;
    this.name = name;
    this.#options = options;

    const { command, env, silenced, unreadMark, finish } = options.failure ? NO_LAUNCH : prepareLaunch(options);
    this.#failure = options.failure;
    this.#finishLaunch = finish;
    this.terminal = new Terminal(
      { command, cwd: options.failure ? '/' : cwd, env: { ...options.env, ...env }, cols, rows },
      clock,
    );
    this.#occupancy = new Occupancy({ ...options, changed: () => this.#announce() }, this.terminal, unreadMark);
    this.#occupant.tracker.channel.conversation = options.conversation;
    void this.#learnVersion(this.#occupant, options);
    report({ kind: 'agent_started', profile: provider.id, cwd });
    if (silenced) this.#occupant.tracker.channel.become(silenced.state, silenced.detail);

    this.terminal.on('frame', (frame) => this.#occupancy.see(frame));
    this.terminal.on('typed', (data) => this.#occupancy.typed(data));
    this.terminal.on('drained', () => this.#occupant.drained());
    this.terminal.on('notification', (notice) => report({ kind: 'program_notified', ...notice }));
    this.terminal.on('exit', (code) => {
      this.#exitCode = code;
      if (code !== 0 && options.conversation && this.#occupant.tracker.turns.count === 0) {
        this.#failure ??= `Its conversation could not be resumed: it exited with code ${code}.`;
      }
      this.#occupancy.end();
      this.#announce();
      report({ kind: 'agent_exited', exit_code: code });
    });
  }

  view(): AgentView {
    const { id: profile, label, isAgent } = this.#occupant.provider;
    return {
      id: this.id,
      name: this.name,
      profile,
      label,
      is_agent: isAgent,
      version: judgeVersion(this.#occupant.provider, this.#version),
      cwd: this.#occupancy.cwd,
      pid: this.terminal.pid,
      exit_code: this.#exitCode,
      failure: this.#failure,
      conversation: this.#occupant.tracker.channel.conversation,
      state: this.state(),
      decisions: this.decisions(),
      queue: this.#queue,
    };
  }

  get isOwnShell(): boolean {
    return this.#options.isOwnShell;
  }

  get typedCommand(): readonly string[] | null {
    return this.#occupancy.typedCommand;
  }

  rename(name: string): void {
    this.name = name;
    this.#announce();
  }

  state(): AgentState {
    const { tracker, admission, clock } = this.#occupant;
    const { reasons } = admission.verdict('ready_only');
    const { parked } = admission;
    return {
      submit_ready: reasons.length === 0,
      refusal_reasons: reasons.map(({ fact }) => fact),
      ...tracker.state(clock.now()),
      queue_depth: this.#queue.depth,
      parked_submission: parked?.parkedFor ? { id: parked.id, reason: parked.parkedFor } : null,
    };
  }

  decisions(): Decision[] {
    const { pending, unread } = this.#occupant.decisions;
    return pending.map((decision) => describe(decision, this, decision === unread));
  }

  screen(): SavedScreen & { text: string } {
    const { screen } = this.terminal;
    const { lines, title } = screen.frame();
    const ansi = screen.serialize({ scrollback: false });
    return {
      text: lines.join('\n'),
      provider: this.#occupant.provider.id,
      version: this.#version,
      ...screen.size,
      title,
      ansi,
    };
  }

  verdict(policy: AdmissionPolicy): Verdict {
    return this.#occupant.admission.verdict(policy);
  }

  /** Refuses now what could never be sent here, so that it is not accepted for later. */
  check(prompt: string, caller: Caller): void {
    const { provider } = this.#occupant;
    permitted(prompt, provider, caller);
    if (!provider.isAgent) {
      throw new Refusal('conflict', 'A plain shell has no turns, so nothing can be queued for it.');
    }
  }

  prompt(request: PromptRequest, caller: Caller, via: Via = DIRECT): Promise<SubmissionView> {
    return this.#occupant.admission.submit(request, { caller, ...via }).catch((error) => {
      throw this.#occupancy.explain(error);
    });
  }

  resumable(): boolean {
    return this.#occupant.admission.resumable;
  }

  resume(caller: Caller, policy?: AdmissionPolicy, via: Via = DIRECT): Promise<SubmissionView> {
    return this.#occupant.admission.resume({ caller, ...via }, policy);
  }

  interrupt(caller: Caller): Promise<void> {
    return this.#occupant.admission.press('interrupt', [this.#occupant.provider.keys.interrupt], caller);
  }

  /** The user pressed Shift+Enter. */
  typeNewline(): void {
    this.terminal.type(this.#occupant.provider.keys.newline);
  }

  /** What the agent said last in its last turn. */
  lastMessage(): string | null {
    return this.#occupant.tracker.message;
  }

  /** The queue is kept elsewhere, and shown as part of the pane. */
  showQueue(queue: QueueView): void {
    this.#queue = queue;
    this.#announce();
  }

  discard(caller: Caller): Promise<SubmissionView> {
    return this.#occupant.admission.discard(caller);
  }

  sendKeys(keys: readonly string[], caller: Caller): Promise<void> {
    return this.#occupant.admission.press('send_keys', keys, caller);
  }

  async answer(decisionId: string, optionId: string, caller: Caller): Promise<void> {
    const decision = this.#occupant.decisions.pending.find(({ id }) => id === decisionId);
    if (!decision) throw staleDecision(decisionId);
    await answer(this.#occupant, decision, optionId, caller);
  }

  /** Tracks an agent that was typed into this pane's shell, and says how to start it. */
  adopt(typed: TypedCommand): Launch {
    const launch = this.#occupancy.adopt(typed);
    void this.#learnVersion(this.#occupant, typed);
    return launch;
  }

  /** A typed agent's hooks name their `run`, so that a late one is not taken for the next agent's. */
  async hook(profile: string, payload: unknown, cancelled: AbortSignal, run?: string): Promise<object> {
    if (run !== undefined) return this.#occupancy.ofRun(run)?.hook(payload, cancelled) ?? {};
    const { id } = this.#occupant.provider;
    if (profile !== id) throw new Refusal('conflict', `This pane runs the profile ${id}, not ${profile}.`);
    return this.#occupant.hook(payload, cancelled);
  }

  /** Ends every process in the pane. */
  async close(): Promise<void> {
    this.terminal.removeAllListeners();
    const savedAt = this.#occupant.tracker.turns.endedAt + SAVING_MS;
    this.#occupancy.end();
    await sleep(Math.max(0, savedAt - this.#options.clock.now()));
    await this.terminal.close({ isShell: !this.#options.provider.isAgent });
    this.#occupancy.finish();
    this.#finishLaunch();
  }

  get #version(): string | null {
    return this.#versions.get(this.#occupant) ?? null;
  }

  /** Runs beside the launch, which never waits for it. */
  async #learnVersion(occupant: Occupant, invocation: Invocation): Promise<void> {
    this.#versions.set(occupant, await findVersion(occupant.provider, invocation));
    if (this.#version) this.#announce();
  }

  get #occupant(): Occupant {
    return this.#occupancy.current;
  }

  #announce(): void {
    const view = JSON.stringify(this.view(), (key, value) => (key === 'stable_for_seconds' ? undefined : value));
    if (view === this.#announced) return;
    this.#announced = view;
    this.#options.changed();
  }
}
