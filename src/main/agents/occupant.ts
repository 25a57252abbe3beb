/** One program in a pane, tracked and guarded. Frames, hooks and keys come in here, each under the lock. */
import { Alarm, type Clock } from '../../shared/clock.ts';
import type { AgentEvent } from '../../shared/events.ts';
import { type Glance, startOf } from '../../shared/glance.ts';
import type { HoldView } from '../../shared/hold.ts';
import { newId } from '../../shared/ids.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { Timings } from '../../shared/settings.ts';
import type { AgentState } from '../../shared/state.ts';
import type { Usage } from '../../shared/usage.ts';
import type { Admission, GuardedTerminal } from '../admission/admission.ts';
import { Fence } from '../admission/fence.ts';
import { fenceBehindKey, untilRead } from '../admission/guard.ts';
import { Hold, REFUSAL } from '../admission/hold.ts';
import { HookReplies } from '../admission/hook-replies.ts';
import { Lock } from '../admission/lock.ts';
import { dialogs, menus } from '../admission/policy.ts';
import type { Target } from '../admission/target.ts';
import { Decisions } from '../decisions/decisions.ts';
import { shownFrom } from '../decisions/files.ts';
import type { HookEvent } from '../providers/hook-event.ts';
import { hookLimits } from '../providers/hook-setup.ts';
import type { Invocation, Keys, Provider } from '../providers/provider.ts';
import { UNRECOGNISED } from '../providers/reading.ts';
import { type Caller, INTERLOCK, senderOf } from '../rights/caller.ts';
import { Memory } from '../store/memory.ts';
import type { Frame } from '../terminal/frame.ts';
import { Progress } from '../tracking/progress.ts';
import { Tracker } from '../tracking/tracker.ts';
import { UsageMeter } from '../tracking/usage.ts';
import type { DrainFlag } from './shell-integration.ts';

/** How long a composer waits for the agent's start hook before it counts as stable. Hooks may be off unseen. */
const START_MS = 15_000;

/** Most of the user's keys are read within this time, so after it the kernel need be asked only once. */
const KEY_READ_MS = 10;

const NO_FRAME: Target['frame'] = { lines: [], cursor: { x: 0, y: 0, visible: false }, bracketedPaste: false };

/** What a pane, and each program in it, gets from whoever owns the pane. */
export interface PaneServices {
  readonly clock: Clock;
  /** The user's settings, which may change at any time. */
  timings(): Timings;
  /** Whether a hook from this pane may have arrived that it has not heard yet. */
  mayHaveHook(): boolean;
  report(event: AgentEvent): void;
  /** The agent has taken a prompt, whether it was typed or sent. */
  prompted?(text: string): void;
  /** Saves the pane's memory before it returns, if a keeper holds one. */
  saveNow?(): void;
  /** The state may be different now. */
  changed(): void;
}

/** The running program that an occupant stands for. */
export interface OccupantProgram {
  readonly invocation: Invocation;
  /** Its process group. A shell has none of its own, as it lends the keyboard to whatever it runs. */
  readonly group: number | null;
  /** False where automatic keys must not go to it, whichever group has the keyboard. */
  isReachable(): boolean;
  /** It was typed into a shell, which would run as commands whatever input it leaves. */
  readonly isTyped?: boolean;
  /** Set if that shell was started with our scripts, which throw such input away. */
  readonly drainFlag?: DrainFlag;
}

export class Occupant implements Target {
  readonly provider: Provider;
  readonly clock: Clock;
  readonly terminal: GuardedTerminal;
  readonly tracker: Tracker;
  readonly decisions: Decisions;
  readonly fence = new Fence();
  readonly lock: Lock;
  readonly admission: Admission;
  readonly #program: OccupantProgram;
  readonly #services: PaneServices;
  readonly #readHook: (payload: unknown) => HookEvent[];
  readonly #memory: Memory;
  readonly #progress: Progress;
  readonly #alarm: Alarm;
  readonly #hold: Hold;
  readonly #replies: HookReplies;
  readonly #meter: UsageMeter;
  /** False for an agent that an older version started, whose hooks take no refusal. */
  readonly #hooksCanRefuse: boolean;
  readonly #untilEnded = new AbortController();
  #ended = false;
  #hasFailed = false;
  /** The program's own, once it has told us. */
  version: string | null = null;
  /** The latest prompt, whoever gave it, of an agent that may forget it. */
  forgettablePrompt: string | null = null;
  frame = NO_FRAME;
  frames = 0;
  keystrokes = 0;
  sentKeys = 0;
  typedAt = -Infinity;

  constructor(
    provider: Provider,
    program: OccupantProgram,
    terminal: GuardedTerminal,
    services: PaneServices,
    memory = new Memory(),
  ) {
    const { clock } = services;
    this.provider = provider;
    this.#program = program;
    this.terminal = terminal;
    this.#services = services;
    this.clock = clock;
    this.#memory = memory;
    this.#progress = new Progress(memory, Date.now);
    this.#meter = new UsageMeter(memory);
    this.admission = terminal.admissionFor(this, memory);
    this.lock = new Lock(clock);
    this.tracker = new Tracker(
      (event) => this.report(event),
      clock.now(),
      () => Math.max(this.timings.stability_ms, this.#isStarting ? START_MS : 0),
    );
    this.decisions = new Decisions(
      (dialog, ask) => this.#tryRule(() => provider.shows(dialog, ask), false),
      (ask) => this.#tryRule(() => shownFrom(program.invocation.cwd, ask), null),
      (event) => this.report(event),
    );
    this.tracker.keepIn(memory);
    this.decisions.keepIn(memory, clock.now());
    const limits = memory.once('hook limits', () => hookLimits(program.invocation.env));
    this.#hooksCanRefuse = memory.once('hooks can refuse', () => !memory.isInherited);
    this.#hold = new Hold(limits, (event) => this.report(event));
    this.#hold.keepIn(memory);
    this.#replies = new HookReplies(this, this.#hold, limits, memory);
    const kept = memory.keep('occupant', () => {
      const { version, forgettablePrompt, frames, keystrokes, sentKeys } = this;
      return { version, forgettablePrompt, frames, keystrokes, sentKeys };
    });
    Object.assign(this, kept);
    const tell = (events: readonly HookEvent[]): void => {
      memory.changed();
      for (const event of events) void this.#hear(event, event, this.#untilEnded.signal);
      this.refresh();
    };
    const { command, cwd, env } = program.invocation;
    this.#readHook = provider.hookReader({
      command,
      cwd,
      env,
      tell,
      ended: this.#untilEnded.signal,
      memory: memory.part('hook reader'),
    });
    this.#alarm = new Alarm(clock, () => this.refresh());
  }

  get timings(): Timings {
    return this.#services.timings();
  }

  get needsLineByLine(): boolean {
    return this.#program.isTyped ?? false;
  }

  state(): Omit<AgentState, 'queue_depth'> {
    const { reasons } = this.admission.verdict('ready_only');
    const { parked } = this.admission;
    return {
      submit_ready: reasons.length === 0,
      refusal_reasons: reasons.map(({ fact }) => fact),
      ...this.tracker.state(this.clock.now()),
      parked_submission: parked?.parkedFor ? { id: parked.id, reason: parked.parkedFor } : null,
    };
  }

  glance(): Omit<Glance, 'ports' | 'urls'> {
    const waits = this.decisions.pending.length > 0 || this.holdView()?.state === 'call_waits';
    const isStopped = waits || this.tracker.turns.open === null;
    return { ...this.#progress.view({ isStopped }), last_message: startOf(this.tracker.message) };
  }

  usage(): Usage {
    const { open, last } = this.tracker.turns;
    return this.#meter.view(open === null ? last : null);
  }

  holdView(): HoldView | null {
    return this.#hold.isOn && !this.#ended ? this.#hold.view(this.#holdObstacle()) : null;
  }

  /** A hold is taken from an agent whose first hook is still to come, but is not said to be in force until then. */
  setHold(held: boolean, caller: Caller): void {
    if (held === this.#hold.isOn && !this.#ended) return;
    const obstacle = held ? this.#holdObstacle() : null;
    const mayClear =
      this.provider.isAgent && this.#hooksCanRefuse && !this.#ended && this.tracker.channel.awaitsSession;
    if (obstacle !== null && !mayClear) throw new Refusal('conflict', obstacle);
    if (this.#ended) return;
    this.report({ kind: 'hold_changed', held, caller: senderOf(caller) });
    if (held) this.#hold.isOn = true;
    else this.#hold.release();
    this.refresh();
  }

  keys(): Keys {
    return {
      ...this.provider.keys,
      ...this.#tryRule(() => this.provider.remappedKeys?.(this.#program.invocation), {}),
    };
  }

  foreground(): number | null {
    const { group, isReachable } = this.#program;
    const foreground = !this.#ended && isReachable() ? this.terminal.foregroundGroup() : null;
    return group === null || foreground === group ? foreground : null;
  }

  isCurrent(): boolean {
    return this.terminal.isCurrent() && !this.#services.mayHaveHook();
  }

  mayWrite(): boolean {
    const { isTyped, drainFlag } = this.#program;
    if (!isTyped) return true;
    return (drainFlag?.raise() ?? true) && this.foreground() !== null;
  }

  saveNow(): void {
    this.#services.saveNow?.();
  }

  report(event: AgentEvent): void {
    if (event.kind === 'decision_opened' && event.decision_kind === 'permission') this.tracker.calls.permissionAsked();
    if (event.kind === 'hold_timed_out') this.tracker.turns.callTimedOut();
    this.#progress.hear(event);
    if (event.kind === 'turn_started') this.#meter.turnStarted();
    // A declared agent names no conversation, but has one to resume from its first turn on.
    if (event.kind === 'turn_started' && this.provider.declared) this.tracker.channel.conversation ??= newId('conv');
    if (event.kind === 'turn_ended') {
      const { reading, message } = this.tracker;
      this.#meter.turnEnded((event.source === 'hook' ? message : reading.ending?.words) ?? '', Date.now());
    }
    this.#services.report(event);
  }

  /** Goes on from where the last core was. `frame` is null for a program that is not the one on screen. */
  carryOn(frame: Frame | null, { crashed }: { crashed: boolean }): void {
    if (frame) this.#read(frame);
    if (crashed && this.tracker.turns.open !== null) this.tracker.calls.assumeOneOpen();
    // The last core's fence may have been up behind a key that the agent has still not read.
    if (this.provider.isAgent) void fenceBehindKey(this);
    void this.admission.carryOn();
    this.refresh();
  }

  see(frame: Frame): void {
    if (this.#ended) return;
    this.#read(frame);
    this.refresh();
  }

  typed(): void {
    this.#memory.changed();
    this.keystrokes++;
    this.#replies.typed(this.clock.now());
    this.tracker.keyPressed(this.clock.now());
    if (this.typedAt < Infinity) void this.#noteWhenRead();
    this.refresh();
  }

  /** Counts a hook at once. Its reply may wait: behind the fence, on hold, or for the user's answer. */
  async hook(payload: unknown, cancelled: AbortSignal): Promise<object> {
    if (this.#ended) return {};
    this.#memory.changed();
    const events = this.#eventsOf(payload);
    if (events instanceof Refusal) {
      // What cannot be read may be a tool call, which an error would let through.
      await new Promise<void>((passed) => this.fence.pass(passed));
      if (this.#hold.isOn) return { refusal: REFUSAL };
      throw events;
    }
    const replies = events.map((event) => this.#hear(event, payload, cancelled));
    this.refresh();
    return (await Promise.all(replies)).find((reply) => reply !== null) ?? {};
  }

  refresh(): void {
    const now = this.clock.now();
    const { tracker, decisions, admission } = this;
    if (!this.#ended) {
      this.#observeDecisions(now);
      tracker.advance({ deciding: decisions.pending.length > 0, isCurrent: () => this.isCurrent() }, now);
      admission.observe(now);
      tracker.finishWork(this.provider.isAgent, now);
      this.#replies.observe(now);
      this.#observeHold(now);
      const moments = [
        tracker.nextDeadline(now),
        decisions.nextDeadline,
        ...admission.deadlines,
        ...this.#replies.deadlines,
        this.#hold.nextDeadline,
      ];
      this.#alarm.set(Math.min(...moments.filter((moment) => moment > now)));
    }
    this.lock.changed();
    this.#services.changed();
  }

  /** The program is gone. Every hook that waits is let go, with no answer. */
  end(): void {
    if (this.#ended) return;
    this.#ended = true;
    this.#untilEnded.abort();
    this.#alarm.clear();
    this.#replies.close();
    this.fence.open();
    this.#hold.close();
    this.decisions.closeAll();
    this.admission.close();
    this.tracker.end(this.provider.isAgent, this.clock.now());
    this.refresh();
  }

  #read(frame: Frame): void {
    this.frames++;
    this.frame = frame;
    const reading = this.#tryRule(() => this.provider.read(frame), UNRECOGNISED);
    this.#meter.observe(reading, Date.now());
    this.tracker.observe(reading, frame.title + frame.lines.join('\n'), this.clock.now());
  }

  /**
   * Keeps decisions and calls in step: a call that runs has no request left, and a dialog that no hook described
   * belongs to a call that was open.
   */
  #observeDecisions(now: number): void {
    const { decisions } = this;
    const { reading, calls } = this.tracker;
    const known = decisions.pending;
    decisions.observe(reading, now);
    decisions.closeAllowedWithoutDialog(reading, (call) => calls.isRunning(call), now);
    const { onScreen } = decisions;
    if (onScreen && !known.includes(onScreen) && onScreen.dialog?.kind !== 'other') calls.dialogShown();
  }

  /** Why holding its hooks may not stop this program's tool calls. Null if it does. */
  #holdObstacle(): string | null {
    const { channel, fenced } = this.tracker;
    if (!this.provider.isAgent) return 'A plain shell has no tool calls to stop at.';
    if (this.#ended) return 'The agent has exited.';
    if (!this.#hooksCanRefuse) return 'An older version of Interlock started this agent. Start it again to hold it.';
    if (fenced) return null;
    if (channel.active) return 'The agent ran a tool that its hooks did not announce.';
    return channel.detail ?? 'The agent’s hooks have not reported yet. The hold takes effect once they do.';
  }

  /** Ends the turn of a call that has timed out, once no dialog or menu would take the key. */
  #observeHold(now: number): void {
    const { reading, turns } = this.tracker;
    this.#hold.observe(turns.open, now);
    if (!this.#hold.isOn) return;
    const decisionId = this.decisions.pending[0]?.id ?? null;
    const isCovered = [...dialogs({ decisionId, reading }), ...menus({ isAgent: true, reading })].length > 0;
    if (isCovered || !this.#hold.takeInterrupt()) return;
    // A refused key is on the record, and the hook's reply still refuses the call.
    queueMicrotask(() =>
      this.admission.interrupt(INTERLOCK).catch((error: unknown) => {
        if (!(error instanceof Refusal)) throw error;
      }),
    );
  }

  /** The agent's composer shows, but the hook that says it has started is still to come. */
  get #isStarting(): boolean {
    const { reading, channel } = this.tracker;
    return this.provider.announcesStart === true && reading.activity === 'idle' && channel.awaitsSession;
  }

  /** Sets `typedAt` once the program reads the user's key, which can wait behind a long paste or for a frozen agent. */
  async #noteWhenRead(): Promise<void> {
    this.typedAt = Infinity;
    await this.lock.pause(KEY_READ_MS);
    await untilRead(this);
    this.typedAt = this.clock.now();
    this.refresh();
  }

  /** A provider's rules meet whatever an agent draws. One that throws costs this pane a reading, and nothing more. */
  #tryRule<Result>(rule: () => Result, otherwise: Result): Result {
    try {
      return rule();
    } catch (error) {
      if (!this.#hasFailed) console.error(`interlock: a rule for ${this.provider.label} failed.`, error);
      this.#hasFailed = true;
      return otherwise;
    }
  }

  #eventsOf(payload: unknown): HookEvent[] | Refusal {
    try {
      return this.#readHook(payload);
    } catch (error) {
      const detail = `A hook could not be read: ${(error as Error).message}`;
      this.tracker.channel.setState('error', detail);
      this.refresh();
      return new Refusal('invalid_request', detail);
    }
  }

  #hear(event: HookEvent, payload: unknown, cancelled: AbortSignal): Promise<object | null> | null {
    this.#meter.hear(event, Date.now());
    // Usage comes by other ways than hooks too, so it is no evidence of a turn, or that hooks work.
    if (event.kind === 'usage_reported') return null;
    const now = this.clock.now();
    const turns = this.tracker.turns.count;
    this.tracker.hear(event, now);
    this.decisions.hear(event, now);
    const written = this.#asWritten(event);
    this.#progress.hearHook(written);
    if (written.kind === 'prompt_submitted' && written.subagent === null) this.#services.prompted?.(written.text);
    switch (event.kind) {
      case 'prompt_submitted':
        if (this.provider.forgetsFailedPrompt) this.forgettablePrompt = event.text;
        if (event.subagent === null) this.admission.heardPrompt(event.text, this.tracker.turns.count > turns);
        if (this.tracker.turns.count > turns) this.#hold.prompted();
        break;
      case 'limit_awaited':
        if (event.subagent === null && event.until) this.report({ kind: 'limit_awaited', resets_at: event.until });
        break;
      case 'subagent_ended':
        this.#hold.subagentEnded(event.subagent);
        break;
    }
    return this.#replies.to(event, payload, cancelled);
  }

  #asWritten(event: HookEvent): HookEvent {
    if (event.kind !== 'prompt_submitted') return event;
    return { ...event, text: this.provider.withoutPreface?.(event.text) ?? event.text };
  }
}
