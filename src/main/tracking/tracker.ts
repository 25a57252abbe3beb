/** Readings, hook events and the time go in; the tracked state comes out. No I/O and no timers. */
import type { AgentEvent } from '../../shared/events.ts';
import { Recent } from '../../shared/recent.ts';
import type { TrackedState, Tristate, TurnPhase } from '../../shared/state.ts';
import type { HookEvent } from '../providers/hook-event.ts';
import { type Reading, UNRECOGNISED } from '../providers/reading.ts';
import type { Memory } from '../store/memory.ts';
import { Bindings } from './bindings.ts';
import { Calls } from './calls.ts';
import { HookChannel } from './hook-channel.ts';
import { Stability } from './stability.ts';
import { type TurnContext, Turns } from './turns.ts';

/** A screen that reads as working, yet has not changed by one character for this long, is left over from old work. */
const RECOVERY_MS = 20_000;
/** An admitted prompt that has led to nothing for this long never will: some commands start no turn. */
const EXPECTATION_MS = 10_000;
/** What a command first prints may be only the start of what it does. */
const COMMAND_TAIL_MS = 1500;
/** A prompt that leaves the agent's queue as a turn ends may take this long to start its own. */
const DEQUEUED_MS = 3000;

/** An admitted prompt counts as a turn or as pending input, until the agent shows what became of it. */
interface Expectation {
  readonly of: 'turn' | 'pending_input';
  /** A command may start no turn, and only change the transcript. */
  readonly isCommand: boolean;
  /** The transcript at the prompt's Enter. */
  readonly transcript: string;
  until: number;
}

export class Tracker {
  readonly channel: HookChannel;
  readonly turns: Turns;
  readonly calls = new Calls();
  readonly bindings: Bindings;
  readonly #stability: Stability;
  readonly #subagents = new Recent<string, true>(256);
  #backgroundTasks = false;
  #expectation: Expectation | null = null;
  #deciding = false;
  /** How many prompts were in the agent's queue when it was last in view. */
  #queued = 0;
  reading: Reading = UNRECOGNISED;
  /** The agent's last words of its last turn, where a hook gave them. */
  message: string | null = null;

  constructor(report: (event: AgentEvent) => void, now: number, stabilityMs: () => number) {
    this.channel = new HookChannel(report);
    this.#stability = new Stability(now, stabilityMs);
    this.bindings = new Bindings(report);
    this.turns = new Turns({
      subagents: () => this.#subagents.size,
      started: (turn_id, source, at) => {
        if (this.#expectation?.isCommand) this.turns.expectNoHook();
        this.#expectation = null;
        this.#stability.restart(at);
        this.bindings.recordTurn(this.turns.count, { id: turn_id, outcome: null });
        report({ kind: 'turn_started', turn_id, source });
      },
      ended: (turn_id, { end, message, subagents }, unheard, at) => {
        this.message = message;
        this.calls.endAllOf(null);
        if (end.source === 'hook' && end.result === 'success') this.#stability.shortenWindow();
        else if (end.source === 'hook') this.#stability.restart(at, { turnEndedByHook: true });
        if (unheard) this.channel.missedTurn();
        this.bindings.recordTurn(this.turns.count, { id: turn_id, outcome: { end, subagents } });
        report({ kind: 'turn_ended', turn_id, ...end, work: this.#work(), subagents });
      },
    });
  }

  /** Takes up what the last core knew. What the screen shows is read afresh, and must hold still afresh. */
  keepIn(memory: Memory): void {
    for (const part of [this.channel, this.turns, this.calls, this.bindings]) part.keepIn(memory);
    memory.keepMap('subagents', this.#subagents);
    ({
      backgroundTasks: this.#backgroundTasks,
      expectation: this.#expectation,
      queued: this.#queued,
      message: this.message,
    } = memory.keep('tracker', () => ({
      backgroundTasks: this.#backgroundTasks,
      expectation: this.#expectation,
      queued: this.#queued,
      message: this.message,
    })));
  }

  /** Holding the agent's pre-tool hooks holds its tools' dialogs back. */
  get fenced(): boolean {
    return this.channel.active && !this.calls.fenceBypassed;
  }

  observe(reading: Reading, screenText: string, now: number): void {
    this.reading = reading;
    this.#stability.observe(reading, screenText, now);
    this.channel.observe(reading);
    this.calls.observe(reading);
    this.#observeQueue(reading, now);
    this.#observeExpected(reading, now);
  }

  hear(event: HookEvent, now: number): void {
    this.channel.hear(event);
    const isFromOldSession = this.channel.wasReplaced(event.session) && event.session !== this.turns.session;
    if (isFromOldSession && event.kind === 'turn_ended') return;
    switch (event.kind) {
      case 'subagent_started':
        this.#subagents.set(event.subagent ?? '', true);
        break;
      case 'subagent_ended':
        // The sub-agent's result is about to start a turn of the main agent's.
        if (this.#subagents.delete(event.subagent ?? '')) this.#stability.restart(now);
        break;
      case 'turn_ended':
        if (event.subagent !== null) break;
        this.#backgroundTasks = event.background ?? false;
        if (event.background !== false) break;
        for (const subagent of this.#subagents.keys()) this.calls.endAllOf(subagent);
        this.#subagents.clear();
        break;
      case 'session_started':
      case 'session_ended':
        // These hooks come while the conversation is being replaced, and a prompt now could be lost with the old one.
        this.#stability.restart(now);
        break;
      case 'compaction_ended':
        if (this.#expectation?.of === 'turn') this.#expectation = null;
        break;
    }
    this.turns.hear(event, this.reading, now);
    this.calls.hear(event);
    // A call whose hook outlived its turn will never draw a dialog.
    if (this.turns.open === null) this.calls.endAllOf(null);
  }

  /** The user has stopped waiting for the sub-agents. Their calls stay open, since they may still be at work. */
  forgetSubagents(): void {
    this.#subagents.clear();
  }

  /** A key went in, and the screen has yet to show its effect. */
  keyPressed(now: number): void {
    this.#stability.restart(now);
  }

  expect(what: Expectation['of'] | 'command'): void {
    const isCommand = what === 'command';
    this.#expectation = {
      of: isCommand ? 'turn' : what,
      isCommand,
      transcript: this.reading.transcript,
      until: Infinity,
    };
  }

  dropExpectation(): void {
    this.#expectation = null;
  }

  /** `at` must be still to come, since no alarm rings for a moment that has passed. */
  endExpectation(at: number): void {
    if (this.#expectation) this.#expectation.until = at;
  }

  /** Draws the conclusions from all that has come in, and from the time. */
  advance({ deciding, isCurrent }: Omit<TurnContext, 'hooksActive'>, now: number): void {
    this.#deciding = deciding;
    if (now >= this.#expectationEndsAt) this.#expectation = null;
    if (now >= this.#recoversAt) this.turns.drop(this.reading, now);
    else this.turns.observe(this.reading, { hooksActive: this.channel.active, deciding, isCurrent }, now);
  }

  /** Reports the bound submissions whose work is over. A shell has no turns to wait for. */
  finishWork(hasTurns: boolean, now: number): void {
    const resting = this.#posture(now >= this.#recoversAt) === 'ready' && this.turns.open === null;
    const due = this.#expectation !== null || this.reading.pendingInput !== 'no' || this.#subagents.size > 0;
    this.bindings.advance(!hasTurns || (resting && !due && now >= this.#stability.stableAt));
  }

  /** The program is gone, whatever its last screen says. */
  end(hadHooks: boolean, now: number): void {
    this.reading = { ...UNRECOGNISED, rule: 'exited' };
    this.#expectation = null;
    this.#deciding = false;
    this.#backgroundTasks = false;
    this.#subagents.clear();
    this.calls.clear();
    this.turns.drop(this.reading, now);
    this.bindings.advance(false);
    if (hadHooks) this.channel.setState('stopped', 'The agent has exited.');
  }

  /** The next moment at which time alone changes the state. */
  nextDeadline(now: number): number {
    const moments = [this.#stability.stableAt, this.turns.nextDeadline, this.#recoversAt, this.#expectationEndsAt];
    return Math.min(...moments.filter((moment) => moment > now));
  }

  state(now: number): TrackedState {
    const { reading, channel } = this;
    const recovered = now >= this.#recoversAt;
    const posture = this.#posture(recovered);
    const hookPhase = this.#hookPhase();
    return {
      turn: { phase: posture !== 'blocked' && this.#hooksHoldTurnOpen ? 'active' : posture, id: this.turns.open },
      surface: {
        accepting_input: acceptingInput(reading),
        editing_input: reading.composer ? yesIf(reading.composer.text !== '') : 'unknown',
        ready_posture: posture === 'unknown' ? 'unknown' : yesIf(posture === 'ready'),
        pending_input: this.#expectation?.of === 'pending_input' ? 'yes' : reading.pendingInput,
      },
      stability: {
        stable: now >= this.#stability.stableAt,
        stable_for_seconds: Math.round(now - this.#stability.since) / 1000,
      },
      work: this.#work(),
      subagents: this.#subagents.size,
      last_turn: this.turns.last,
      observation_channels: [{ channel: 'hook', state: channel.state, detail: channel.detail }],
      diagnostics: {
        hook_conflict_reasons: conflicts(hookPhase, reading),
        rule: reading.rule,
        activity: reading.activity,
        hook_turn_phase: hookPhase,
        recovered,
        fenced: this.fenced,
      },
    };
  }

  #observeQueue(reading: Reading, now: number): void {
    if (reading.pendingInput === 'unknown' || reading.activity === 'blocked') return;
    const before = this.#queued;
    this.#queued = Math.max(reading.queued.length, Number(reading.pendingInput === 'yes'));
    if (this.#queued >= before) return;
    const { open } = this.turns;
    this.turns.dequeued(reading, now);
    if (open === this.turns.open || reading.activity !== 'idle' || reading.composer?.text !== '') return;
    this.#expectation ??= { of: 'turn', isCommand: false, transcript: reading.transcript, until: now + DEQUEUED_MS };
  }

  #observeExpected(reading: Reading, now: number): void {
    if (!this.#expectation) return;
    const { of, isCommand, transcript, until } = this.#expectation;
    const hasResult = reading.composer !== null && reading.transcript !== transcript;
    if (hasResult && isCommand) this.endExpectation(Math.min(until, now + COMMAND_TAIL_MS));
    if (of === 'pending_input' && reading.pendingInput === 'yes') this.#expectation = null;
    const refused = hasResult && reading.ending?.errorClass === 'prompt_refused' ? reading.ending : null;
    if (refused && of === 'turn' && this.turns.open === null) this.turns.refusedBeforeHook(refused, reading, now);
  }

  get #hooksHoldTurnOpen(): boolean {
    return this.channel.active && this.turns.hooked;
  }

  get #recoversAt(): number {
    const { activity, workMayStandStill } = this.reading;
    const stuck = activity === 'working' && !workMayStandStill && !this.#hooksHoldTurnOpen && !this.#deciding;
    return stuck ? this.#stability.frozenSince + RECOVERY_MS : Infinity;
  }

  get #expectationEndsAt(): number {
    if (!this.#expectation) return Infinity;
    const { activity, composer } = this.reading;
    const atRest = activity === 'idle' && composer?.text === '';
    return Math.min(this.#expectation.until, atRest ? this.#stability.since + EXPECTATION_MS : Infinity);
  }

  /** The phase without the hooks' view of the turn. */
  #posture(recovered: boolean): TurnPhase {
    const { activity } = this.reading;
    if (this.#deciding || activity === 'blocked') return 'blocked';
    if (activity === 'unknown') return 'unknown';
    return this.#expectation?.of === 'turn' || (activity === 'working' && !recovered) ? 'active' : 'ready';
  }

  #hookPhase(): TurnPhase {
    if (!this.channel.active) return 'unknown';
    if (this.#deciding) return 'blocked';
    return this.turns.hooked ? 'active' : 'ready';
  }

  #work(): TrackedState['work'] {
    if (this.reading.background || this.#backgroundTasks || this.#subagents.size > 0) return 'pending';
    return this.channel.active ? 'clear' : 'unknown';
  }
}

function yesIf(condition: boolean): Tristate {
  return condition ? 'yes' : 'no';
}

function acceptingInput({ rule, activity, composer }: Reading): Tristate {
  if (rule === UNRECOGNISED.rule || (!composer && activity === 'unknown')) return 'unknown';
  return yesIf(composer?.route === 'agent' && activity !== 'blocked');
}

function conflicts(hookPhase: TurnPhase, { activity }: Reading): string[] {
  if (hookPhase === 'active' && activity === 'idle') return ['hook_active_screen_idle'];
  if (hookPhase === 'ready' && activity === 'working') return ['hook_ready_screen_working'];
  if (hookPhase === 'blocked' && (activity === 'idle' || activity === 'working')) return ['hook_blocked_screen_clear'];
  return [];
}
