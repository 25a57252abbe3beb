/** What the window, the gateway and every automatic path can do with an agent, whether or not it has a terminal. */

import { isDeepStrictEqual } from 'node:util';
import type { Addressee, AgentView, SavedScreen, UnseenTurn } from '../../shared/agents.ts';
import type { AnswerRequest, Decision } from '../../shared/decisions.ts';
import type { DeclaredView } from '../../shared/declared.ts';
import type { AgentEvent } from '../../shared/events.ts';
import type { Glance } from '../../shared/glance.ts';
import type { Role } from '../../shared/history.ts';
import type { AdmissionPolicy, PromptRequest, SubmissionView, Verdict } from '../../shared/prompts.ts';
import { Refusal } from '../../shared/refusal.ts';
import { EMPTY_QUEUE, type QueueView } from '../../shared/requests.ts';
import type { AgentState } from '../../shared/state.ts';
import { titleOf } from '../../shared/titles.ts';
import { permitted } from '../admission/prompt.ts';
import type { Deposit } from '../keeper/deposit.ts';
import type { Holding } from '../keeper/holding.ts';
import { declaredView } from '../providers/explain.ts';
import type { Profiles } from '../providers/profiles.ts';
import type { Launch, Provider } from '../providers/provider.ts';
import type { Caller, Sender } from '../rights/caller.ts';
import { Journal, type JournalPlace, replay } from '../terminal/journal.ts';
import type { Listener } from '../terminal/listeners.ts';
import { Screen } from '../terminal/screen.ts';
import type { Terminal } from '../terminal/terminal.ts';
import { type Fate, Fates, type Reply } from './fates.ts';
import type { LaunchRequest } from './launch.ts';
import type { PaneServices } from './occupant.ts';
import type { TypedCommand } from './occupants.ts';
import type { Plan } from './starter.ts';

/** Which automatic path a prompt comes by, such as the queue, and how to tell that path of the paste. */
export type PromptOrigin = Omit<Sender, 'caller'>;
export const DIRECT: PromptOrigin = { source: 'direct' };

/** A prompt that the agent has taken, or its reply at the end of a turn. No event holds these. */
export interface Said {
  readonly role: Role;
  readonly text: Reply;
}

export interface PaneOptions extends Plan, LaunchRequest, PaneServices {
  readonly id: string;
  readonly name: string;
  readonly cols: number;
  readonly rows: number;
  /** The agents that may be typed into it. */
  readonly profiles: Profiles;
  /** If its memory is inherited, the pane runs already, and is adopted. */
  readonly deposit: Deposit;
  readonly lastCoreCrashed: boolean;
  readonly journalPlace: JournalPlace;
  /** What the pane had shown before Interlock was last stopped. */
  readonly earlierLines: readonly string[];
  said(said: Said): void;
}

const RESTORED = '\x1b[2m── Restored from the last run ──\x1b[0m';

/** The part of the view that depends on how the program is run. */
export type ProgramView = Pick<
  AgentView,
  'headless' | 'version' | 'cwd' | 'exit_code' | 'failure' | 'conversation' | 'hold' | 'usage'
>;

export abstract class Pane {
  readonly id: string;
  name: string;
  /** The user's keyboard, the screen and its size. Automatic input goes in by `prompt` and the like, never by this. */
  abstract readonly terminal: Terminal;
  protected readonly options: PaneOptions;
  protected queue = EMPTY_QUEUE;
  readonly #fates: Fates;
  readonly #inheritedJournal: number | null;
  #journal: Journal | undefined;
  #unseenTurn: UnseenTurn | null = null;
  #announced: AgentView | null = null;

  constructor(options: PaneOptions) {
    this.id = options.id;
    this.name = options.name;
    this.#fates = new Fates((startedAt) => this.replyOfLastTurn(startedAt), options.cutShort);
    this.#fates.keepIn(options.deposit.memory);
    this.#inheritedJournal = options.deposit.take('journal');
    this.options = options;
  }

  protected abstract get provider(): Provider;
  protected abstract programView(): ProgramView;
  /** What keeps its program running while there is no core. */
  protected abstract get holding(): Holding;
  /** The command that the user typed, while an agent that was started that way runs here. */
  abstract get typedCommand(): readonly string[] | null;
  /** The agents that run in this pane now. Whatever they start acts as this pane. */
  abstract get agentPids(): readonly number[];

  abstract glance(): Glance;
  /** Takes note of what runs in the pane now, and of these sockets, on which its processes listen. */
  abstract lookAtProcesses(listeners: readonly Listener[]): Promise<void>;

  abstract state(): AgentState;
  abstract decisions(): Decision[];
  abstract verdict(policy: AdmissionPolicy): Verdict;
  /** What the agent said last in its last turn. */
  abstract lastMessage(): string | null;

  abstract prompt(request: PromptRequest, caller: Caller, origin?: PromptOrigin): Promise<SubmissionView>;
  /** Whether this submission is parked, and `ready_only` would let it go on now. */
  abstract canResume(submissionId: string): boolean;
  abstract resume(caller: Caller, policy?: AdmissionPolicy, origin?: PromptOrigin): Promise<SubmissionView>;
  abstract discard(caller: Caller): Promise<SubmissionView>;
  /** Says whether the turn was seen to stop. A refusal means that nothing was done. */
  abstract interrupt(caller: Caller): Promise<boolean>;
  /** Stops the agent at its next tool call, or lets it go on. Refuses a hold that is known not to work. */
  abstract setHold(held: boolean, caller: Caller): void;
  abstract sendKeys(keys: readonly string[], caller: Caller): Promise<void>;
  abstract answer(decisionId: string, request: AnswerRequest, caller: Caller): Promise<void>;

  /** Tracks an agent that was typed into this pane's shell, and says how to start it. */
  abstract adopt(typed: TypedCommand): Promise<Launch>;
  /** A typed agent's hooks name their `launchId`, so that a late one is not taken for the next agent's. */
  abstract hook(profile: string, payload: unknown, cancelled: AbortSignal, launchId?: string): Promise<object>;
  /** Resolves once no automatic action is in flight. With `forGood`, none begins from now on. */
  abstract idle(options?: { forGood: boolean }): Promise<void>;
  /** Stops reading from the program, which goes on. */
  protected abstract stopReading(): void;
  /** Stops following the program, with no word to it. */
  protected abstract stopTracking(): void;
  protected abstract endProcesses(): Promise<void>;

  /** Its program has exited because the user was done with it. */
  get wasLeft(): boolean {
    return false;
  }

  /** Its latest prompt, if its agent is one that forgets a prompt which fails, and a hook has told it. */
  get forgettablePrompt(): string | null {
    return null;
  }

  /** An earlier core started its program. */
  get isAdopted(): boolean {
    return this.options.deposit.memory.isInherited;
  }

  /** Ends every process in the pane. */
  async close(): Promise<void> {
    const { deposit } = this.options;
    // If this core crashes first, the next one sees to it.
    deposit.memory.once('is closing', () => true);
    deposit.save();
    deposit.close();
    this.#journal?.finish();
    await this.endProcesses();
    deposit.release();
  }

  /** Leaves the pane to the next core, exactly as it is now. */
  release(): void {
    const { deposit } = this.options;
    this.#journal?.freeze();
    deposit.save();
    deposit.close();
    this.stopReading();
    this.#journal?.close();
    this.stopTracking();
  }

  get closesWhenLeft(): boolean {
    return this.options.closesWhenLeft ?? this.isOwnShell;
  }

  get isOwnShell(): boolean {
    return this.options.isOwnShell;
  }

  /** The agent that is here now, be it running or not. A plain shell is none. */
  get addressee(): Addressee | undefined {
    return this.provider.isAgent ? { profile: this.provider.id, cwd: this.programView().cwd } : undefined;
  }

  /** A turn runs, or was running when the agent stopped. */
  get turnUnfinished(): boolean {
    return this.#fates.turnUnfinished;
  }

  /** Its screen shows nothing at all. */
  get isBlank(): boolean {
    return this.terminal.screen.frame().lines.every((line) => line === '');
  }

  isIn(profile: string, conversation: string): boolean {
    return this.provider.id === profile && this.programView().conversation === conversation;
  }

  /** What has become of one of its recent submissions. */
  fateOf(submissionId: string): Fate | undefined {
    return this.#fates.fateOf(submissionId);
  }

  view(): AgentView {
    const { id: profile, label, isAgent } = this.provider;
    const about = { name: this.name, profile, label, is_agent: isAgent, glance: this.glance() };
    return {
      id: this.id,
      title: titleOf(about),
      ...about,
      pid: this.terminal.pid,
      ...this.programView(),
      state: this.state(),
      decisions: this.decisions(),
      unseen_turn: this.#unseenTurn,
      queue: this.queue,
    };
  }

  screen(): SavedScreen & { text: string } {
    const { screen } = this.terminal;
    const { lines, title } = screen.frame();
    const ansi = screen.serialize({ scrollback: false });
    const version = this.programView().version?.found ?? null;
    return { text: lines.join('\n'), provider: this.provider.id, version, ...screen.size, title, ansi };
  }

  /** Null for an agent that is built in. */
  patterns(): DeclaredView | null {
    return declaredView(this.provider, this.terminal.screen.frame());
  }

  /** Reads the screen again, since the patterns that read it may have changed. */
  reread(): void {}

  /** Refuses now what could never be sent here, so that it is not accepted for later. */
  check(prompt: string, caller: Caller): void {
    permitted(prompt, this.provider, caller);
    if (!this.provider.isAgent)
      throw new Refusal('conflict', 'A plain shell has no turns, so nothing can be queued for it.');
  }

  /** The user pressed Shift+Enter. */
  typeNewline(): void {
    this.terminal.type(this.provider.keys.newline);
  }

  rename(name: string): void {
    this.name = name;
    this.announce();
  }

  /** The queue is kept elsewhere, and shown as part of the pane. */
  showQueue(queue: QueueView): void {
    this.queue = queue;
    this.announce();
  }

  /** What the user has seen is kept elsewhere too. */
  showUnseenTurn(turn: UnseenTurn | null): void {
    if (turn === this.#unseenTurn) return;
    this.#unseenTurn = turn;
    this.announce();
  }

  /** The screen that its terminal starts with. An agent's old lines stay out of view, where no rule can misread them. */
  protected firstScreen(): Screen {
    const { cols, rows, earlierLines, provider, headless } = this.options;
    const inherited = this.#inheritedJournal === null ? null : replay(this.#inheritedJournal);
    const lines = earlierLines.length > 0 ? [...earlierLines, RESTORED] : [];
    return inherited ?? Screen.after(lines, cols, rows, { inView: !provider.isAgent || headless !== null });
  }

  /** From here on the pane outlasts this core. Call it once the terminal and all else in the memory are made. */
  protected deposit(): void {
    const { deposit, journalPlace, clock } = this.options;
    const journal = new Journal(this.terminal, journalPlace, this.#inheritedJournal, clock, () => deposit.save());
    this.#journal = journal;
    deposit.open(() => {
      const { files, leader } = this.holding;
      return { leader, files: { ...files, ...(journal.file !== null && { journal: journal.file }) } };
    });
  }

  protected report(event: AgentEvent): void {
    this.options.deposit.memory.changed();
    this.#fates.hear(event);
    this.options.report(event);
    // The words of a hook that refused the prompt are not the agent's.
    if (event.kind === 'turn_ended' && event.error_class !== 'prompt_refused') {
      this.options.said({ role: 'reply', text: this.lastReply });
    }
  }

  protected get lastReply(): Reply {
    return this.#fates.lastReply;
  }

  /** The agent's reply in the turn that has just ended, which began on this date. */
  protected replyOfLastTurn(_startedAt: number): Reply {
    return this.lastMessage();
  }

  /**
   * Calls `changed` if the view is different. This runs for every frame, so the views are compared and not serialised:
   * a decision's long text is then never read.
   */
  protected announce(): void {
    const view = withoutClock(this.view());
    if (isDeepStrictEqual(view, this.#announced)) return;
    this.#announced = view;
    this.options.changed();
  }
}

/** The view without the one field that time alone changes. */
function withoutClock({ state, ...view }: AgentView): AgentView {
  return { ...view, state: { ...state, stability: { ...state.stability, stable_for_seconds: 0 } } };
}
