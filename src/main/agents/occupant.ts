/** One program in a pane, tracked and guarded. Frames, hooks and keys come in here, each under the lock. */
import { addAbortListener } from 'node:events';
import { Alarm, type Clock } from '../../shared/clock.ts';
import type { AgentEvent } from '../../shared/events.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { Timings } from '../../shared/settings.ts';
import type { AgentState } from '../../shared/state.ts';
import type { Admission, GuardedTerminal } from '../admission/admission.ts';
import { Fence, Turnstile } from '../admission/fence.ts';
import { untilRead } from '../admission/guard.ts';
import { Lock } from '../admission/lock.ts';
import type { Target } from '../admission/target.ts';
import { Decisions, type Waiter } from '../decisions/decisions.ts';
import type { HookEvent, HookReply } from '../providers/hook-event.ts';
import type { Invocation, Keys, Provider } from '../providers/provider.ts';
import { UNRECOGNISED } from '../providers/reading.ts';
import type { Frame } from '../terminal/frame.ts';
import type { Accuracy } from '../terminal/processes.ts';
import { Tracker } from '../tracking/tracker.ts';
import type { DrainFlag } from './shell-integration.ts';

/** How long a composer stays unsettled for want of the hook that announces its start. Hooks may be off unseen. */
const START_MS = 15_000;

/** Most keys have been read by then, so the kernel is asked once for each. */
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
  /** The state may be different now. */
  changed(): void;
}

/** The process that an occupant stands for. */
export interface OccupantProcess {
  readonly invocation: Invocation;
  /** Its process group. A shell has none of its own, as it lends the keyboard to whatever it runs. */
  readonly group: number | null;
  /** False where automatic keys must not go to it, whichever group has the keyboard. */
  isReachable(accuracy: Accuracy): boolean;
  /** Set for an agent that was typed into a shell, which would run as commands whatever input the agent leaves. */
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
  readonly #process: OccupantProcess;
  readonly #services: PaneServices;
  readonly #readHook: (payload: unknown) => HookEvent[];
  readonly #alarm: Alarm;
  readonly #turnstile = new Turnstile();
  readonly #life = new AbortController();
  #ended = false;
  #hasFailed = false;
  frame = NO_FRAME;
  frames = 0;
  keystrokes = 0;
  sentKeys = 0;
  typedAt = -Infinity;

  constructor(provider: Provider, process: OccupantProcess, terminal: GuardedTerminal, services: PaneServices) {
    const { clock } = services;
    this.provider = provider;
    this.#process = process;
    this.terminal = terminal;
    this.#services = services;
    this.clock = clock;
    this.admission = terminal.admissionFor(this);
    this.lock = new Lock(clock);
    this.tracker = new Tracker(
      (event) => this.report(event),
      clock.now(),
      () => Math.max(this.timings.stability_ms, this.#isStarting ? START_MS : 0),
    );
    this.decisions = new Decisions(
      (dialog, ask) => this.#consult(() => provider.shows(dialog, ask), false),
      (event) => this.report(event),
    );
    const tell = (events: readonly HookEvent[]): void => {
      for (const event of events) void this.#hear(event, this.#life.signal);
      this.refresh();
    };
    const { command, cwd, env } = process.invocation;
    this.#readHook = provider.hookReader({ command, cwd, env, tell, ended: this.#life.signal });
    this.#alarm = new Alarm(clock, () => this.refresh());
  }

  get timings(): Timings {
    return this.#services.timings();
  }

  state(): Omit<AgentState, 'queue_depth'> {
    const { reasons } = this.admission.verdict('ready_only');
    const { parked } = this.admission.submissions;
    return {
      submit_ready: reasons.length === 0,
      refusal_reasons: reasons.map(({ fact }) => fact),
      ...this.tracker.state(this.clock.now()),
      parked_submission: parked?.parkedFor ? { id: parked.id, reason: parked.parkedFor } : null,
    };
  }

  keys(): Keys {
    return {
      ...this.provider.keys,
      ...this.#consult(() => this.provider.remappedKeys?.(this.#process.invocation), {}),
    };
  }

  foreground(accuracy: Accuracy = 'exact'): number | null {
    const { group, isReachable } = this.#process;
    const foreground = !this.#ended && isReachable(accuracy) ? this.terminal.foregroundGroup(accuracy) : null;
    return group === null || foreground === group ? foreground : null;
  }

  isCurrent(): boolean {
    return this.terminal.isCurrent() && !this.#services.mayHaveHook();
  }

  mayWrite(): boolean {
    const { drainFlag } = this.#process;
    return !drainFlag || (drainFlag.raise() && this.foreground() !== null);
  }

  report(event: AgentEvent): void {
    if (event.kind === 'decision_opened' && event.decision_kind === 'permission') this.tracker.calls.permissionAsked();
    this.#services.report(event);
  }

  see(frame: Frame): void {
    if (this.#ended) return;
    this.frames++;
    this.frame = frame;
    const reading = this.#consult(() => this.provider.read(frame), UNRECOGNISED);
    this.tracker.observe(reading, frame.title + frame.lines.join('\n'), this.clock.now());
    this.refresh();
  }

  typed(): void {
    this.keystrokes++;
    this.tracker.keyed(this.clock.now());
    if (this.typedAt < Infinity) void this.#noteWhenRead();
    this.refresh();
  }

  /** Counts a hook at once. Its reply may wait: behind the fence, or for the user's answer. */
  async hook(payload: unknown, cancelled: AbortSignal): Promise<object> {
    if (this.#ended) return {};
    const replies = this.#eventsOf(payload).map((event) => this.#hear(event, cancelled));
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
      this.#turnstile.observe(tracker.reading, now);
      const moments = [
        tracker.nextDeadline(now),
        decisions.nextDeadline,
        ...admission.submissions.deadlines,
        this.#turnstile.nextDeadline,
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
    this.#life.abort();
    this.#alarm.clear();
    this.#turnstile.open();
    this.fence.open();
    this.decisions.closeAll();
    this.admission.submissions.close();
    this.tracker.end(this.provider.isAgent, this.clock.now());
    this.refresh();
  }

  /** A call that runs has no request left, and a dialog that no hook described belongs to a call that was open. */
  #observeDecisions(now: number): void {
    const { decisions } = this;
    const { reading, calls } = this.tracker;
    const known = decisions.pending;
    decisions.observe(reading, now);
    decisions.closeAllowedUnseen(reading, (call) => calls.isRunning(call), now);
    const { onScreen } = decisions;
    if (onScreen && !known.includes(onScreen) && onScreen.dialog?.kind !== 'other') calls.dialogShown();
  }

  /** Its composer shows, but the hook that says it has started is still to come. */
  get #isStarting(): boolean {
    const { reading, channel } = this.tracker;
    return this.provider.announcesStart === true && reading.activity === 'idle' && channel.awaited;
  }

  /** A key can wait behind a long paste, or in the kernel for a frozen agent. Its time to show runs from its reading. */
  async #noteWhenRead(): Promise<void> {
    this.typedAt = Infinity;
    await this.lock.pause(KEY_READ_MS);
    await untilRead(this);
    this.typedAt = this.clock.now();
    this.refresh();
  }

  /** A provider's rules meet whatever an agent draws. One that throws costs this pane a reading, and nothing more. */
  #consult<Result>(rule: () => Result, otherwise: Result): Result {
    try {
      return rule();
    } catch (error) {
      if (!this.#hasFailed) console.error(`interlock: a rule for ${this.provider.label} failed.`, error);
      this.#hasFailed = true;
      return otherwise;
    }
  }

  #eventsOf(payload: unknown): HookEvent[] {
    try {
      return this.#readHook(payload);
    } catch (error) {
      const detail = `A hook could not be read: ${(error as Error).message}`;
      this.tracker.channel.become('error', detail);
      this.refresh();
      throw new Refusal('invalid_request', detail);
    }
  }

  #hear(event: HookEvent, cancelled: AbortSignal): Promise<object | null> | null {
    const now = this.clock.now();
    const turns = this.tracker.turns.count;
    this.tracker.hear(event, now);
    this.decisions.hear(event, now);
    switch (event.kind) {
      case 'prompt_submitted':
        if (event.subagent === null)
          this.admission.submissions.heardPrompt(event.text, this.tracker.turns.count > turns);
        return null;
      case 'call_starting':
        return this.#admitCall(event, cancelled);
      case 'call_settled':
        // The next call's dialog may wait behind this hook.
        return new Promise((reply) => this.fence.pass(() => reply(null)));
      case 'call_asking':
        return event.reply ? this.#awaitAnswer(event, event.reply, cancelled) : this.#admitDialog(event, cancelled);
      default:
        return null;
    }
  }

  #admitCall(event: HookEvent & { kind: 'call_starting' }, cancelled: AbortSignal): Promise<null> {
    const { call, subagent, asks, takesTurns } = event;
    return new Promise((reply) => {
      const admit = (): void =>
        this.fence.pass(() => {
          this.tracker.calls.released(call, this.clock.now());
          if (asks && !cancelled.aborted) this.decisions.ask({ call, subagent, ask: asks }, null);
          reply(null);
        });
      if (takesTurns) this.#turnstile.wait(admit);
      else admit();
    });
  }

  /** A request that is answered by keys. One whose dialog waits for this hook is no danger until the fence lets it by. */
  #admitDialog(event: HookEvent & { kind: 'call_asking' }, cancelled: AbortSignal): Promise<null> {
    const { call, subagent, ask, holdsDialog, takesTurns } = event;
    return new Promise((reply) => {
      const admit = (): void => {
        if (!holdsDialog || !cancelled.aborted) this.decisions.ask({ call, subagent, ask }, null);
        if (takesTurns) this.#turnstile.wait(() => this.fence.pass(() => reply(null)));
        else reply(null);
      };
      if (holdsDialog) this.fence.pass(admit);
      else admit();
    });
  }

  #awaitAnswer(
    { call, subagent, ask }: HookEvent & { kind: 'call_asking' },
    replyFor: HookReply,
    cancelled: AbortSignal,
  ): Promise<object | null> {
    return new Promise((reply) => {
      const waiter: Waiter = (optionId) => reply(optionId === null ? null : replyFor(optionId));
      this.decisions.ask({ call, subagent, ask }, waiter);
      addAbortListener(cancelled, () => {
        // A cancelled permission hook is all that some agents say of a denial.
        if (this.decisions.abandon(waiter, this.clock.now())) this.tracker.turns.stoppedBy('cancelled_hook');
        reply(null);
        this.refresh();
      });
    });
  }
}
