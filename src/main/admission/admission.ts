/** The one door for automatic input to a program. It lets one action through at a time, and records every attempt. */
import type { AttemptFacts } from '../../shared/events.ts';
import type { AdmissionPolicy, PromptRequest, PromptSource, SubmissionView, Verdict } from '../../shared/prompts.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { TrackedState } from '../../shared/state.ts';
import { type Caller, senderOf } from './caller.ts';
import { Guard, KEY_DEADLINE_MS } from './guard.ts';
import { type Attempt, Interlock } from './interlock.ts';
import { clearComposer, pressKeys } from './keys.ts';
import { DEADLINE, IN_FLIGHT, type Objection, objections, verdictOf } from './policy.ts';
import { Prompt } from './prompt.ts';
import type { Submission } from './submission.ts';
import type { Target } from './target.ts';

/** Submissions that never got an outcome are given up on beyond this many. */
const MAX_FOLLOWED = 64;
/** A half-drawn screen is no reason to refuse, so a repaint under way gets this long to finish. */
const REPAINT_MS = 150;

export interface Sender {
  readonly caller: Caller;
  readonly source: PromptSource;
  /** Told the submission's id as its paste begins, before any event that names it. */
  pasted?(id: string): void;
}

export class Admission {
  readonly #target: Target;
  /** The policy that admitted each submission, for its resume. Oldest first. */
  readonly #followed = new Map<Submission, AdmissionPolicy>();
  #busy = false;
  /** The submission whose text is being put into the composer. */
  #pasting: Submission | null = null;

  constructor(target: Target) {
    this.#target = target;
  }

  get parked(): Submission | null {
    return this.#followed.keys().find((submission) => submission.state === 'parked') ?? null;
  }

  get nextDeadline(): number {
    return Math.min(...this.#followed.keys().map((submission) => submission.nextDeadline));
  }

  /** What a policy would say to the operator now. */
  verdict(policy: AdmissionPolicy): Verdict {
    const found = this.#objections(policy, { byOperator: true, inFlight: this.#busy, own: null });
    return verdictOf(found, this.#target.tracker.state(this.#target.clock.now()));
  }

  /** Whether `ready_only` would let the parked submission go on now. */
  get resumable(): boolean {
    const { parked: own } = this;
    return own !== null && this.#objections('ready_only', { byOperator: true, inFlight: this.#busy, own }).length === 0;
  }

  /** Sending a parked submission's text again is a resume. */
  submit({ prompt, admission_policy, submit_delay_ms }: PromptRequest, sender: Sender): Promise<SubmissionView> {
    const delay = submit_delay_ms ?? this.#target.timings.submit_delay_ms;
    return this.#attempt(admission_policy, delay, sender, () => {
      const prepared = new Prompt(prompt, this.#target.provider, sender.caller);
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
    return this.#keys('discard', caller, async () => {
      const parked = this.#parkedBy(caller);
      await clearComposer(this.#target, parked);
      parked.end('discarded', { chosen: true });
      return parked.view;
    });
  }

  press(action: 'send_keys' | 'interrupt', keys: readonly string[], caller: Caller): Promise<void> {
    return this.#keys(action, caller, async () => {
      await pressKeys(this.#target, keys);
      this.#target.report({ kind: 'control_keys_sent', action, caller: senderOf(caller) });
    });
  }

  /** One hook is the word on one submission. An agent takes its prompts in order, so the oldest has the first claim. */
  heardPrompt(text: string): void {
    const followed = [...this.#followed.keys()];
    const stranded = (submission: Submission): boolean => submission.overtaken && submission.state === 'unconfirmed';
    followed.sort((a, b) => Number(stranded(a)) - Number(stranded(b))).some((submission) => submission.claim(text));
  }

  observe(now: number): void {
    for (const submission of this.#followed.keys()) {
      submission.observe(now, this.#pasting !== null && this.#pasting !== submission && !this.#pasting.left);
      if (submission.over || this.#followed.size > MAX_FOLLOWED) this.#followed.delete(submission);
    }
  }

  /** The program has ended, and its composer with it. */
  close(): void {
    for (const submission of this.#followed.keys()) submission.end(submission.lastWord);
    this.#followed.clear();
  }

  async #attempt(
    policy: AdmissionPolicy,
    delayMs: number,
    { caller, source, pasted }: Sender,
    choose: () => Prompt | Submission,
  ): Promise<SubmissionView> {
    const { clock, lock, tracker } = this.#target;
    const requestedAt = clock.now();
    const byOperator = caller.role === 'operator';
    const record = { source, caller: senderOf(caller), admission_policy: policy };
    try {
      choose();
      if (this.#busy && policy !== 'always') {
        new Guard(this.#target).insist(this.#objections(policy, { byOperator, inFlight: true, own: null }));
      }
      return await this.#exclusively(requestedAt, async () => {
        await lock.until(clock.now() + REPAINT_MS, () => this.#target.settled || undefined);
        const chosen = choose();
        const own = chosen instanceof Prompt ? null : chosen;
        const facts = attemptFacts(tracker.state(clock.now()));
        const attempt: Attempt = {
          requestedAt,
          delayMs,
          objections: () => this.#objections(policy, { byOperator, inFlight: false, own }),
        };
        const interlock = new Interlock(this.#target, attempt);
        const submission = await (chosen instanceof Prompt
          ? interlock.submit(chosen, (begun) => {
              this.#follow(begun, policy);
              pasted?.(begun.id);
            })
          : interlock.resume(chosen));
        this.#target.report({ kind: 'control_prompt_submitted', submission_id: submission.id, ...record, ...facts });
        return submission.reply(clock.now());
      });
    } catch (error) {
      if (error instanceof Refusal) {
        const facts = attemptFacts(tracker.state(clock.now()));
        this.#target.report({ kind: 'control_prompt_refused', ...record, ...facts, ...refused(error) });
      }
      throw error;
    }
  }

  async #keys<Result>(
    action: 'send_keys' | 'interrupt' | 'discard',
    caller: Caller,
    run: () => Promise<Result>,
  ): Promise<Result> {
    try {
      return await this.#exclusively(this.#target.clock.now(), run);
    } catch (error) {
      if (error instanceof Refusal)
        this.#target.report({ kind: 'control_keys_refused', action, caller: senderOf(caller), ...refused(error) });
      throw error;
    }
  }

  /** Waits its turn, first come first served. */
  async #exclusively<Result>(requestedAt: number, run: () => Promise<Result>): Promise<Result> {
    const admitted = await this.#target.lock.until(requestedAt + KEY_DEADLINE_MS, () => {
      if (this.#busy) return undefined;
      this.#busy = true;
      return true;
    });
    if (!admitted)
      throw new Guard(this.#target).refusal({ ...IN_FLIGHT, code: DEADLINE.code, reason: DEADLINE.reason });
    try {
      return await run();
    } finally {
      this.#busy = false;
      this.#pasting = null;
      this.#target.refresh();
    }
  }

  #follow(submission: Submission, policy: AdmissionPolicy): void {
    for (const earlier of this.#followed.keys()) earlier.overtaken = true;
    this.#followed.set(submission, policy);
    this.#pasting = submission;
  }

  #parkedBy(caller: Caller): Submission {
    const { parked } = this;
    if (!parked) throw new Refusal('conflict', 'No submission is parked.');
    if (caller.role === 'pane' && parked.prompt.paneId !== caller.paneId) {
      throw new Refusal('forbidden', 'The parked prompt was sent by somebody else.');
    }
    return parked;
  }

  #objections(
    policy: AdmissionPolicy,
    { own, ...asking }: { byOperator: boolean; inFlight: boolean; own: Submission | null },
  ): Objection[] {
    const { provider, tracker, decisions, bracketedPaste, clock } = this.#target;
    const { reading } = tracker;
    const { composer } = reading;
    const isOwn = own !== null && (composer === null || own.fills(composer));
    // Parked text counts even while it is out of view, or not drawn yet.
    const occupied = Boolean(composer?.text) || (this.parked !== null && this.parked !== own);
    return objections(policy, {
      ...asking,
      state: tracker.state(clock.now()),
      reading,
      isAgent: provider.isAgent,
      // This runs for every frame. Before any key, the guard takes an exact look.
      inForeground: this.#target.foreground('glance') !== null,
      bracketedPaste,
      decisionId: decisions.pending[0]?.id ?? null,
      text: isOwn ? 'own' : occupied ? 'draft' : 'none',
    });
  }
}

export function refused({ code, message, details }: Refusal): {
  error_code: Refusal['code'];
  detail: string;
  details: Refusal['details'];
} {
  return { error_code: code, detail: message, details };
}

export function attemptFacts({
  turn,
  surface,
  stability,
  observation_channels,
  diagnostics,
  last_turn,
}: TrackedState): AttemptFacts {
  return {
    tracked_turn_phase: turn.phase,
    tracked_ready_posture: surface.ready_posture,
    tracked_pending_input: surface.pending_input,
    tracked_stable: stability.stable,
    hook_channel_state: observation_channels[0]?.state ?? 'unavailable',
    hook_turn_phase: diagnostics.hook_turn_phase,
    hook_blocked: diagnostics.hook_turn_phase === 'blocked',
    hook_terminal_result: last_turn.result,
    hook_terminal_source: last_turn.source,
    hook_conflict_reasons: diagnostics.hook_conflict_reasons,
  };
}
