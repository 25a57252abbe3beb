/** A pane whose program runs on a terminal. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Decision } from '../../shared/decisions.ts';
import type { AdmissionPolicy, PromptRequest, SubmissionView, Verdict } from '../../shared/prompts.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { AgentState } from '../../shared/state.ts';
import { answer, staleDecision } from '../admission/answer.ts';
import type { Caller } from '../admission/caller.ts';
import { describe } from '../decisions/describe.ts';
import type { Invocation, Launch, Provider } from '../providers/provider.ts';
import { Terminal } from '../terminal/terminal.ts';
import { type PreparedLaunch, prepareLaunch } from './launch.ts';
import { Occupancy, type TypedCommand } from './occupancy.ts';
import type { Occupant } from './occupant.ts';
import { DIRECT, Pane, type PaneOptions, type Standing, type Via } from './pane.ts';
import { findVersion, judgeVersion } from './version.ts';

const NO_LAUNCH: PreparedLaunch = { command: ['/bin/sh', '-c', 'exit 1'], env: {}, finish: () => {} };

/** An agent may write a turn to disk only after its stop hook, and lose it if it is ended just then. */
const SAVING_MS = 750;

export class TerminalPane extends Pane {
  readonly terminal: Terminal;
  readonly #occupancy: Occupancy;
  readonly #finishLaunch: () => void;
  readonly #versions = new WeakMap<Occupant, string | null>();
  #exitCode: number | null = null;
  #failure: string | null;

  constructor(options: PaneOptions) {
    super(options);
    const { provider, cwd, cols, rows, clock, report } = options;
    const { command, env, silenced, unreadMark, finish } = options.failure ? NO_LAUNCH : prepareLaunch(options);
    this.#failure = options.failure;
    this.#finishLaunch = finish;
    this.terminal = new Terminal(
      { command, cwd: options.failure ? '/' : cwd, env: { ...options.env, ...env }, cols, rows },
      clock,
    );
    this.#occupancy = new Occupancy({ ...options, changed: () => this.announce() }, this.terminal, unreadMark);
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
      this.announce();
      report({ kind: 'agent_exited', exit_code: code });
    });
  }

  protected get provider(): Provider {
    return this.#occupant.provider;
  }

  protected standing(): Standing {
    return {
      headless: false,
      version: judgeVersion(this.provider, this.#version),
      cwd: this.#occupancy.cwd,
      exit_code: this.#exitCode,
      failure: this.#failure,
      conversation: this.#occupant.tracker.channel.conversation,
    };
  }

  get typedCommand(): readonly string[] | null {
    return this.#occupancy.typedCommand?.command ?? null;
  }

  state(): AgentState {
    const { tracker, admission, clock } = this.#occupant;
    const { reasons } = admission.verdict('ready_only');
    const { parked } = admission.submissions;
    return {
      submit_ready: reasons.length === 0,
      refusal_reasons: reasons.map(({ fact }) => fact),
      ...tracker.state(clock.now()),
      queue_depth: this.queue.depth,
      parked_submission: parked?.parkedFor ? { id: parked.id, reason: parked.parkedFor } : null,
    };
  }

  decisions(): Decision[] {
    const { pending, unread } = this.#occupant.decisions;
    return pending.map((decision) => describe(decision, this, decision === unread));
  }

  verdict(policy: AdmissionPolicy): Verdict {
    return this.#occupant.admission.verdict(policy);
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

  lastMessage(): string | null {
    return this.#occupant.tracker.message;
  }

  override async reply(startedAt: number): Promise<string | null> {
    const { provider, tracker } = this.#occupant;
    const { conversation } = tracker.channel;
    const { cwd, env } = this.#occupancy.typedCommand ?? this.options;
    if (!conversation || !provider.findReply) return tracker.message;
    return provider.findReply({ conversation, startedAt, cwd, env });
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

  adopt(typed: TypedCommand): Launch {
    const launch = this.#occupancy.adopt(typed);
    void this.#learnVersion(this.#occupant, typed);
    return launch;
  }

  async hook(profile: string, payload: unknown, cancelled: AbortSignal, run?: string): Promise<object> {
    if (run !== undefined) return this.#occupancy.ofRun(run)?.hook(payload, cancelled) ?? {};
    const { id } = this.#occupant.provider;
    if (profile !== id) throw new Refusal('conflict', `This pane runs the profile ${id}, not ${profile}.`);
    return this.#occupant.hook(payload, cancelled);
  }

  async close(): Promise<void> {
    this.terminal.removeAllListeners();
    const savedAt = this.#occupant.tracker.turns.endedAt + SAVING_MS;
    this.#occupancy.end();
    await sleep(Math.max(0, savedAt - this.options.clock.now()));
    await this.terminal.close({ isShell: !this.options.provider.isAgent });
    this.#occupancy.finish();
    this.#finishLaunch();
  }

  get #version(): string | null {
    return this.#versions.get(this.#occupant) ?? null;
  }

  /** Runs beside the launch, which never waits for it. */
  async #learnVersion(occupant: Occupant, invocation: Invocation): Promise<void> {
    this.#versions.set(occupant, await findVersion(occupant.provider, invocation));
    if (this.#version) this.announce();
  }

  get #occupant(): Occupant {
    return this.#occupancy.current;
  }
}
