/**
 * What one agent waits for the user to settle. A request can be sighted twice, by its hook and by its dialog, in either
 * order, and is one decision all the same.
 */
import { isDeepStrictEqual } from 'node:util';
import type { AgentEvent } from '../../shared/events.ts';
import { newId } from '../../shared/ids.ts';
import { Recent } from '../../shared/recent.ts';
import type { Answer } from '../providers/answer.ts';
import type { Ask, HookEvent } from '../providers/hook-event.ts';
import type { Provider } from '../providers/provider.ts';
import { type Dialog, type Reading, squash } from '../providers/reading.ts';
import type { Memory } from '../store/memory.ts';
import type { Shown } from './files.ts';

/** A dialog stays on screen for a moment after its answer. One that stays longer is asking again. */
const LINGER_MS = 1500;
/** Once a turn was cut short, a request that no dialog follows in this time was dropped with that turn. */
const ORPHAN_MS = 2000;
/** How long a request waits behind an unknown screen: longer than the repaint between its hook and its dialog. */
const UNRECOGNISED_MS = 1500;
/** Codex may draw a command's row one frame before it signals that the command waits for the user. */
const ALLOWED_MS = 500;
const MAX_PENDING = 100;

export interface PendingDecision {
  readonly id: string;
  /** The hook's account of the request. */
  request: { readonly call: string; readonly subagent: string | null; readonly ask: Ask } | null;
  /** How a request about files is shown, as those files were when it came. */
  shown?: Shown | null;
  /** The screen's account, as last seen. */
  dialog: Dialog | null;
  /** The hook that waits for the answer. */
  waitingHook: WaitingHook | null;
  /** The agent has given up on its hook, and so on the options that only a hook can carry. */
  isAbandoned?: boolean;
  /** The answer that was last given through us. It counts once the dialog has gone. */
  answer?: GivenAnswer;
  /** When the agent was seen to have got that answer. A frozen one has not, however long ago it was given. */
  answerReadAt?: number;
  /** When the request counts as allowed, if the screen shows its command running until then. */
  allowedAt?: number;
}

interface GivenAnswer {
  readonly by: string;
  /** Null for a form. */
  readonly optionId: string | null;
  readonly at: number;
}

/** Lets a waiting hook return, with this answer or with none. False if it cannot carry the answer, and waits on. */
export type WaitingHook = (answer: Answer | null) => boolean;

export class Decisions {
  readonly #shows: Provider['shows'];
  readonly #show: (ask: Ask) => Shown | null;
  readonly #report: (event: AgentEvent) => void;
  /** Hooks that are not awaited can overtake each other, so a request may come after its own result. */
  readonly #settledCalls = new Recent<string, true>(256);
  #pending: PendingDecision[] = [];
  #onScreen: PendingDecision | null = null;
  /** When the dialog that is up now appeared. */
  shownAt = -Infinity;
  /** A request that has waited too long behind a screen that no rule reads as a dialog. It must be answered there. */
  unrecognised: PendingDecision | null = null;
  /** An answer to this decision is going in, page by page. A dialog that is no other request's is one of its pages. */
  beingAnswered: PendingDecision | null = null;
  /** What the last turn's hook said of a dialog that may follow it. */
  #mayAsk: Ask | null = null;
  #unrecognisedAt = Infinity;
  #orphanedAt = Infinity;
  #lingering: { readonly decision: PendingDecision; readonly until: number } | null = null;

  constructor(shows: Provider['shows'], show: (ask: Ask) => Shown | null, report: (event: AgentEvent) => void) {
    this.#show = show;
    this.#shows = shows;
    this.#report = report;
  }

  /** A decision keeps its id. A hook that waited for its answer is posted again, and until then keys answer it. */
  keepIn(memory: Memory, now: number): void {
    memory.keepMap('settled calls', this.#settledCalls);
    const { pending } = memory.keep('decisions', () => ({
      pending: this.#pending.map(({ id, request, shown, dialog, answer }) => ({
        id,
        request,
        shown,
        dialog,
        wasAnswered: !!answer,
      })),
    }));
    this.#pending = pending.map(({ wasAnswered, ...decision }) => ({
      ...decision,
      waitingHook: null,
      // A second answer waits until the first has had time to take effect.
      ...(wasAnswered && { answerReadAt: now }),
    }));
  }

  /** Oldest first. */
  get pending(): readonly PendingDecision[] {
    return this.#pending;
  }

  /** The decision whose dialog is up now. */
  get onScreen(): PendingDecision | null {
    return this.#onScreen;
  }

  /** When to call `observe` again, even if the reading has not changed. */
  get nextDeadline(): number {
    const allowed = this.#pending.map(({ allowedAt }) => allowedAt ?? Infinity);
    return Math.min(
      ...allowed,
      this.#lingering?.until ?? Infinity,
      this.#orphanedAt,
      this.unrecognised ? Infinity : this.#unrecognisedAt,
    );
  }

  /** A hook announced a request. `waitingHook` is always called, at once if there is nothing to wait for. */
  ask(request: NonNullable<PendingDecision['request']>, waitingHook: WaitingHook | null): void {
    const known =
      this.#pending.find((decision) => decision.request?.call === request.call) ??
      this.#pending.find(
        ({ request: claimed, dialog }) =>
          !claimed && dialog && this.#shows(dialog, request.ask) && this.#requestsShownBy(dialog).length === 0,
      );
    if (known?.request && !isDeepStrictEqual(known.request.ask, request.ask)) {
      // The call asks something else now, but the user may be reading its first request. If the agent does ask the
      // second, that dialog gets a card of its own.
      waitingHook?.(null);
    } else if (known) {
      known.shown ??= this.#show(request.ask);
      known.request = request;
      if (known.waitingHook) waitingHook?.(null);
      else known.waitingHook = waitingHook;
    } else if (this.#settledCalls.has(request.call) || this.#pending.length >= MAX_PENDING) {
      waitingHook?.(null);
    } else {
      this.#open({ id: newId('dec'), request, shown: this.#show(request.ask), dialog: null, waitingHook });
    }
  }

  /** The agent gave up on a waiting hook. A dialog that is still up stays a decision, to be answered by keys. */
  abandon(waitingHook: WaitingHook, now: number): boolean {
    const decision = this.#pending.find((candidate) => candidate.waitingHook === waitingHook);
    if (!decision) return false;
    decision.waitingHook = null;
    decision.isAbandoned = true;
    if (!decision.dialog) this.#close(decision, 'terminal', now);
    return true;
  }

  hear(event: HookEvent, now: number): void {
    if (event.kind === 'prompt_submitted') this.#mayAsk = null;
    if (event.kind === 'turn_ended' && !event.subagent) this.#mayAsk = event.mayAsk ?? null;
    switch (event.kind) {
      case 'call_starting':
        this.#settledCalls.delete(event.call);
        break;
      case 'call_running':
        // A hook of the user's has allowed the call, and the agent may never tell our waiting hook so.
        this.#closeWhere(({ request, waitingHook }) => request?.call === event.call && waitingHook !== null, now);
        break;
      case 'call_settled':
        this.#settledCalls.set(event.call, true);
        this.#closeWhere(({ request }) => request?.call === event.call, now);
        break;
      case 'turn_ended':
      case 'subagent_ended':
        // An agent that has finished will never draw a dialog for its own requests. Other agents' requests stay.
        this.#closeWhere(
          (decision) => hasNoDialogOrHook(decision) && decision.request?.subagent === event.subagent,
          now,
        );
        break;
      case 'session_started':
      case 'session_ended':
        this.#closeWhere(hasNoDialogOrHook, now);
        break;
    }
  }

  observe(reading: Reading, now: number): void {
    this.#closeOrphans(reading, now);
    this.#noticeUnrecognised(reading, now);
    const { dialog, composer, activity } = reading;
    const composing = composer !== null && (activity === 'idle' || activity === 'working');
    if (this.#lingering && now >= this.#lingering.until) this.#lingering = null;
    const before = this.#onScreen;
    this.#onScreen = null;
    if (dialog && this.#lingering && this.#isFor(dialog, this.#lingering.decision)) return;
    // Any other screen, such as a full-screen preview, may be hiding a dialog that still waits.
    if (!dialog && !composing) return;

    if (dialog || this.#lingering?.decision.dialog) this.#lingering = null;
    const owner = dialog && this.#ownerOf(dialog);
    for (const gone of this.#pending.filter((decision) => decision.dialog && decision !== owner)) {
      this.#remove(gone, 'terminal');
    }
    if (owner) owner.dialog = dialog;
    this.#onScreen = dialog && (owner ?? this.#openFor(dialog));
    if (this.#onScreen && this.#onScreen !== before) this.shownAt = now;
  }

  /**
   * A reviewing model, or a hook of the user's, can allow a command with no dialog. Its running shows that, but says
   * nothing of any other request of the same call, such as one to reach a host.
   */
  closeAllowedWithoutDialog({ running = [] }: Reading, isRunning: (call: string) => boolean, now: number): void {
    for (const decision of this.#pending) {
      const { request, allowedAt = now + ALLOWED_MS } = decision;
      const runs = running.length > 0 && request?.ask.format === 'command' && isRunning(request.call);
      decision.allowedAt = runs && hasNoDialogOrHook(decision) ? allowedAt : undefined;
    }
    this.#closeWhere(({ allowedAt = Infinity }) => now >= allowedAt, now);
  }

  /** Notes an answer that has been given. The decision stays for as long as its dialog does. */
  answer(decision: PendingDecision, answer: GivenAnswer, { byHook } = { byHook: false }): void {
    decision.answer = answer;
    if (!decision.dialog) this.#close(decision, answer.by, answer.at);
    if (byHook) decision.waitingHook = null;
  }

  /** Whether a dialog is still up that was answered at or after this time. */
  awaitsEffect(since: number): boolean {
    return this.#pending.some(({ answer }) => answer !== undefined && answer.at >= since);
  }

  /** The agent is gone, and nothing it asked can be answered. */
  closeAll(): void {
    this.#lingering = null;
    for (const decision of this.#pending) this.#remove(decision, 'nobody');
  }

  /** Closes a decision whose dialog may not have been erased yet. */
  #close(decision: PendingDecision, closedBy: string, now: number): void {
    if (decision === this.#onScreen || decision.waitingHook) this.#lingering = { decision, until: now + LINGER_MS };
    this.#remove(decision, closedBy);
  }

  #closeWhere(isOver: (decision: PendingDecision) => boolean, now: number): void {
    for (const decision of this.#pending.filter(isOver)) {
      this.#close(decision, decision.dialog ? 'terminal' : 'agent', now);
    }
  }

  #closeOrphans({ activity, ending, background }: Reading, now: number): void {
    const orphaned = activity === 'idle' && ending !== null && !background && this.#pending.some(hasNoDialogOrHook);
    this.#orphanedAt = orphaned ? Math.min(this.#orphanedAt, now + ORPHAN_MS) : Infinity;
    if (now >= this.#orphanedAt) this.#closeWhere(hasNoDialogOrHook, now);
  }

  #noticeUnrecognised({ activity, dialog }: Reading, now: number): void {
    const hidden =
      !dialog && (activity === 'unknown' || activity === 'blocked') && this.#pending.every(hasNoDialogOrHook);
    const request = hidden ? this.#pending[0] : undefined;
    this.#unrecognisedAt = request ? Math.min(this.#unrecognisedAt, now + UNRECOGNISED_MS) : Infinity;
    this.unrecognised = request && now >= this.#unrecognisedAt ? request : null;
  }

  /**
   * The decision that a dialog belongs to. A dialog that could be either of two different requests belongs to neither,
   * and gets a card with just what it shows.
   */
  #ownerOf(dialog: Dialog): PendingDecision | undefined {
    const asking = this.#requestsShownBy(dialog);
    const answered = this.#pending.find((decision) => decision === this.beingAnswered);
    if (answered && (asking.length === 0 || asking.includes(answered))) return answered;
    const same = this.#pending.find((decision) => decision.dialog && sameDialog(decision.dialog, dialog));
    if (same || new Set(asking.map(({ request }) => request?.ask.detail)).size > 1) return same;
    return asking.find((decision) => decision.dialog) ?? asking[0];
  }

  #requestsShownBy(dialog: Dialog): PendingDecision[] {
    return this.#pending.filter(({ request }) => request && this.#shows(dialog, request.ask));
  }

  #isFor(dialog: Dialog, decision: PendingDecision): boolean {
    if (decision.dialog && sameDialog(decision.dialog, dialog)) return true;
    return decision.request !== null && this.#shows(dialog, decision.request.ask);
  }

  #openFor(dialog: Dialog): PendingDecision {
    const [id, ask] = [newId('dec'), this.#mayAsk];
    const request = ask && this.#shows(dialog, ask) ? { call: id, subagent: null, ask } : null;
    return this.#open({ id, request, dialog, waitingHook: null });
  }

  #open(decision: PendingDecision): PendingDecision {
    this.#pending = [...this.#pending, decision];
    const { kind = 'other', title = '' } = decision.request?.ask ?? decision.dialog ?? {};
    const source = decision.request ? 'hook' : 'screen';
    this.#report({
      kind: 'decision_opened',
      decision_id: decision.id,
      decision_kind: kind,
      title: decision.shown?.title ?? title,
      source,
    });
    return decision;
  }

  #remove(decision: PendingDecision, closedBy: string): void {
    const { by = closedBy, optionId = null } = decision.answer ?? {};
    this.#pending = this.#pending.filter((other) => other !== decision);
    if (this.#onScreen === decision) this.#onScreen = null;
    if (decision.request) this.#settledCalls.set(decision.request.call, true);
    decision.waitingHook?.(null);
    this.#report({ kind: 'decision_closed', decision_id: decision.id, answered_by: by, option_id: optionId });
  }
}

function hasNoDialogOrHook({ dialog, waitingHook }: PendingDecision): boolean {
  return !dialog && !waitingHook;
}

function sameDialog(a: Dialog, b: Dialog): boolean {
  return a.kind === b.kind && squash(a.title + a.detail) === squash(b.title + b.detail);
}
