/** An agent with no terminal of its own: one process for each turn. Its pane shows a log, and takes no keys. */
import { styleText } from 'node:util';
import { newId } from '../../shared/ids.ts';
import type { AdmissionPolicy, PromptRequest, SubmissionState, SubmissionView, Verdict } from '../../shared/prompts.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { AgentState } from '../../shared/state.ts';
import { REPLY_DEADLINE_MS } from '../admission/interlock.ts';
import { GONE, type Objection, refusalOf, verdictOf } from '../admission/policy.ts';
import { Prompt } from '../admission/prompt.ts';
import { promptRefused, promptSubmitted } from '../admission/record.ts';
import { resumable } from '../providers/command-line.ts';
import type { Headless, HeadlessOutput, Provider } from '../providers/provider.ts';
import type { Ending } from '../providers/reading.ts';
import type { Caller } from '../rights/caller.ts';
import { Terminal } from '../terminal/terminal.ts';
import { CUT_SHORT, NO_RESULT } from '../tracking/turns.ts';
import { HeadlessTurn } from './headless-turn.ts';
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

export class HeadlessPane extends Pane {
  readonly terminal: Terminal;
  readonly typedCommand = null;
  readonly #headless: Headless;
  #turn: HeadlessTurn | null = null;
  #turnId: string | null = null;
  #lastTurn = this.options.cutShort ? CUT_SHORT : NO_RESULT;
  #message: string | null = null;
  #conversation: string | null;
  #version: string | null = null;

  constructor(options: PaneOptions, headless: Headless) {
    super(options);
    const { provider, cwd, cols, rows, clock } = options;
    this.#headless = headless;
    this.#conversation = options.conversation;
    this.terminal = new Terminal({ cols, rows }, clock);
    this.terminal.print(HIDE_CURSOR);
    this.#log('tool', `${provider.label}, headless. Send it a prompt from the palette; this pane takes no keys.`);
    this.report({ kind: 'agent_started', profile: provider.id, cwd });
    void findVersion(provider, options).then((version) => {
      this.#version = version;
      this.announce();
    });
  }

  get agentPids(): readonly number[] {
    return [this.#turn?.pid ?? []].flat();
  }

  state(): AgentState {
    const reasons = this.#objections('ready_only');
    const ready = reasons.length === 0 ? 'yes' : 'no';
    return {
      submit_ready: reasons.length === 0,
      refusal_reasons: reasons.map(({ fact }) => fact),
      turn: { phase: this.#turn ? 'active' : this.options.failure ? 'unknown' : 'ready', id: this.#turnId },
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

  async close(): Promise<void> {
    await this.interrupt();
    await this.terminal.close();
  }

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

  protected get provider(): Provider {
    return this.options.provider;
  }

  protected programView(): ProgramView {
    const { provider, cwd, failure } = this.options;
    const version = judgeVersion(provider, this.#version);
    return { headless: true, version, cwd, exit_code: failure ? 1 : null, failure, conversation: this.#conversation };
  }

  #objections(policy: AdmissionPolicy): Objection[] {
    if (policy !== 'ready_only') return [READY_ONLY];
    if (this.options.failure) return [GONE];
    return this.#turn ? [WORKING] : [];
  }

  /** Gives the submission once it is confirmed, its process has ended, or the time to reply is up. */
  #takeTurn(text: string, origin: PromptOrigin): Promise<SubmissionView> {
    const { clock } = this.options;
    const { promise, resolve } = Promise.withResolvers<SubmissionView>();
    const [id, turn_id] = [newId('sub'), newId('turn')];
    const become = (state: SubmissionState): void =>
      this.report({ kind: 'submission_changed', submission_id: id, state, reason: null, lost: false });

    const turn = new HeadlessTurn(this.#headless, this.options, this.#conversation, text, {
      began: () => {
        become('confirmed');
        this.report({ kind: 'submission_bound', submission_id: id, turn_id });
        resolve({ id, state: 'confirmed' });
      },
      said: (output) => this.#hear(output),
    });
    this.#turn = turn;
    this.#turnId = turn_id;
    this.#message = null;
    origin.pasted?.(id);
    become('unconfirmed');
    this.report({ kind: 'turn_started', turn_id, source: 'process' });
    this.#log('prompt', `› ${text}`);
    this.announce();

    const giveUp = (): void => resolve({ id, state: 'unconfirmed' });
    void turn.ended.then((ending) => this.#endTurn(id, turn_id, ending)).then(giveUp);
    return promise.finally(clock.after(REPLY_DEADLINE_MS, giveUp));
  }

  #hear(output: HeadlessOutput): void {
    if (output.kind === 'conversation') this.#conversation = resumable(output.id);
    else this.#log(output.kind, output.text);
    if (output.kind === 'message') this.#message = output.text;
    this.announce();
  }

  #endTurn(submission_id: string, turn_id: string, ending: Ending | null): void {
    this.#turn = null;
    this.#turnId = null;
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
