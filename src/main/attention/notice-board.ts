/** The rules of attention, with no I/O: which notices stand now, and which news and turns the user has not seen. */
import type { AgentView, UnseenTurn } from '../../shared/agents.ts';
import { needsUser } from '../../shared/attention.ts';
import type { InterlockEvent } from '../../shared/events.ts';
import type { Memory } from '../store/memory.ts';
import {
  decisionNotice,
  holdNotice,
  holdupNotice,
  limitNotice,
  type Notice,
  programNotice,
  refusalNotice,
  type TurnEnd,
  taskNotice,
  turnNotice,
} from './notice.ts';

/** A program that notifies in a loop must not bury the desktop. */
const PROGRAM_NOTICES_PER_PANE = 3;
/** A program may notify as it starts, just before its new pane is drawn. That is not the user turning to it. */
const PROGRAM_NOTICE_KEPT_MS = 3000;

/** An agent as it is at the moment of a change or an event. */
export interface Subject {
  view: AgentView;
  lastMessage: string | null;
}

export class NoticeBoard {
  /** By cause. A notice is the same object for as long as it stands. */
  readonly notices = new Map<string, Notice>();
  readonly unread = new Set<string>();
  /** By agent. A pane that is merely on screen stops being unread, but its turn stays here until the user turns to it. */
  readonly unseenTurns = new Map<string, UnseenTurn>();
  /** The ends of turns that left sub-agents running, by agent. */
  readonly #unfinished = new Map<string, TurnEnd>();
  readonly #waiting = new Set<string>();
  /** The pending decisions whose cards the user has had in view, by agent. They are not told again. */
  readonly #seen = new Map<string, Set<string>>();
  #watched: ReadonlySet<string> = new Set();
  /** The pane that the user is working in. A turn that ends there is seen as it ends. */
  attended: string | undefined;

  keepIn(memory: Memory): void {
    memory.keepMap('notices', this.notices);
    memory.keepMap('unfinished', this.#unfinished);
    memory.keepMap('unseen turns', this.unseenTurns);
    for (const agent of memory.keep('unread', () => ({ agents: this.unread })).agents) this.unread.add(agent);
    // That time was the last core's.
    for (const notice of this.notices.values()) notice.keptUntil = undefined;
  }

  /** How many panes wait for the user or have unread news. */
  get count(): number {
    return new Set([...this.#waiting, ...this.unread]).size;
  }

  /** The user now looks at these panes. Seeing one settles its news and its cards' notices, but not a refusal's. */
  watch(agents: ReadonlySet<string>, now: number): void {
    for (const agent of agents) {
      if (this.#watched.has(agent)) continue;
      this.unread.delete(agent);
      for (const { topic, decision, cause } of this.#of(agent)) {
        if (topic !== 'decision' || decision === undefined) continue;
        this.notices.delete(cause);
        this.#seen.set(agent, new Set(this.#seen.get(agent)).add(decision));
      }
      this.#withdraw(
        agent,
        ({ topic, keptUntil = now }) => topic !== 'decision' && topic !== 'busy' && keptUntil <= now,
      );
    }
    this.#watched = agents;
  }

  /** With `turnId`, a turn that has ended since that one stays unseen. */
  markSeen(agent: string, turnId?: string): void {
    if (turnId !== undefined && turnId !== this.unseenTurns.get(agent)?.id) return;
    this.unseenTurns.delete(agent);
    this.unread.delete(agent);
    this.#withdraw(agent, ({ topic }) => topic === 'finished' || topic === 'failed');
  }

  see(subject: Subject): void {
    const { id, decisions, state } = subject.view;
    if (needsUser(subject.view)) this.#waiting.add(id);
    else this.#waiting.delete(id);
    this.#withdraw(id, ({ decision }) => decision !== undefined && !decisions.some((each) => each.id === decision));
    const seen = new Set<string>();
    for (const decision of decisions) {
      if (this.#seen.get(id)?.has(decision.id) || (decision.needs_user && this.#watched.has(id))) seen.add(decision.id);
      else if (decision.needs_user && !this.notices.has(decision.id))
        this.#post(decisionNotice(subject.view, decision));
    }
    this.#seen.set(id, seen);
    this.#seeHoldup(subject.view);
    this.#seeLimit(subject.view);
    // The last sub-agent's result may start no further turn.
    const unfinished = this.#unfinished.get(id);
    if (unfinished && state.subagents === 0 && state.submit_ready) this.#finish(subject, unfinished);
  }

  hear(event: InterlockEvent, subject: Subject, now: number): void {
    const { id } = subject.view;
    switch (event.kind) {
      case 'agent_started':
        this.unseenTurns.delete(id);
        break;
      case 'turn_started':
        this.unseenTurns.delete(id);
        this.#unfinished.delete(id);
        this.#withdraw(id, ({ topic }) => topic === 'finished' || topic === 'failed');
        break;
      case 'turn_ended':
        if (event.result === 'success' && event.subagents > 0) this.#unfinished.set(id, event);
        else this.#finish(subject, event);
        break;
      case 'limit_awaited':
        this.#postLimit(subject.view);
        break;
      case 'task_changed':
        this.notices.delete(`${id} task`);
        this.#postTask(taskNotice(subject.view, event));
        break;
      case 'program_notified':
        if (!repeatsHooks(subject.view)) this.#postProgram(programNotice(subject.view, event), now);
        break;
      case 'submission_changed':
        // The parked text is dealt with, or a later prompt got through.
        if (event.state !== 'parked' && event.state !== 'unconfirmed' && !event.lost) {
          this.#withdraw(id, ({ topic }) => topic === 'busy');
        }
        break;
      case 'hold_timed_out':
        if (this.#watched.has(id)) break;
        this.unread.add(id);
        this.#post(holdNotice(subject.view));
        break;
      case 'agent_exited':
      case 'agent_left':
        // An exited pane still has its agent's reply. A shell that its agent has left has none.
        if (event.kind === 'agent_left') this.unseenTurns.delete(id);
        this.#unfinished.delete(id);
        this.#withdraw(id, ({ topic }) => topic === 'busy');
        break;
      default: {
        const refusal = refusalNotice({ ...event, agent: subject.view.title });
        if (refusal) this.#post(refusal);
      }
    }
  }

  forget(agent: string): void {
    this.#withdraw(agent, () => true);
    this.#unfinished.delete(agent);
    this.#waiting.delete(agent);
    this.#seen.delete(agent);
    this.unseenTurns.delete(agent);
    this.unread.delete(agent);
  }

  /** A user who is looking at the pane may well have opened that menu. */
  #seeHoldup(view: AgentView): void {
    const notice = holdupNotice(view, view.queue.needs_user ?? '');
    if (!view.queue.needs_user) this.notices.delete(notice.cause);
    else if (!this.notices.has(notice.cause) && !this.#watched.has(view.id)) this.#post(notice);
  }

  #finish({ view, lastMessage }: Subject, end: TurnEnd): void {
    this.#unfinished.delete(view.id);
    if (end.result === 'interrupted' || end.result === 'none') return;
    if (view.id !== this.attended) this.unseenTurns.set(view.id, { id: end.turn_id, result: end.result });
    if (this.#watched.has(view.id)) return;
    if (end.error_class === 'rate_limit' && view.usage.limit) return void this.#postLimit(view);
    this.unread.add(view.id);
    if (!this.notices.has(`${view.id} task`)) this.#post(turnNotice(view, end, lastMessage));
  }

  /** An agent may tell when its limit resets only after the turn has ended. */
  #seeLimit(view: AgentView): void {
    const notice = limitNotice(view);
    const standing = notice && this.notices.get(notice.cause);
    if (notice && standing?.resetsAt === null && notice.resetsAt !== null) this.#post(notice);
  }

  #postLimit(view: AgentView): void {
    const notice = limitNotice(view);
    if (!notice || this.#watched.has(view.id)) return;
    this.unread.add(view.id);
    this.#post(notice);
  }

  /** It stands in for the notice of the turn that it comes with. */
  #postTask(notice: Notice | null): void {
    if (!notice || this.#watched.has(notice.agent)) return;
    this.unread.add(notice.agent);
    this.notices.delete(`${notice.agent} turn`);
    this.#post(notice);
  }

  #postProgram(notice: Notice, now: number): void {
    if (!this.#watched.has(notice.agent)) this.unread.add(notice.agent);
    this.#post({ ...notice, keptUntil: now + PROGRAM_NOTICE_KEPT_MS });
    const standing = this.#of(notice.agent).filter(({ topic }) => topic === 'program');
    for (const { cause } of standing.slice(0, -PROGRAM_NOTICES_PER_PANE)) this.notices.delete(cause);
  }

  #post(notice: Notice): void {
    this.notices.delete(notice.cause);
    this.notices.set(notice.cause, notice);
  }

  #withdraw(agent: string, isStale: (notice: Notice) => boolean): void {
    for (const { cause } of this.#of(agent).filter(isStale)) this.notices.delete(cause);
  }

  #of(agent: string): Notice[] {
    return [...this.notices.values()].filter((notice) => notice.agent === agent);
  }
}

/** Agents announce their own requests and finished turns by escape sequence too, which would make two of each. */
function repeatsHooks({ decisions, state }: AgentView): boolean {
  const resting = state.turn.phase !== 'active' && state.last_turn.result !== 'none';
  return state.observation_channels[0]?.state === 'active' && (decisions.length > 0 || resting);
}
