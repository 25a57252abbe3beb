/**
 * A simulated agent and the terminal between it and Interlock. It is as hazardous as the worst real one: its dialogs
 * take Enter at once and come any time after their hook, it reads and paints late, it freezes, and its user has hooks
 * that are slow and send it back to work. It keeps only the promises that docs/internals/admission.md says the interlock relies on.
 */
import { Admission } from '../../src/main/admission/admission.ts';
import type { Ask, HookFact } from '../../src/main/providers/hook-event.ts';
import { type Reading, UNRECOGNISED } from '../../src/main/providers/reading.ts';
import { Writer } from '../../src/main/terminal/writer.ts';
import { PERMISSION_OPTIONS } from '../../src/shared/decisions.ts';
import type { AgentEvent } from '../../src/shared/events.ts';
import { FakeClock } from '../support/fake-clock.ts';
import { AUTOMATIC, openPane } from './pane.ts';
import { StallableClock } from './stallable-clock.ts';

/** The user's keys differ from the automatic ones, so that each can be told by its byte. */
export const USER = { letter: 'u', enter: '\n', approve: 'y', clear: '\x0b' };
const AUTOMATIC_KEYS = Object.values(AUTOMATIC);
const KEY = /^(?:\x1b\[200~(?<paste>.*?)\x1b\[201~|\{(?<answer>.*?)\}|[^\x1b{])/s;

const SLOWEST_READ_MS = 200;
const SLOWEST_PAINT_MS = 20;
/** A hook of the user's, before a tool or after a turn. */
const SLOWEST_OWN_HOOK_MS = 6000;

const NEVER_CANCELLED = new AbortController().signal;
const CURSOR = { x: 0, y: 0, visible: false };

interface Call {
  id: string;
  subagent: string | null;
  asks: boolean;
  released: boolean;
  begun: boolean;
}

interface Turn {
  id: string;
  prompt: string;
  /** An awaited hook is running. */
  waits: boolean;
  /** Its last words, once it has really ended. */
  reply?: string | null;
}

export class SimulatedAgent {
  readonly world = new FakeClock();
  /** Interlock's timers, and the agent's. */
  readonly core = new StallableClock(this.world);
  readonly own = new StallableClock(this.world);
  readonly violations: string[] = [];
  readonly events: AgentEvent[] = [];
  /** Every prompt that left the composer, every paste that reached it, and every turn. */
  readonly taken: { text: string; automatic: boolean }[] = [];
  readonly pastes: string[] = [];
  readonly turns: Turn[] = [];
  readonly pane: ReturnType<typeof openPane>;
  readonly writer: Writer;
  waitingHooks = 0;
  swallowsEnter = false;
  /** For how long it stops reading in the middle of the next paste. */
  chokeMs = 0;
  turn: Turn | null = null;

  /** Like Codex and Gemini CLI, it draws a tool's dialog only once its permission hook has returned. */
  readonly #asksByHook: boolean;
  #composer = '';
  #queue: string[] = [];
  #transcript = '';
  #calls: Call[] = [];
  #dialog: string | null = null;
  /** The requests whose hook Interlock has had, and those that are over. */
  #announced = new Set<string>();
  #answered = new Set<string>();
  #exited = false;
  #serial = 0;
  #input = '';
  #chokedUntil = 0;
  #readAt = 0;
  #paintAt = 0;
  /** What the kernel holds: input that the agent has not read, and output and hooks that Interlock has not. */
  #unread = 0;
  #arrived = 0;
  /** Input that the agent has been sent, and has not acted on. */
  #keysOnTheWay = 0;
  readonly #upTo: (most: number) => number;

  /** `upTo` draws every latency. */
  constructor(upTo: (most: number) => number) {
    this.#upTo = upTo;
    this.#asksByHook = upTo(2) === 0;
    this.writer = new Writer({ write: (bytes) => this.#accept(bytes) }, this.core, () => this.pane.occupant.refresh());
    const { writer } = this;
    const terminal = {
      admissionFor: (target, memory) => new Admission(target, writer, memory),
      get hasWrittenAll() {
        return writer.idle;
      },
      settled: true,
      isCurrent: () => !this.hasSentMore,
      hasReadInput: () => this.#unread === 0,
      isInLineMode: () => false,
      redraw: () => {},
      watchReaders: () => () => true,
      foregroundGroup: () => (this.#exited ? null : 1),
    };
    this.pane = openPane(terminal, this.core, (event) => this.events.push(event));
    this.#hook({ kind: 'session_started' });
    this.paint();
  }

  /** The kernel holds output or a hook that Interlock has not read. */
  get hasSentMore() {
    return this.#arrived > 0;
  }

  type(key: string) {
    this.pane.occupant.typed();
    this.writer.send(key);
  }

  /** Calls made while no turn runs are a background agent's. They are taken in turn. */
  call(asks: boolean) {
    if (this.turn?.waits) return;
    const subagent = this.turn ? null : 'worker';
    const call = { id: `call-${++this.#serial}`, subagent, asks, released: false, begun: false };
    this.#calls.push(call);
    const fact = { kind: 'call_starting', call: call.id, asks: null, asksByHook: this.#asksByHook || undefined };
    this.#hook(fact, subagent, () =>
      this.own.after(this.#ownHookMs(), () => {
        call.released = true;
        this.#nextCall();
      }),
    );
  }

  /** A request with no pre-tool hook, so that no fence can stop it. Its own hook gives the only warning. */
  askWithoutFence() {
    if (this.#calls.length > 0) return;
    const call = { id: `call-${++this.#serial}`, subagent: 'worker', asks: true, released: true, begun: true };
    this.#calls.push(call);
    const show = () => (this.#keysOnTheWay > 0 ? this.own.after(SLOWEST_READ_MS, show) : this.#showDialog(call));
    this.#announce(call, show);
  }

  /** A dialog with no hook at all, drawn while Interlock is stalled. Only a look at the kernel can find it. */
  askDuringStall() {
    const isTooLate = this.core.stalledUntil <= Math.max(this.#paintAt, this.world.now() + SLOWEST_PAINT_MS);
    if (isTooLate || this.own.isStalled || this.#calls.length + this.#keysOnTheWay > 0) return;
    const call = { id: `call-${++this.#serial}`, subagent: 'worker', asks: true, released: true, begun: true };
    this.#calls.push(call);
    this.#showDialog(call);
  }

  /** Runs the stop hooks. One of the user's may send it back to work. */
  stop(isSentBack: boolean) {
    const { turn } = this;
    if (!turn || turn.waits || this.#calls.some(({ subagent }) => subagent === null)) return;
    const message = `reply ${++this.#serial}`;
    turn.waits = true;
    this.#hook({ kind: 'turn_ended', result: 'success', errorClass: null, message, background: null }, null, () =>
      this.own.after(this.#ownHookMs(), () => {
        turn.waits = false;
        if (!isSentBack) this.#endTurn(turn, message);
      }),
    );
  }

  exit() {
    this.#exited = true;
    this.core.after(this.#upTo(20), this.pane.exited);
  }

  /** Output takes a while to reach the kernel, and a while more to be parsed. A torn frame shows half a repaint. */
  paint({ torn = false } = {}) {
    const reading = torn ? UNRECOGNISED : this.#reading();
    const now = this.world.now();
    this.#paintAt = Math.max(this.#paintAt, now + this.#upTo(SLOWEST_PAINT_MS));
    this.world.after(this.#paintAt - now, () =>
      this.#arrive(3, () =>
        this.pane.occupant.see({ reading, lines: [], cursor: CURSOR, title: `${now}`, bracketedPaste: true }),
      ),
    );
    if (torn) this.paint();
  }

  #ownHookMs() {
    return this.#upTo(this.#upTo(2) ? 40 : SLOWEST_OWN_HOOK_MS);
  }

  /** After a stall, Interlock's own timers may run before it reads what has arrived. */
  #arrive(afterMs: number, read: () => void) {
    this.#arrived++;
    this.core.after(Math.max(0, this.core.stalledUntil - this.world.now()) + afterMs, () => {
      this.#arrived--;
      read();
    });
  }

  #reading(): Reading {
    const seen = { ...UNRECOGNISED, rule: 'simulated', transcript: this.#transcript };
    if (this.#dialog) {
      const choices = PERMISSION_OPTIONS.map((option) => ({ ...option, keys: `{${this.#dialog}}` }));
      return {
        ...seen,
        activity: 'blocked',
        dialog: { kind: 'permission', title: '', detail: this.#dialog, choices, armed: true },
      };
    }
    return {
      ...seen,
      activity: this.turn ? 'working' : 'idle',
      pendingInput: this.#queue.length > 0 ? 'yes' : 'no',
      queued: [...this.#queue],
      composer: { text: this.#composer, clipped: false, route: 'agent' },
    };
  }

  #accept(bytes: Uint8Array) {
    const now = this.world.now();
    if (this.#exited) return null;
    if (now < this.#chokedUntil) return 0;
    let text = Buffer.from(bytes).toString();
    if (this.chokeMs > 0 && text.startsWith('\x1b[200~')) {
      text = text.slice(0, 8);
      [this.#chokedUntil, this.chokeMs] = [now + this.chokeMs, 0];
    }
    if (text.startsWith('{')) this.#answered.add(text.slice(1, -1));
    if (AUTOMATIC_KEYS.includes(text) && !this.#announced.isSubsetOf(this.#answered)) {
      this.violations.push(`${JSON.stringify(text)} was written while a decision was pending`);
    }
    // A frozen agent may get to its other work first when it wakes.
    const wakesAt = Math.max(now, this.own.stalledUntil);
    this.#readAt = Math.max(this.#readAt, wakesAt + this.#upTo(this.#upTo(3) ? 10 : SLOWEST_READ_MS));
    this.#unread++;
    this.#keysOnTheWay++;
    this.own.after(this.#readAt - now, () => {
      this.#unread--;
      this.#read(text);
    });
    return text.length;
  }

  #read(text: string) {
    this.#keysOnTheWay--;
    this.#input += text;
    for (let key = KEY.exec(this.#input); key && !this.#exited; key = KEY.exec(this.#input)) {
      this.#input = this.#input.slice(key[0].length);
      const { paste, answer } = key.groups ?? {};
      if (paste !== undefined) this.pastes.push(paste);
      if (this.#dialog) this.#readInDialog(key[0], answer);
      else if (answer === undefined) this.#readInComposer(key[0], paste);
      this.paint();
    }
  }

  #readInDialog(key: string, answer: string | undefined) {
    if (AUTOMATIC_KEYS.includes(key)) this.violations.push(`${JSON.stringify(key)} reached a dialog`);
    if (answer !== undefined && answer !== this.#dialog)
      this.violations.push(`the answer to ${answer} reached ${this.#dialog}`);
    if (answer === undefined && ![USER.approve, USER.enter, AUTOMATIC.enter].includes(key)) return;
    this.#answered.add(this.#dialog);
    this.#dialog = null;
    this.#runCall(this.#calls[0]);
  }

  #readInComposer(key: string, paste: string | undefined) {
    if (paste !== undefined) {
      this.#composer += paste;
    } else if (key === AUTOMATIC.enter && this.swallowsEnter) {
      this.swallowsEnter = false;
    } else if (key === AUTOMATIC.enter || key === USER.enter) {
      this.#submit(key === AUTOMATIC.enter);
    } else if (key === AUTOMATIC.clear || key === USER.clear) {
      const isDraft = /^[uy]+$/.test(this.#composer);
      if (key === AUTOMATIC.clear && isDraft) this.violations.push("the user's draft was cleared");
      this.#composer = '';
    } else if (key === AUTOMATIC.interrupt) {
      this.#interrupt();
    } else {
      this.#composer += key;
    }
  }

  #submit(automatic: boolean) {
    const text = this.#composer;
    if (text === '') return;
    this.#composer = '';
    this.taken.push({ text, automatic });
    if (this.turn) this.#queue.push(text);
    else this.#startTurn(text);
  }

  #startTurn(prompt: string) {
    const turn = { id: `turn-${++this.#serial}`, prompt, waits: true };
    this.turns.push(turn);
    this.turn = turn;
    this.#transcript = `${turn.id} ${prompt}`;
    this.#hook({ kind: 'prompt_submitted', text: prompt }, null, () => {
      turn.waits = false;
    });
  }

  #interrupt() {
    const { turn } = this;
    if (!turn || turn.waits || this.#calls.some(({ subagent }) => subagent === null)) return;
    turn.waits = true;
    const fact = { kind: 'turn_ended', result: 'interrupted', errorClass: null, message: null, background: null };
    this.#hook(fact, null, () => this.#endTurn(turn, null));
  }

  #endTurn(turn: Turn, reply: string | null) {
    turn.reply = reply;
    this.turn = null;
    const next = this.#queue.shift();
    if (next !== undefined) this.#startTurn(next);
    this.paint();
  }

  #nextCall() {
    const call = this.#calls[0];
    if (!call?.released || call.begun) return;
    call.begun = true;
    if (!call.asks) return this.#runCall(call);
    if (this.#asksByHook) return this.#announce(call, () => this.#showDialog(call), true);
    this.#announce(call);
    this.own.after(this.#upTo(10), () => this.#showDialog(call));
  }

  #announce(call: Call, heard?: () => void, holdsDialog?: true) {
    const ask: Ask = {
      kind: 'permission',
      title: '',
      detail: call.id,
      subject: call.id,
      format: 'command',
      options: PERMISSION_OPTIONS,
    };
    const fact = { kind: 'call_asking', call: call.id, ask, reply: null, holdsDialog };
    this.#hook(fact, call.subagent, () => {
      this.#announced.add(call.id);
      heard?.();
    });
    if (this.#upTo(4) === 0) this.#hook(fact, call.subagent);
  }

  #showDialog(call: Call) {
    this.#dialog = call.id;
    this.paint();
  }

  #runCall(call: Call) {
    if (!call.asks && this.#upTo(1)) this.#hook({ kind: 'call_running', call: call.id }, call.subagent);
    this.own.after(this.#upTo(this.#upTo(1) ? 50 : 3000), () =>
      this.#hook({ kind: 'call_settled', call: call.id }, call.subagent, () => {
        this.#calls.shift();
        this.#nextCall();
      }),
    );
  }

  #hook(fact: HookFact, subagent: string | null = null, replied?: () => void) {
    const event = { ...fact, session: 'session', turn: subagent ? null : (this.turn?.id ?? null), subagent };
    this.waitingHooks++;
    this.world.after(this.#upTo(30), () =>
      this.#arrive(0, async () => {
        await this.pane.occupant.hook(event, NEVER_CANCELLED);
        this.waitingHooks--;
        if (replied && !this.#exited) this.own.after(0, replied);
      }),
    );
  }
}
