/**
 * What one agent waits for the user to settle. A request can be sighted twice, by its hook and by its dialog, in either
 * order, and is one decision all the same.
 */
import { isDeepStrictEqual } from 'node:util';
import type { Decision, DecisionOption } from '../../shared/decisions.ts';
import type { AgentEvent } from '../../shared/events.ts';
import { newId } from '../../shared/ids.ts';
import { Recent } from '../../shared/recent.ts';
import type { Ask, HookEvent } from '../providers/hook-event.ts';
import type { Provider } from '../providers/provider.ts';
import { type Dialog, type Reading, squash } from '../providers/reading.ts';

/** A dialog stays on screen for a moment after its answer. One that stays longer is asking again. */
const LINGER_MS = 1500;
/** A request that no dialog has followed in this time, under a turn that was cut short, went down with that turn. */
const ORPHAN_MS = 2000;
/** Outlasts the repaint between a request's hook and its dialog. */
const UNREAD_MS = 1500;
/** Codex may draw a command's row one frame before it signals that the command waits for the user. */
const ALLOWED_MS = 500;
const MAX_PENDING = 100;

export interface Pending {
  readonly id: string;
  /** The hook's account of the request. */
  request: { readonly call: string; readonly subagent: string | null; readonly ask: Ask } | null;
  /** The screen's account, as last seen. */
  dialog: Dialog | null;
  /** The hook that waits for the answer. */
  waiter: Waiter | null;
  /** The answer that was last given through us. It counts once the dialog has gone. */
  answer?: Answer;
  /** When the agent was seen to have got that answer. A frozen one has not, however long ago it was given. */
  answerReadAt?: number;
  /** When it counts as allowed, if the screen shows its command running until then. */
  allowedAt?: number;
}

interface Answer {
  readonly by: string;
  readonly optionId: string;
  readonly at: number;
}

/** Lets a waiting hook return, with the chosen option or with no answer. */
export type Waiter = (optionId: string | null) => void;

export class Decisions {
  readonly #shows: Provider['shows'];
  readonly #report: (event: AgentEvent) => void;
  /** Hooks that are not awaited can overtake each other, so a request may come after its own result. */
  readonly #settledCalls = new Recent<string, true>(256);
  #pending: Pending[] = [];
  #onScreen: Pending | null = null;
  /** When the dialog that is up now appeared. */
  shownAt = -Infinity;
  /** A request that has waited too long behind a screen that no rule reads as a dialog. Only the terminal will do. */
  unread: Pending | null = null;
  #unreadAt = Infinity;
  #orphanedAt = Infinity;
  #lingering: { readonly decision: Pending; readonly until: number } | null = null;

  constructor(shows: Provider['shows'], report: (event: AgentEvent) => void) {
    this.#shows = shows;
    this.#report = report;
  }

  /** Oldest first. */
  get pending(): readonly Pending[] {
    return this.#pending;
  }

  /** The decision whose dialog is up now. */
  get onScreen(): Pending | null {
    return this.#onScreen;
  }

  /** When the same reading should be observed again. */
  get nextDeadline(): number {
    const allowed = this.#pending.map(({ allowedAt }) => allowedAt ?? Infinity);
    return Math.min(
      ...allowed,
      this.#lingering?.until ?? Infinity,
      this.#orphanedAt,
      this.unread ? Infinity : this.#unreadAt,
    );
  }

  /** A hook announced a request. Its waiter is always called, at once if there is nothing to wait for. */
  ask(request: NonNullable<Pending['request']>, waiter: Waiter | null): void {
    const known =
      this.#pending.find((decision) => decision.request?.call === request.call) ??
      this.#pending.find(
        ({ request: claimed, dialog }) =>
          !claimed && dialog && this.#shows(dialog, request.ask) && this.#asking(dialog).length === 0,
      );
    if (known?.request && !isDeepStrictEqual(known.request.ask, request.ask)) {
      // The user may be reading the first. If the agent does ask the second, its dialog gets a card of its own.
      waiter?.(null);
    } else if (known) {
      known.request = request;
      if (known.waiter) waiter?.(null);
      else known.waiter = waiter;
    } else if (this.#settledCalls.has(request.call) || this.#pending.length >= MAX_PENDING) {
      waiter?.(null);
    } else {
      this.#open({ id: newId('dec'), request, dialog: null, waiter });
    }
  }

  /** The agent gave up on a waiting hook. A dialog that is still up stays a decision, to be answered by keys. */
  abandon(waiter: Waiter, now: number): boolean {
    const decision = this.#pending.find((candidate) => candidate.waiter === waiter);
    if (!decision) return false;
    decision.waiter = null;
    if (!decision.dialog) this.#close(decision, 'terminal', now);
    return true;
  }

  hear(event: HookEvent, now: number): void {
    switch (event.kind) {
      case 'call_starting':
        this.#settledCalls.delete(event.call);
        break;
      case 'call_running':
        // A hook of the user's has allowed it, and the agent may never tell ours so.
        this.#closeWhere(({ request, waiter }) => request?.call === event.call && waiter !== null, now);
        break;
      case 'call_settled':
        this.#settledCalls.set(event.call, true);
        this.#closeWhere(({ request }) => request?.call === event.call, now);
        break;
      case 'turn_ended':
      case 'subagent_ended':
        // An agent that has finished will never draw its own dialog. Anybody else's request outlives it.
        this.#closeWhere((decision) => isUnseen(decision) && decision.request?.subagent === event.subagent, now);
        break;
      case 'session_started':
      case 'session_ended':
        this.#closeWhere(isUnseen, now);
        break;
    }
  }

  observe(reading: Reading, now: number): void {
    this.#closeOrphans(reading, now);
    this.#noticeUnread(reading, now);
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
    this.#onScreen = dialog && (owner ?? this.#open({ id: newId('dec'), request: null, dialog, waiter: null }));
    if (this.#onScreen && this.#onScreen !== before) this.shownAt = now;
  }

  /**
   * A reviewing model, or a hook of the user's, can allow a command with no dialog. Its running shows that, but says
   * nothing of any other request of the same call, such as one to reach a host.
   */
  closeAllowedUnseen({ running = [] }: Reading, isRunning: (call: string) => boolean, now: number): void {
    for (const decision of this.#pending) {
      const { request, allowedAt = now + ALLOWED_MS } = decision;
      const runs = running.length > 0 && request?.ask.format === 'command' && isRunning(request.call);
      decision.allowedAt = runs && isUnseen(decision) ? allowedAt : undefined;
    }
    this.#closeWhere(({ allowedAt = Infinity }) => now >= allowedAt, now);
  }

  /** Notes an answer, and lets a waiting hook return with it. The decision stays for as long as its dialog does. */
  answer(decision: Pending, answer: Answer): void {
    const { waiter, dialog } = decision;
    decision.answer = answer;
    waiter?.(answer.optionId);
    if (!dialog) this.#close(decision, answer.by, answer.at);
    decision.waiter = null;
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
  #close(decision: Pending, closedBy: string, now: number): void {
    if (decision === this.#onScreen || decision.waiter) this.#lingering = { decision, until: now + LINGER_MS };
    this.#remove(decision, closedBy);
  }

  #closeWhere(isOver: (decision: Pending) => boolean, now: number): void {
    for (const decision of this.#pending.filter(isOver)) {
      this.#close(decision, decision.dialog ? 'terminal' : 'agent', now);
    }
  }

  #closeOrphans({ activity, ending, background }: Reading, now: number): void {
    const orphaned = activity === 'idle' && ending !== null && !background && this.#pending.some(isUnseen);
    this.#orphanedAt = orphaned ? Math.min(this.#orphanedAt, now + ORPHAN_MS) : Infinity;
    if (now >= this.#orphanedAt) this.#closeWhere(isUnseen, now);
  }

  #noticeUnread({ activity, dialog }: Reading, now: number): void {
    const hidden = !dialog && (activity === 'unknown' || activity === 'blocked') && this.#pending.every(isUnseen);
    const request = hidden ? this.#pending[0] : undefined;
    this.#unreadAt = request ? Math.min(this.#unreadAt, now + UNREAD_MS) : Infinity;
    this.unread = request && now >= this.#unreadAt ? request : null;
  }

  /** A dialog that could be either of two different requests is neither's, and gets a card with just what it shows. */
  #ownerOf(dialog: Dialog): Pending | undefined {
    const same = this.#pending.find((decision) => decision.dialog && sameDialog(decision.dialog, dialog));
    const asking = this.#asking(dialog);
    if (same || new Set(asking.map(({ request }) => request?.ask.detail)).size > 1) return same;
    return asking.find((decision) => decision.dialog) ?? asking[0];
  }

  #asking(dialog: Dialog): Pending[] {
    return this.#pending.filter(({ request }) => request && this.#shows(dialog, request.ask));
  }

  #isFor(dialog: Dialog, decision: Pending): boolean {
    if (decision.dialog && sameDialog(decision.dialog, dialog)) return true;
    return decision.request !== null && this.#shows(dialog, decision.request.ask);
  }

  #open(decision: Pending): Pending {
    this.#pending = [...this.#pending, decision];
    const { kind = 'other', title = '' } = decision.request?.ask ?? decision.dialog ?? {};
    const source = decision.request ? 'hook' : 'screen';
    this.#report({ kind: 'decision_opened', decision_id: decision.id, decision_kind: kind, title, source });
    return decision;
  }

  #remove(decision: Pending, closedBy: string): void {
    const { by = closedBy, optionId = null } = decision.answer ?? {};
    this.#pending = this.#pending.filter((other) => other !== decision);
    if (this.#onScreen === decision) this.#onScreen = null;
    if (decision.request) this.#settledCalls.set(decision.request.call, true);
    decision.waiter?.(null);
    this.#report({ kind: 'decision_closed', decision_id: decision.id, answered_by: by, option_id: optionId });
  }
}

function isUnseen({ dialog, waiter }: Pending): boolean {
  return !dialog && !waiter;
}

function sameDialog(a: Dialog, b: Dialog): boolean {
  return a.kind === b.kind && squash(a.title + a.detail) === squash(b.title + b.detail);
}

/** What the user may choose outside the terminal. The hook's account comes first, since the screen's may be cut off. */
export function optionsOf({ request, dialog }: Pending): DecisionOption[] {
  return (request?.ask.options ?? dialog?.choices ?? []).map(({ id, label }) => ({ id, label }));
}

export function describe(decision: Pending, agent: { id: string; name: string }, unread: boolean): Decision {
  const { kind = 'other', title = '', detail = '' } = decision.request?.ask ?? decision.dialog ?? {};
  return {
    id: decision.id,
    agent: agent.name,
    agent_id: agent.id,
    kind,
    title,
    detail,
    format: decision.request?.ask.format ?? 'text',
    options: unread ? [] : optionsOf(decision),
    needs_user: unread || decision.dialog !== null || decision.waiter !== null,
  };
}
