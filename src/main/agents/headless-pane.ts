/** An agent with no terminal of its own: one process for each turn. Its pane shows a log, and takes no keys. */
import { styleText } from 'node:util';
import type { AgentEvent } from '../../shared/events.ts';
import { type Glance, startOf } from '../../shared/glance.ts';
import { newId } from '../../shared/ids.ts';
import type { AdmissionPolicy, PromptRequest, SubmissionState, SubmissionView, Verdict } from '../../shared/prompts.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { AgentState } from '../../shared/state.ts';
import { REPLY_DEADLINE_MS } from '../admission/interlock.ts';
import { GONE, type Objection, refusalOf, verdictOf } from '../admission/policy.ts';
import { Prompt } from '../admission/prompt.ts';
import { promptRefused, promptSubmitted } from '../admission/record.ts';
import type { Holding } from '../keeper/holding.ts';
import { resumable } from '../providers/command-line.ts';
import { failure } from '../providers/conversation.ts';
import type { Headless, HeadlessOutput, Provider } from '../providers/provider.ts';
import type { Ending } from '../providers/reading.ts';
import type { Caller } from '../rights/caller.ts';
import { endProcessTree } from '../terminal/end-processes.ts';
import { Terminal } from '../terminal/terminal.ts';
import { Progress } from '../tracking/progress.ts';
import { CUT_SHORT, NO_RESULT } from '../tracking/turns.ts';
import { UsageMeter } from '../tracking/usage.ts';
import { HeadlessTurn, inheritedTurn, startTurn, type TurnProcess } from './headless-turn.ts';
import { headlessInvocation } from './launch.ts';
import { DIRECT, Pane, type PaneOptions, type ProgramView, type PromptOrigin } from './pane.ts';
import { findVersion, judgeVersion } from './version.ts';

const LOGGED_CHARACTERS = { prompt: 2000, message: 100_000, tool: 300, error: 2000 };
const STYLES = { prompt: 'bold', message: 'reset', tool: 'dim', error: 'red' } as const;
const HIDE_CURSOR = '\x1b[?25l';

const WORKING: Objection = { code: 'not_ready', fact: "turn.phase='active'", explanation: 'The agent is working.' };
const READY_ONLY: Objection = {
  code: 'invalid_request',
  fact: 'headless=true',
  explanation: 'A headless agent takes prompts under ready_only alone.',
};

/** The turn that runs, and its one submission. */
interface OpenTurn {
  readonly turn_id: string;
  readonly submission_id: string;
  readonly leader: number;
}

export class HeadlessPane extends Pane {
  readonly terminal: Terminal;
  readonly typedCommand = null;
  readonly #headless: Headless;
  readonly #progress = new Progress(this.options.deposit.memory, Date.now);
  readonly #meter = new UsageMeter(this.options.deposit.memory);
  #turn: HeadlessTurn | null = null;
  #open: OpenTurn | null = null;
  #lastTurn = this.options.cutShort ? CUT_SHORT : NO_RESULT;
  #message: string | null = null;
  #conversation: string | null;
  /** The turn's prompt, until the agent has named the conversation that it is part of. */
  #untoldPrompt: string | null = null;
  #version: string | null = null;

  constructor(options: PaneOptions, headless: Headless) {
    super(options);
    const { provider, cols, rows, clock, deposit } = options;
    this.#headless = headless;
    this.#conversation = options.conversation;
    ({
      open: this.#open,
      lastTurn: this.#lastTurn,
      message: this.#message,
      conversation: this.#conversation,
      untoldPrompt: this.#untoldPrompt,
    } = deposit.memory.keep('headless', () => ({
      open: this.#open,
      lastTurn: this.#lastTurn,
      message: this.#message,
      conversation: this.#conversation,
      untoldPrompt: this.#untoldPrompt,
    })));
    this.terminal = new Terminal({ cols, rows }, clock, this.firstScreen());
    if (this.#open) this.#carryOn(this.#open);
    this.deposit();
    if (!this.isAdopted) this.#begin();
    void findVersion(provider, options).then((version) => {
      this.#version = version;
      this.announce();
    });
  }

  get agentPids(): readonly number[] {
    return this.#open ? [this.#open.leader] : [];
  }

  protected get holding(): Holding {
    return this.#turn?.holding ?? { files: {}, leader: null };
  }

  /** Its output does not tell whether a tool still runs, so no call is shown. */
  glance(): Glance {
    return { ...this.#progress.view({ isStopped: false }), last_message: startOf(this.#message), ports: [], urls: [] };
  }

  /** Its processes last only as long as a turn. */
  async lookAtProcesses(): Promise<void> {}

  state(): AgentState {
    const reasons = this.#objections('ready_only');
    const ready = reasons.length === 0 ? 'yes' : 'no';
    return {
      submit_ready: reasons.length === 0,
      refusal_reasons: reasons.map(({ fact }) => fact),
      turn: {
        phase: this.#turn ? 'active' : this.options.failure ? 'unknown' : 'ready',
        id: this.#open?.turn_id ?? null,
      },
      surface: { accepting_input: ready, editing_input: 'no', ready_posture: ready, pending_input: 'no' },
      stability: { stable: true, stable_for_seconds: 0 },
      work: 'clear',
      subagents: 0,
      last_turn: this.#lastTurn,
      observation_channels: [],
      diagnostics: {
        hook_conflict_reasons: [],
        rule: 'headless',
        activity: this.#turn ? 'working' : 'idle',
        hook_turn_phase: 'unknown',
        recovered: false,
        fenced: false,
      },
      queue_depth: this.queue.depth,
      parked_submission: null,
    };
  }

  verdict(policy: AdmissionPolicy): Verdict {
    return verdictOf(this.#objections(policy), this.state());
  }

  lastMessage(): string | null {
    return this.#message;
  }

  async prompt(
    { prompt, admission_policy }: PromptRequest,
    caller: Caller,
    origin: PromptOrigin = DIRECT,
  ): Promise<SubmissionView> {
    const attempt = { sender: { caller, ...origin }, policy: admission_policy, state: this.state() };
    try {
      const { text } = new Prompt(prompt, this.provider, caller);
      const [first, ...rest] = this.#objections(admission_policy);
      if (first) throw refusalOf([first, ...rest], {});
      const submission = await this.#takeTurn(text, origin);
      this.report(promptSubmitted(submission.id, attempt));
      return submission;
    } catch (error) {
      if (error instanceof Refusal) this.report(promptRefused(error, attempt));
      throw error;
    }
  }

  async interrupt(): Promise<boolean> {
    await this.#turn?.stop();
    return true;
  }

  setHold(held: boolean): void {
    if (held) throw new Refusal('conflict', 'A headless agent runs with no hooks, so nothing can stop its tool calls.');
  }

  /** A turn goes on under the next core, so there is nothing to wait for. */
  async idle(): Promise<void> {}

  decisions(): [] {
    return [];
  }

  canResume(): boolean {
    return false;
  }

  readonly resume = noTerminal;
  readonly discard = noTerminal;
  readonly sendKeys = noTerminal;
  readonly answer = noTerminal;
  readonly adopt = noTerminal;
  readonly hook = noTerminal;

  protected override report(event: AgentEvent): void {
    this.#progress.hear(event);
    super.report(event);
  }

  protected stopReading(): void {
    this.#turn?.release();
  }

  protected stopTracking(): void {
    void this.terminal.close();
  }

  protected async endProcesses(): Promise<void> {
    await this.interrupt();
    await this.terminal.close();
  }

  protected get provider(): Provider {
    return this.options.provider;
  }

  protected programView(): ProgramView {
    const { provider, cwd, failure } = this.options;
    const version = judgeVersion(provider, this.#version);
    return {
      headless: true,
      version,
      cwd,
      exit_code: failure ? 1 : null,
      failure,
      conversation: this.#conversation,
      hold: null,
      usage: this.#meter.view(this.#open ? null : this.#lastTurn),
    };
  }

  #objections(policy: AdmissionPolicy): Objection[] {
    if (policy !== 'ready_only') return [READY_ONLY];
    if (this.options.failure) return [GONE];
    return this.#turn ? [WORKING] : [];
  }

  #begin(): void {
    const { provider, cwd } = this.options;
    this.terminal.print(HIDE_CURSOR);
    this.#log('tool', `${provider.label}, headless. Send it a prompt from the palette; this pane takes no keys.`);
    this.report({ kind: 'agent_started', profile: provider.id, cwd });
  }

  #carryOn(open: OpenTurn): void {
    const process = inheritedTurn(open.leader, this.options.deposit);
    if (process) return void this.#follow(open, process);
    // Its output can no longer be read, and it must not work on unseen.
    void endProcessTree(open.leader, { exited: false, isShell: false });
    this.#endTurn(open, failure('Interlock crashed just as this turn began, and stopped it.'));
  }

  /** Gives the submission once it is confirmed, its process has ended, or the time to reply is up. */
  async #takeTurn(text: string, origin: PromptOrigin): Promise<SubmissionView> {
    const { clock } = this.options;
    const invocation = headlessInvocation(this.options);
    const process = startTurn(this.#headless.turn(invocation.command, this.#conversation, text), invocation);
    const open = { submission_id: newId('sub'), turn_id: newId('turn'), leader: process.leader };
    const { promise, resolve } = Promise.withResolvers<SubmissionState>();
    void this.#follow(open, process).then(resolve);
    this.#open = open;
    this.#message = null;
    this.#untoldPrompt = text;
    this.#tellPrompt();
    this.#progress.prompted(text);
    this.#meter.turnStarted();
    origin.pasted?.(open.submission_id);
    this.#reportSubmission(open, 'unconfirmed');
    this.report({ kind: 'turn_started', turn_id: open.turn_id, source: 'process' });
    this.#log('prompt', `› ${text}`);
    this.announce();
    const state = await promise.finally(clock.after(REPLY_DEADLINE_MS, () => resolve('unconfirmed')));
    return { id: open.submission_id, state };
  }

  /** Resolves once the process has taken its prompt, or has ended without a word. */
  #follow(open: OpenTurn, process: TurnProcess): Promise<SubmissionState> {
    const { promise, resolve } = Promise.withResolvers<SubmissionState>();
    this.#turn = new HeadlessTurn(process, this.#headless, this.options.deposit.memory.part('turn'), {
      began: () => {
        this.#reportSubmission(open, 'confirmed');
        this.report({ kind: 'submission_bound', submission_id: open.submission_id, turn_id: open.turn_id });
        resolve('confirmed');
      },
      said: (output) => this.#hear(output),
      ended: (ending) => {
        this.#endTurn(open, ending);
        resolve('unconfirmed');
      },
    });
    return promise;
  }

  #reportSubmission({ submission_id }: OpenTurn, state: SubmissionState): void {
    this.report({ kind: 'submission_changed', submission_id, state, reason: null, lost: false });
  }

  #hear(output: HeadlessOutput): void {
    if (output.kind === 'conversation') this.#conversation = resumable(output.id);
    else this.#log(output.kind, output.text);
    if (output.kind === 'error') this.#meter.turnEnded(output.text, Date.now());
    if (output.kind === 'message') this.#message = output.text;
    this.#tellPrompt();
    this.announce();
  }

  #tellPrompt(): void {
    if (this.#untoldPrompt === null || this.#conversation === null) return;
    this.options.said({ role: 'prompt', text: this.#untoldPrompt });
    this.#untoldPrompt = null;
  }

  #endTurn({ submission_id, turn_id }: OpenTurn, ending: Ending | null): void {
    this.#turn = null;
    this.#open = null;
    this.#untoldPrompt = null;
    this.options.deposit.memory.forget('turn');
    this.#lastTurn = {
      result: ending?.result ?? 'success',
      source: 'process',
      error_class: ending?.errorClass ?? null,
    };
    if (ending?.result === 'interrupted') this.#log('tool', 'Interrupted.');
    this.report({ kind: 'turn_ended', turn_id, ...this.#lastTurn, work: 'clear', subagents: 0 });
    this.report({ kind: 'submission_finished', submission_id, turn_id, end: this.#lastTurn });
    this.announce();
  }

  /** Escapes in the agent's words would otherwise act on the log's screen. */
  #log(kind: keyof typeof STYLES, text: string): void {
    const shown = text.slice(0, LOGGED_CHARACTERS[kind]).replace(/[^\P{Cc}\t\n]/gu, '');
    this.terminal.print(`${styleText(STYLES[kind], shown, { validateStream: false })}\n\n`.replaceAll('\n', '\r\n'));
  }
}

function noTerminal(): never {
  throw new Refusal('conflict', 'A headless agent has no terminal, composer or hooks.');
}
