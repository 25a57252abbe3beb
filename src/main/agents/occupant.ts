/** One program in a pane, tracked and guarded. Frames, hooks and keys come in here, each under the lock. */
import { addAbortListener } from 'node:events';
import { Alarm, type Clock } from '../../shared/clock.ts';
import type { AgentEvent } from '../../shared/events.ts';
import { Refusal } from '../../shared/refusal.ts';
import { DEFAULT_SETTINGS, type Timings } from '../../shared/settings.ts';
import { Admission } from '../admission/admission.ts';
import { Fence } from '../admission/fence.ts';
import { Lock } from '../admission/lock.ts';
import type { Target } from '../admission/target.ts';
import { Turnstile } from '../admission/turnstile.ts';
import { Decisions, type Waiter } from '../decisions/decisions.ts';
import type { HookEvent } from '../providers/hook-event.ts';
import type { Provider } from '../providers/provider.ts';
import type { Frame } from '../terminal/frame.ts';
import type { Look } from '../terminal/processes.ts';
import type { Writer } from '../terminal/writer.ts';
import { Tracker } from '../tracking/tracker.ts';

/** How long a composer stays unsettled for want of the hook that announces its start. Hooks may be off unseen. */
const START_MS = 15_000;

/** What an occupant needs of its terminal. */
export interface Line {
  readonly writer: Writer;
  readonly settled: boolean;
  foregroundGroup(look: Look): number | null;
}

export interface OccupantOptions {
  readonly provider: Provider;
  readonly line: Line;
  /** The program's process group. A shell has none of its own, as it lends the keyboard to whatever it runs. */
  readonly group: number | null;
  readonly clock: Clock;
  /** The user's, which may change at any time. */
  timings?(): Timings;
  report(event: AgentEvent): void;
  /** The state may be different now. */
  changed(): void;
}

export class Occupant implements Target {
  readonly provider: Provider;
  readonly clock: Clock;
  readonly writer: Writer;
  readonly tracker: Tracker;
  readonly decisions: Decisions;
  readonly fence = new Fence(() => this.timings.fence_settle_ms);
  readonly lock: Lock;
  readonly admission = new Admission(this);
  readonly #options: OccupantOptions;
  readonly #readHook: (payload: unknown) => HookEvent[];
  readonly #alarm: Alarm;
  readonly #turnstile = new Turnstile();
  #ended = false;
  bracketedPaste = false;
  frames = 0;
  keystrokes = 0;
  typedAt = -Infinity;

  constructor(options: OccupantOptions) {
    const { provider, clock, line } = options;
    this.#options = options;
    this.provider = provider;
    this.clock = clock;
    this.writer = line.writer;
    this.lock = new Lock(clock);
    this.tracker = new Tracker(
      (event) => this.report(event),
      clock.now(),
      () => Math.max(this.timings.stability_ms, this.#isStarting ? START_MS : 0),
    );
    this.decisions = new Decisions(provider.shows, (event) => this.report(event));
    this.#readHook = provider.hookReader();
    this.#alarm = new Alarm(clock, () => this.refresh());
  }

  get timings(): Timings {
    return this.#options.timings?.() ?? DEFAULT_SETTINGS.timings;
  }

  get settled(): boolean {
    return this.#options.line.settled;
  }

  foreground(look: Look = 'exact'): number | null {
    const { line, group } = this.#options;
    const foreground = this.#ended ? null : line.foregroundGroup(look);
    return group === null || foreground === group ? foreground : null;
  }

  report(event: AgentEvent): void {
    if (event.kind === 'decision_closed') this.fence.stir(this.clock.now());
    this.#options.report(event);
  }

  see(frame: Frame): void {
    if (this.#ended) return;
    this.frames++;
    this.bracketedPaste = frame.bracketedPaste;
    this.tracker.observe(this.provider.read(frame), frame.title + frame.lines.join('\n'), this.clock.now());
    this.refresh();
  }

  typed(): void {
    this.keystrokes++;
    // Behind a paste that is still being written, the key has not even reached the program.
    this.typedAt = this.writer.idle ? this.clock.now() : Infinity;
    this.tracker.keyed(this.clock.now());
    this.refresh();
  }

  /** Input that had to wait has all been written. */
  drained(): void {
    this.typedAt = Math.min(this.typedAt, this.clock.now());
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
    const { tracker, decisions } = this;
    const { submissions } = this.admission;
    if (!this.#ended) {
      decisions.observe(tracker.reading, now);
      tracker.advance(decisions.pending.length > 0, now);
      submissions.observe(now);
      this.#turnstile.observe(tracker.reading, now);
      const moments = [
        tracker.nextDeadline(now),
        decisions.nextDeadline,
        submissions.nextDeadline,
        this.#turnstile.nextDeadline,
      ];
      this.#alarm.set(Math.min(...moments.filter((moment) => moment > now)));
    }
    this.lock.changed();
    this.#options.changed();
  }

  /** The program is gone. Every hook that waits is let go, with no answer. */
  end(): void {
    if (this.#ended) return;
    this.#ended = true;
    this.#alarm.clear();
    this.#turnstile.open();
    this.fence.lift(this.clock.now());
    this.decisions.closeAll();
    this.admission.submissions.close();
    this.tracker.end(this.provider.isAgent, this.clock.now());
    this.refresh();
  }

  /** Its composer shows, but the hook that says it has started is still to come. */
  get #isStarting(): boolean {
    const { reading, channel } = this.tracker;
    return this.provider.announcesStart === true && reading.activity === 'idle' && channel.awaited;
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
    this.tracker.hear(event, now);
    this.decisions.hear(event, now);
    this.fence.hear(event, now);
    switch (event.kind) {
      case 'prompt_submitted':
        if (event.subagent === null) this.admission.submissions.heardPrompt(event.text);
        return null;
      case 'call_starting':
        return this.#admitCall(event, cancelled);
      case 'call_settled':
        return new Promise((reply) => this.fence.pass(now, () => reply(null)));
      case 'call_asking':
        return this.#awaitAnswer(event, cancelled);
      default:
        return null;
    }
  }

  #admitCall(event: HookEvent & { kind: 'call_starting' }, cancelled: AbortSignal): Promise<null> {
    const { call, subagent, asks, takesTurns } = event;
    return new Promise((reply) => {
      const admit = (): void =>
        this.fence.admit(call, subagent, this.clock.now(), () => {
          if (asks && !cancelled.aborted) this.decisions.ask({ call, subagent, ask: asks }, null);
          reply(null);
        });
      if (takesTurns) this.#turnstile.wait(admit);
      else admit();
    });
  }

  #awaitAnswer(event: HookEvent & { kind: 'call_asking' }, cancelled: AbortSignal): Promise<object | null> | null {
    const { call, subagent, ask, reply: replyFor } = event;
    if (!replyFor) {
      this.decisions.ask({ call, subagent, ask }, null);
      return event.takesTurns ? new Promise((reply) => this.#turnstile.wait(() => reply(null))) : null;
    }
    return new Promise((reply) => {
      const waiter: Waiter = (optionId) => reply(optionId === null ? null : replyFor(optionId));
      this.decisions.ask({ call, subagent, ask }, waiter);
      addAbortListener(cancelled, () => {
        if (this.decisions.abandon(waiter, this.clock.now())) this.tracker.turns.hookCancelled();
        reply(null);
        this.refresh();
      });
    });
  }
}
