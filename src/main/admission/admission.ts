/** The one door for automatic input to a program. It lets one action through at a time, and records every attempt. */
import type { AnswerRequest } from '../../shared/decisions.ts';
import type { AdmissionPolicy, PromptRequest, SubmissionView, Verdict } from '../../shared/prompts.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { Keys } from '../providers/provider.ts';
import { type Caller, type Sender, senderOf } from '../rights/caller.ts';
import { requireOwnParkedPrompt } from '../rights/rules.ts';
import type { Memory } from '../store/memory.ts';
import { Terminal } from '../terminal/terminal.ts';
import type { Writer } from '../terminal/writer.ts';
import { answer } from './answer.ts';
import { AutomaticWriter } from './automatic-writer.ts';
import { Guard, KEY_DEADLINE_MS } from './guard.ts';
import { type Attempt, Interlock, REPLY_DEADLINE_MS, submitKeyOf } from './interlock.ts';
import { needsInsertMode, withKeyboard } from './keys.ts';
import {
  CUT_PASTE,
  DEADLINE,
  HANDING_OVER,
  IN_FLIGHT,
  type Objection,
  objections,
  refusalOf,
  verdictOf,
} from './policy.ts';
import { Prompt } from './prompt.ts';
import { type KeyAction, keysRefused, promptRefused, promptSubmitted } from './record.ts';
import { Submission } from './submission.ts';
import type { Target } from './target.ts';

/** A half-drawn screen is no reason to refuse, so a repaint under way gets this long to finish. */
const REPAINT_MS = 150;
/** How long an agent gets to stop after the interrupt key. It may have a command to end first. */
const STOP_MS = 10_000;
/** How long an agent gets to show what became of a prompt that the last core was sending. */
const AFTERMATH_MS = 1500;
/** Nothing tells us of `fg`, so an agent that was suspended in the middle of a paste is looked for this often. */
const CUT_PASTE_LOOK_MS = 250;
/** Submissions that never got an outcome are given up on beyond this many. */
const MAX_FOLLOWED = 64;

/**
 * A terminal that takes automatic input. Its writer is protected and goes only into an `Admission`, which keeps it
 * private. So code outside this folder has no type that can write automatically, as `agents/pane.test-d.ts` checks.
 */
export class GuardedTerminal extends Terminal {
  admissionFor(target: Target, memory: Memory): Admission {
    return new Admission(target, this.writer, memory);
  }
}

export class Admission {
  readonly #target: Target;
  readonly #writer: AutomaticWriter;
  /** The submissions that something can still happen to, oldest first, each with the policy that admitted it. */
  readonly #followed = new Map<Submission, AdmissionPolicy>();
  /** The submission whose text the action in flight is putting into the composer. */
  #pasting: Submission | null = null;
  #busy = false;
  #isHandingOver = false;
  /** The agent's keys at the last prompt. Verdicts use these, being too frequent to read the user's settings for each. */
  #lastKeys: Keys | undefined;

  constructor(target: Target, writer: Writer, memory: Memory) {
    this.#target = target;
    this.#writer = new AutomaticWriter(target, writer, memory);
    const { followed } = memory.keep('submissions', () => ({
      followed: Array.from(this.#followed, ([{ saved }, policy]) => ({ saved, policy })),
    }));
    for (const { saved, policy } of followed) this.#followed.set(Submission.restore(saved, target), policy);
  }

  /**
   * Sees out the attempt that the last core was making, and sends nothing. If its paste was whole, its Enter may or may
   * not have gone in, so the prompt ends up confirmed, unconfirmed, or parked if its text is still there.
   */
  async carryOn(): Promise<void> {
    const { clock, lock } = this.#target;
    this.#observePaste();
    const submission = this.#followed.keys().find(({ isInFlight }) => isInFlight);
    if (!submission) return;
    // No Enter follows a paste that is still unread, and a suspend may yet cut that paste short.
    if (submission.stage === 'pasted' && this.#writer.paste === 'written') return void submission.park('deadline');
    if (submission.stage === 'pasted') submission.entered(clock.now());
    await this.#exclusively(clock.now(), async () => {
      await lock.until(clock.now() + AFTERMATH_MS, () => !submission.isInFlight || undefined);
      // The composer may have been empty only because the paste had not been drawn yet.
      if (submission.isInFlight) submission.leftComposer = false;
      submission.reply(clock.now());
    });
  }

  /** Resolves once no action is in flight, or when any action would have replied. */
  async idle(): Promise<void> {
    const { clock, lock, terminal } = this.#target;
    const since = clock.now();
    await lock.until(Infinity, (now, wakeAt) => {
      // A paste that goes line by line has as long as the agent keeps reading it.
      const isPastingLines = this.#target.needsLineByLine && this.#pasting !== null;
      const giveUpAt = Math.max(since, isPastingLines ? terminal.inputAdvancedAt : since) + REPLY_DEADLINE_MS;
      return (!this.#busy && terminal.hasWrittenAll) || now >= giveUpAt || wakeAt(giveUpAt);
    });
  }

  /** Lets no further action begin. */
  handOver(): void {
    this.#isHandingOver = true;
  }

  get parked(): Submission | null {
    return this.#followed.keys().find(({ state }) => state === 'parked') ?? null;
  }

  get deadlines(): number[] {
    const nextLook = this.#writer.paste === 'cut' ? this.#target.clock.now() + CUT_PASTE_LOOK_MS : Infinity;
    return [nextLook, ...Array.from(this.#followed.keys(), ({ nextDeadline }) => nextDeadline)];
  }

  /** What a policy would say to the operator now. */
  verdict(policy: AdmissionPolicy): Verdict {
    const found = this.#objections(policy, { byOperator: true, inFlight: this.#busy, own: null });
    return verdictOf(found, this.#target.tracker.state(this.#target.clock.now()));
  }

  /** Whether this submission is parked, and `ready_only` would let it go on now. */
  canResume(id: string): boolean {
    const own = this.parked;
    if (own?.id !== id || this.#objections('ready_only', { byOperator: true, inFlight: this.#busy, own }).length > 0) {
      return false;
    }
    return this.#target.tracker.reading.composer?.text !== '';
  }

  /** Sending a parked submission's text again is a resume. */
  submit({ prompt, admission_policy, submit_delay_ms }: PromptRequest, sender: Sender): Promise<SubmissionView> {
    const delay = submit_delay_ms ?? this.#target.timings.submit_delay_ms;
    let prepared: Prompt | undefined;
    return this.#attempt(admission_policy, delay, sender, () => {
      prepared ??= new Prompt(prompt, this.#target.provider, sender.caller);
      return this.parked?.prompt.text === prepared.text ? this.#parkedBy(sender.caller) : prepared;
    });
  }

  async resume(sender: Sender, policy?: AdmissionPolicy): Promise<SubmissionView> {
    const parked = this.#parkedBy(sender.caller);
    return this.#attempt(policy ?? this.#followed.get(parked) ?? 'ready_only', 0, sender, () =>
      this.#parkedBy(sender.caller),
    );
  }

  discard(caller: Caller): Promise<SubmissionView> {
    return this.#keyAction('discard', caller, async () => {
      const parked = this.#parkedBy(caller);
      await withKeyboard(this.#guard(), (keyboard) => keyboard.clear(parked));
      parked.end('discarded');
      return parked.view;
    });
  }

  sendKeys(keys: readonly string[], caller: Caller): Promise<void> {
    return this.#keyAction('send_keys', caller, async () => {
      await withKeyboard(this.#guard(), (keyboard) => keyboard.send(keys));
      this.#target.report({ kind: 'control_keys_sent', action: 'send_keys', caller: senderOf(caller) });
    });
  }

  /** Says whether the turn was seen to stop. A refusal means that the interrupt key was not pressed. */
  async interrupt(caller: Caller): Promise<boolean> {
    const target = this.#target;
    const { tracker, lock, clock } = target;
    const turn = tracker.turns.open;
    // No key is needed to stop waiting for a sub-agent that never reported its end.
    if (turn === null && tracker.state(clock.now()).turn.phase === 'ready') {
      tracker.forgetSubagents();
      target.refresh();
      return true;
    }
    const wasInserting = tracker.reading.composer?.vimMode === 'insert';
    const hasStopped = (): boolean =>
      turn === null ? tracker.state(clock.now()).turn.phase !== 'active' : tracker.turns.open !== turn;
    await this.#keyAction('interrupt', caller, async () => {
      await withKeyboard(this.#guard(), (keyboard) => keyboard.interrupt(hasStopped));
      target.report({ kind: 'control_keys_sent', action: 'interrupt', caller: senderOf(caller) });
    });
    const stopped = await lock.until(clock.now() + STOP_MS, () => hasStopped() || undefined);
    if (wasInserting && needsInsertMode(target))
      await this.#restoreComposer(() => withKeyboard(this.#guard(), (keyboard) => keyboard.enterInsertMode()));
    return stopped ?? false;
  }

  /** Unlike the other actions, an answer does not wait for the one in flight. */
  async answer(decisionId: string, request: AnswerRequest, caller: Caller): Promise<void> {
    const { lock, clock } = this.#target;
    const unsaid = await answer(this.#target, this.#writer.write, decisionId, request, caller);
    if (unsaid === null) return;
    // A lock hears of a change before a queue does, so these words go ahead of whatever is queued.
    await lock.until(clock.now() + STOP_MS, () => this.verdict('ready_only').reasons.length === 0 || undefined);
    // With words in front, a reason that starts with a slash is no command.
    const prompt = { prompt: `I did not approve that: ${unsaid}`, admission_policy: 'ready_only' } as const;
    await this.submit(prompt, { caller, source: 'direct' }).catch((error: Error) => {
      throw new Refusal('conflict', `The answer was given, but “${unsaid}” was not sent. ${error.message}`);
    });
  }

  /** A prompt hook confirms at most one submission. An agent takes its prompts in order, so the oldest has first claim. */
  heardPrompt(text: string, beganTurn: boolean): void {
    const stranded = (submission: Submission): boolean => submission.superseded && submission.state === 'unconfirmed';
    [...this.#followed.keys()]
      .sort((a, b) => Number(stranded(a)) - Number(stranded(b)))
      .some((submission) => submission.claim(text, beganTurn));
  }

  /** The program has ended, and its composer with it. */
  close(): void {
    for (const submission of this.#followed.keys()) submission.close();
    this.#followed.clear();
  }

  /** Follows the submissions, and clears away a text that the agent has put back after a refusal or an interrupt. */
  observe(now: number): void {
    this.#observePaste();
    for (const submission of this.#followed.keys()) {
      submission.observe(now, this.#pasting !== null && this.#pasting !== submission && !this.#pasting.leftComposer);
      if (submission.stage === 'over' || this.#followed.size > MAX_FOLLOWED) this.#followed.delete(submission);
    }
    const returned = this.#followed.keys().find(({ stage }) => stage === 'returned');
    if (!returned || this.#busy) return;
    const { clock } = this.#target;
    void this.#restoreComposer(() =>
      withKeyboard(this.#guard(), (keyboard) => keyboard.clear(returned)).finally(() => returned.cleared(clock.now())),
    );
  }

  /** A prompt whose paste was cut short is given up, and its part is left to the user, as a draft. */
  #observePaste(): void {
    this.#writer.observe();
    if (this.#writer.paste !== 'cut') return;
    for (const submission of this.#followed.keys()) submission.cutShort();
    // The action in flight must not find the part drawn, and take it for the whole.
    if (!this.#busy) this.#writer.closeCutPaste();
  }

  /** Puts the composer back as it was found. If those keys are refused, what is left is a draft like any other. */
  async #restoreComposer(keys: () => Promise<void>): Promise<void> {
    await this.#exclusively(this.#target.clock.now(), keys).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
    });
  }

  async #attempt(
    policy: AdmissionPolicy,
    delayMs: number,
    sender: Sender,
    choose: () => Prompt | Submission,
  ): Promise<SubmissionView> {
    const { clock, lock, tracker } = this.#target;
    const requestedAt = clock.now();
    const byOperator = sender.caller.role === 'operator';
    try {
      // A prompt that can never be sent is refused at once. What is parked may change, so `choose` runs again below.
      choose();
      if (this.#busy && policy !== 'always') {
        this.#guard().refuseIfAny(this.#objections(policy, { byOperator, inFlight: true, own: null }));
      }
      return await this.#exclusively(requestedAt, async () => {
        await lock.until(clock.now() + REPAINT_MS, () => this.#target.terminal.settled || undefined);
        const chosen = choose();
        const own = chosen instanceof Prompt ? null : chosen;
        const state = tracker.state(clock.now());
        const keys = this.#target.keys();
        this.#lastKeys = keys;
        const { isCommand } = chosen instanceof Prompt ? chosen : chosen.prompt;
        const attempt: Attempt = {
          requestedAt,
          delayMs,
          submitKey: () => submitKeyOf(keys, isCommand, tracker.reading),
          objections: () => this.#objections(policy, { byOperator, inFlight: false, own }, isCommand),
        };
        const interlock = new Interlock(this.#guard(), attempt);
        const submission = await (chosen instanceof Prompt
          ? interlock.submit(chosen, (begun) => {
              for (const earlier of this.#followed.keys()) earlier.superseded = true;
              this.#followed.set(begun, policy);
              this.#pasting = begun;
              sender.pasted?.(begun.id);
            })
          : interlock.resume(chosen));
        this.#target.report(promptSubmitted(submission.id, { sender, policy, state }));
        return submission.reply(clock.now());
      });
    } catch (error) {
      if (error instanceof Refusal)
        this.#target.report(promptRefused(error, { sender, policy, state: tracker.state(clock.now()) }));
      throw error;
    }
  }

  async #keyAction<Result>(action: KeyAction, caller: Caller, act: () => Promise<Result>): Promise<Result> {
    try {
      if (this.#writer.paste === 'cut' && this.#target.foreground() !== null) throw this.#guard().refusal(CUT_PASTE);
      return await this.#exclusively(this.#target.clock.now(), act);
    } catch (error) {
      if (error instanceof Refusal) this.#target.report(keysRefused(error, action, caller));
      throw error;
    }
  }

  /** Runs the action once no other is in flight. Actions that wait go in the order that they came. */
  async #exclusively<Result>(requestedAt: number, act: () => Promise<Result>): Promise<Result> {
    const admitted = await this.#target.lock.until(requestedAt + KEY_DEADLINE_MS, () => {
      if (this.#isHandingOver) throw refusalOf([HANDING_OVER], { handing_over: true });
      if (this.#busy) return undefined;
      this.#busy = true;
      return true;
    });
    if (!admitted) throw this.#guard().refusal({ ...IN_FLIGHT, code: DEADLINE.code, reason: DEADLINE.reason });
    try {
      return await act();
    } finally {
      this.#busy = false;
      this.#pasting = null;
      this.#target.refresh();
    }
  }

  #guard(): Guard {
    return new Guard(this.#target, this.#writer.write);
  }

  #parkedBy(caller: Caller): Submission {
    const { parked } = this;
    if (!parked) throw new Refusal('conflict', 'No submission is parked.');
    requireOwnParkedPrompt(caller, parked.prompt.paneId);
    return parked;
  }

  #objections(
    policy: AdmissionPolicy,
    { own, ...asking }: { byOperator: boolean; inFlight: boolean; own: Submission | null },
    isCommand = false,
  ): Objection[] {
    const { provider, tracker, decisions, frame, terminal, clock } = this.#target;
    const { reading } = tracker;
    const { composer } = reading;
    const { parked } = this;
    const isOwn = own !== null && (composer === null || own.fills(composer));
    // Parked text counts even while it is out of view, or not drawn yet.
    const occupied = Boolean(composer?.text) || (parked !== null && parked !== own);
    const takesText = frame.bracketedPaste || provider.asKeys !== undefined;
    return objections(provider.declared ? 'ready_only' : policy, {
      ...asking,
      state: tracker.state(clock.now()),
      reading,
      isAgent: provider.isAgent,
      inForeground: this.#target.foreground() !== null,
      // An agent that exits leaves its screen and its modes behind, for whatever reads the terminal next.
      bracketedPaste: takesText && !(provider.isAgent && terminal.isInLineMode()),
      submitIsHarmless: submitKeyOf(this.#lastKeys ?? provider.keys, isCommand, reading).isHarmless,
      hasCutPaste: this.#writer.paste === 'cut' || this.#writer.paste === 'closed',
      decisionId: decisions.pending[0]?.id ?? null,
      text: isOwn ? 'own' : occupied ? 'draft' : 'none',
    });
  }
}
