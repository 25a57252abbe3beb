/**
 * A simulated agent and the terminal between it and Interlock. It is as hazardous as the worst real one: its dialogs
 * take Enter at once, it reads and paints late, and its permission hook may trail its dialog. It keeps only the promises
 * that the interlock relies on, which docs/admission.md lists.
 */
import { Occupant } from '../../src/main/agents/occupant.ts';
import type { Ask, HookFact } from '../../src/main/providers/hook-event.ts';
import type { Provider } from '../../src/main/providers/provider.ts';
import { type Reading, UNRECOGNISED } from '../../src/main/providers/reading.ts';
import { Writer } from '../../src/main/terminal/writer.ts';
import { PERMISSION_OPTIONS } from '../../src/shared/decisions.ts';
import type { AgentEvent } from '../../src/shared/events.ts';
import { FakeClock } from '../support/fake-clock.ts';

/** The user's keys differ from the automatic ones, so that each can be told by its byte. */
export const USER = { letter: 'u', enter: '\n', approve: 'y', clear: '\x0b' };
const AUTOMATIC = { enter: '\r', clear: '\x15', interrupt: '\x07' };
const KEY = /^(?:\x1b\[200~(?<paste>.*?)\x1b\[201~|\{(?<answer>.*?)\}|[^\x1b{])/s;

const SLOWEST_READ_MS = 200;
const SLOWEST_DIALOG_MS = 1000;
const HOOK_TIMEOUT_MS = 10_000;

const NEVER_CANCELLED = new AbortController().signal;

const provider = {
  id: 'simulated',
  isAgent: true,
  read: (frame) => frame.reading,
  hookReader: () => (event) => [event],
  shows: (dialog, ask) => dialog.detail === ask.subject,
  keys: { submit: AUTOMATIC.enter, interrupt: AUTOMATIC.interrupt },
} as unknown as Provider;

interface Call {
  id: string;
  asks: boolean;
  released: boolean;
  begun: boolean;
}

export class SimulatedAgent {
  readonly clock = new FakeClock();
  readonly violations: string[] = [];
  readonly events: AgentEvent[] = [];
  /** Every prompt that left the composer, and every paste that reached it. */
  readonly taken: { text: string; automatic: boolean }[] = [];
  readonly pastes: string[] = [];
  readonly occupant: Occupant;
  readonly writer: Writer;
  waitingHooks = 0;
  swallowsEnter = false;
  /** For how long it stops reading when the next paste begins. */
  stallMs = 0;

  #composer = '';
  #queue: string[] = [];
  #transcript: string[] = [];
  #working = false;
  #calls: Call[] = [];
  #dialog: string | null = null;
  /** The requests whose hook Interlock has had, and those that somebody has answered. */
  #announced = new Set<string>();
  #answered = new Set<string>();
  #exited = false;
  #serial = 0;
  #input = '';
  #stalledUntil = 0;
  #readAt = 0;
  #paintAt = 0;
  #unparsed = 0;
  readonly #upTo: (most: number) => number;

  /** `upTo` draws every latency. */
  constructor(upTo: (most: number) => number) {
    this.#upTo = upTo;
    this.writer = new Writer({ write: (bytes) => this.#accept(bytes) }, this.clock, () => this.occupant.drained());
    const self = this;
    const line = {
      writer: this.writer,
      get settled() {
        return self.#unparsed === 0;
      },
      foregroundGroup: () => (this.#exited ? null : 1),
    };
    const report = (event: AgentEvent) => this.events.push(event);
    this.occupant = new Occupant({ provider, line, group: 1, clock: this.clock, report, changed: () => {} });
    this.#hook({ kind: 'session_started' });
    this.paint();
  }

  type(key: string) {
    this.occupant.typed();
    this.writer.send(key);
  }

  /** Calls made while no turn runs are a background agent's. They are taken in turn. */
  call(asks: boolean) {
    const call = { id: `call-${++this.#serial}`, asks, released: false, begun: false };
    this.#calls.push(call);
    this.#hook({ kind: 'call_starting', call: call.id, asks: null }, () => {
      call.released = true;
      this.#nextCall();
    });
  }

  /** A request with no pre-tool hook, so that no fence can stop it. Its own hook gives the only warning. */
  askWithoutFence() {
    if (this.#calls.length > 0) return;
    const call = { id: `call-${++this.#serial}`, asks: true, released: true, begun: true };
    this.#calls.push(call);
    this.#announce(call, () => this.clock.after(SLOWEST_READ_MS + 1, () => this.#showDialog(call)));
  }

  finishTurn() {
    if (!this.#working || this.#calls.length > 0) return;
    this.#hook({ kind: 'turn_ended', result: 'success', errorClass: null, message: null, background: null }, () => {
      if (!this.#working) return;
      const next = this.#queue.shift();
      this.#working = false;
      if (next !== undefined) this.#startTurn(next);
      this.paint();
    });
  }

  exit() {
    this.#exited = true;
    this.clock.after(this.#upTo(20), () => this.occupant.end());
  }

  /** Output takes a while to reach Interlock, and a while more to be parsed. A torn frame shows half a repaint. */
  paint({ torn = false } = {}) {
    const reading = torn ? UNRECOGNISED : this.#reading();
    this.#paintAt = Math.max(this.#paintAt, this.clock.now() + this.#upTo(20));
    this.clock.after(this.#paintAt - this.clock.now(), () => {
      this.#unparsed++;
      this.clock.after(3, () => {
        this.#unparsed--;
        this.occupant.see({ reading, lines: [], title: String(this.clock.now()), bracketedPaste: true });
      });
    });
    if (torn) this.paint();
  }

  #reading(): Reading {
    const seen = { ...UNRECOGNISED, rule: 'simulated', transcript: this.#transcript.join('\n') };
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
      activity: this.#working ? 'working' : 'idle',
      pendingInput: this.#queue.length > 0 ? 'yes' : 'no',
      queued: [...this.#queue],
      composer: { text: this.#composer, clipped: false, route: 'agent' },
    };
  }

  #accept(bytes: Uint8Array) {
    const now = this.clock.now();
    if (this.#exited) return null;
    if (now < this.#stalledUntil) return 0;
    let text = Buffer.from(bytes).toString();
    if (this.stallMs > 0 && text.startsWith('\x1b[200~')) {
      text = text.slice(0, 8);
      [this.#stalledUntil, this.stallMs] = [now + this.stallMs, 0];
    }
    if (text.startsWith('{')) this.#answered.add(text.slice(1, -1));
    if (Object.values(AUTOMATIC).includes(text) && !this.#announced.isSubsetOf(this.#answered)) {
      this.violations.push(`${JSON.stringify(text)} was written while a decision was pending`);
    }
    this.#readAt = Math.max(this.#readAt, now + this.#upTo(this.#upTo(3) ? 10 : SLOWEST_READ_MS));
    this.clock.after(this.#readAt - now, () => this.#read(text));
    return text.length;
  }

  #read(text: string) {
    this.#input += text;
    for (let key = KEY.exec(this.#input); key && !this.#exited; key = KEY.exec(this.#input)) {
      this.#input = this.#input.slice(key[0].length);
      const { paste, answer } = key.groups ?? {};
      if (this.#dialog) this.#readInDialog(key[0], answer);
      else if (answer === undefined) this.#readInComposer(key[0], paste);
      this.paint();
    }
  }

  #readInDialog(key: string, answer: string | undefined) {
    if (Object.values(AUTOMATIC).includes(key)) this.violations.push(`${JSON.stringify(key)} reached a dialog`);
    if (answer !== undefined && answer !== this.#dialog)
      this.violations.push(`the answer to ${answer} reached ${this.#dialog}`);
    if (answer === undefined && ![USER.approve, USER.enter, AUTOMATIC.enter].includes(key)) return;
    this.#answered.add(this.#dialog);
    this.#dialog = null;
    this.#runCall(this.#calls[0]);
  }

  #readInComposer(key: string, paste: string | undefined) {
    if (paste !== undefined) {
      this.pastes.push(paste);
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
      this.finishTurn();
    } else {
      this.#composer += key;
    }
  }

  #submit(automatic: boolean) {
    const text = this.#composer;
    if (text === '') return;
    this.#composer = '';
    this.taken.push({ text, automatic });
    if (this.#working) this.#queue.push(text);
    else this.#startTurn(text);
  }

  #startTurn(text: string) {
    this.#working = true;
    this.#transcript.push(text);
    this.#hook({ kind: 'prompt_submitted', text });
  }

  #nextCall() {
    const call = this.#calls[0];
    if (!call?.released || call.begun) return;
    call.begun = true;
    if (!call.asks) return this.#runCall(call);
    const delay = this.#upTo(this.#upTo(3) ? 40 : SLOWEST_DIALOG_MS);
    this.clock.after(delay, () => this.#announce(call));
    this.clock.after(delay + this.#upTo(10), () => this.#showDialog(call));
  }

  #announce(call: Call, heard?: () => void) {
    const ask: Ask = {
      kind: 'permission',
      title: '',
      detail: call.id,
      subject: call.id,
      format: 'command',
      options: PERMISSION_OPTIONS,
    };
    const event = { kind: 'call_asking', call: call.id, ask, reply: null } as const;
    this.#hook(event, () => {
      this.#announced.add(call.id);
      heard?.();
    });
    if (this.#upTo(4) === 0) this.#hook(event);
  }

  #showDialog(call: Call) {
    this.#dialog = call.id;
    this.paint();
  }

  #runCall(call: Call) {
    this.clock.after(this.#upTo(this.#upTo(1) ? 50 : 3000), () =>
      this.#hook({ kind: 'call_settled', call: call.id }, () => {
        this.#calls.shift();
        this.#nextCall();
      }),
    );
  }

  #hook(fact: HookFact, replied?: () => void) {
    const subagent = 'call' in fact ? 'worker' : null;
    this.waitingHooks++;
    this.clock.after(this.#upTo(30), async () => {
      const sentAt = this.clock.now();
      await this.occupant.hook({ ...fact, session: 'session', turn: null, subagent }, NEVER_CANCELLED);
      this.waitingHooks--;
      if (this.clock.now() - sentAt >= HOOK_TIMEOUT_MS) this.violations.push('a hook was held until it timed out');
      if (!this.#exited) replied?.();
    });
  }
}
