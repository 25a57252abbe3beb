/**
 * One Kimi session, as its hooks and its wire files tell it. The hooks come first and can be held, but they name no
 * agent, and none says that a call got past approval, that a prompt was refused, or that a turn has ended after a stop
 * hook sent it back to work. The files say all of that, though a busy disk can hold them up, so the two are put in order
 * by their times. Where there are no files, every hook passes for the main agent's.
 */

import type { Memory } from '../../store/memory.ts';
import { errorClassOf } from '../conversation.ts';
import type { Ask, HookEvent, HookFact } from '../hook-event.ts';
import { TURN_INTERRUPTED, turnFailed, turnSucceeded } from '../hook-payload.ts';
import { type Call, Calls } from './calls.ts';
import { MAIN, type WireRecord } from './wire.ts';

/** This tool opens its dialog as it runs, with no permission hook. */
export const QUESTION_TOOL = 'AskUserQuestion';
/** Stands for whichever of the agents at work made a call. */
const UNIDENTIFIED = 'unidentified';

type RecordOf<Type> = Extract<WireRecord, { type: Type }>;

interface State {
  /** The agents whose turns are open. A `/btw` side question has an agent of its own. */
  readonly atWork: Set<string>;
  /** The wire files have recorded a turn, so they can be relied on. */
  hasWireFiles: boolean;
  /** When the last prompt hook came that we took for the main agent's. */
  promptedAt: number;
  /** That prompt's turn has yet to begin. */
  awaitsTurn: boolean;
  /** A prompt that came while the main agent's turn was open: a side question, unless the wire files were lagging. */
  earlyPrompt: { readonly text: string; readonly time: number } | null;
  /** A `/btw` agent whose question we mistook for the main agent's prompt. Its end must close the turn that we opened. */
  mistakenForMain: string | null;
  /** When the main agent's latest turn began. */
  startedAt: number;
  /** When a stop hook reported the end of the main agent's turn. A later call of that agent's takes this back. */
  stopHookAt: number;
  /** When a hook or a record last said that some agent's turn begins. */
  announcedAt: number;
  /** When a sub-agent was last cancelled. */
  cancelledAt: number;
  /** The latest words of a user's hook, which are the reason if the prompt is then refused. */
  hookWords: string;
}

export class Session {
  readonly id: string | null;
  readonly #calls = new Calls();
  #state: State = {
    atWork: new Set(),
    hasWireFiles: false,
    promptedAt: -Infinity,
    awaitsTurn: false,
    earlyPrompt: null,
    mistakenForMain: null,
    startedAt: -Infinity,
    stopHookAt: -Infinity,
    announcedAt: -Infinity,
    cancelledAt: -Infinity,
    hookWords: '',
  };

  constructor(id: string | null) {
    this.id = id;
  }

  keepIn(memory: Memory): void {
    this.#calls.keepIn(memory);
    this.#state = memory.keep('session', () => this.#state);
  }

  /** A turn is open or due, so the wire files will have more to tell. */
  get isBusy(): boolean {
    return this.#state.atWork.size > 0 || this.#state.awaitsTurn;
  }

  event(fact: HookFact, agent: string = MAIN): HookEvent {
    return { session: this.id, turn: null, subagent: agent === MAIN ? null : agent, ...fact };
  }

  prompted(text: string, time: number): HookEvent[] {
    this.turnAnnounced(time);
    if (this.#state.atWork.has(MAIN)) {
      this.#state.earlyPrompt = { text, time };
      return [];
    }
    this.#state.promptedAt = time;
    this.#state.awaitsTurn = true;
    return [this.event({ kind: 'prompt_submitted', text })];
  }

  turnAnnounced(time: number): void {
    this.#state.announcedAt = Math.max(this.#state.announcedAt, time);
  }

  callStarting(theirId: string, asks: Ask | null, summary?: string): HookEvent[] {
    // With no turn begun since a sub-agent was cancelled, this is that sub-agent's hook arriving late.
    if (!this.isBusy && this.#state.cancelledAt > this.#state.announcedAt) return [];
    const candidates = new Set(this.#state.atWork);
    if (this.#state.awaitsTurn || candidates.size === 0) candidates.add(MAIN);
    const [only = MAIN] = candidates;
    // After an early prompt the call may be the next turn's, which the end of this one must not close.
    const agent = candidates.size === 1 && !this.#state.earlyPrompt ? only : UNIDENTIFIED;
    if (agent === MAIN) this.#state.stopHookAt = -Infinity;
    const { id } = this.#calls.start(theirId, candidates, this.#state.announcedAt);
    return [this.event({ kind: 'call_starting', call: id, asks, summary }, agent)];
  }

  /** Kimi does not wait for the permission hook, so it can arrive after the user has answered. */
  callAsking(theirId: string, agent: string, ask: Ask): HookEvent[] {
    const call = this.#namedCall(theirId, agent);
    return call.settled ? [] : [this.event({ kind: 'call_asking', call: call.id, ask, reply: null }, agent)];
  }

  callAnswered(theirId: string, agent: string): HookEvent[] {
    const call = this.#namedCall(theirId, agent);
    if (call.settled) return [];
    Object.assign(call, { settled: true, mayStillRun: true });
    return [this.event({ kind: 'call_settled', call: call.id, mayStillRun: true }, agent)];
  }

  /** The post-tool hooks count only without wire files. A call with bad arguments ends without having started. */
  callEnded(theirId: string): HookEvent[] {
    return this.#state.hasWireFiles ? [] : this.#settle(this.#calls.find(theirId, MAIN), MAIN);
  }

  /** Kimi waits for the stop hook, so its turn is still open. It is the main agent's if no other agent is at work. */
  stopping(time: number): HookEvent[] {
    if ([...this.#state.atWork].some((agent) => agent !== MAIN)) return [];
    // No prompt hook comes before a turn that a sub-agent's result starts, and a short one can stop before its record.
    const isUnknown = this.#state.hasWireFiles && !this.isBusy;
    this.#state.stopHookAt = time;
    this.#state.awaitsTurn = false;
    return [...(isUnknown ? [this.event({ kind: 'turn_started' })] : []), this.event(turnSucceeded(null, null))];
  }

  /** A hook for a failure or an interrupt can come after the next turn begins, so the wire files overrule it. */
  cutShort(ending: HookFact): HookEvent[] {
    if (this.#state.hasWireFiles) return [];
    this.#state.awaitsTurn = false;
    return [this.event(ending)];
  }

  /** Ends all work, since another session has taken the place of this one. */
  close(): HookEvent[] {
    return [...this.#state.atWork].flatMap((agent) => this.#endWork(agent, Infinity));
  }

  read(agent: string, line: WireRecord): HookEvent[] {
    switch (line.type) {
      case 'turn.prompt':
        return this.#turnStarted(agent, line);
      case 'context.append_loop_event':
        return this.#step(agent, line);
      case 'context.append_message':
        this.#state.hookWords = line.message.content.replace(/^<hook_result.*\n|\n<\/hook_result>$/g, '');
        return [];
      case 'agent.message.appended':
        return this.#settle(this.#calls.find(line.message.message.toolCallId, agent), agent);
      case 'prompt.completed':
        return this.#takePrompt(line.time) ? [this.event(turnFailed('prompt_refused', this.#state.hookWords))] : [];
      case 'turn.ended':
        return this.#turnEnded(agent, line);
      default:
        return [this.event({ kind: 'usage_reported', measures: { context_tokens: line.tokens } }, agent)];
    }
  }

  #turnStarted(agent: string, { origin, time }: RecordOf<'turn.prompt'>): HookEvent[] {
    this.#state.hasWireFiles = true;
    this.#state.atWork.add(agent);
    this.turnAnnounced(time);
    if (agent !== MAIN && origin.kind !== 'user') return [this.event({ kind: 'subagent_started' }, agent)];
    const wasReported = this.#takePrompt(time);
    this.#state.mistakenForMain = agent !== MAIN && wasReported ? agent : null;
    if (agent !== MAIN) return [];
    this.#state.startedAt = time;
    const isSuperseded = time <= Math.max(this.#state.stopHookAt, this.#state.promptedAt);
    return wasReported || isSuperseded ? [] : [this.event({ kind: 'turn_started' })];
  }

  /** The wire files show a prompt starting a turn or being refused. Gives whether the last prompt hook reported it. */
  #takePrompt(time: number): boolean {
    if (this.#state.earlyPrompt && this.#state.earlyPrompt.time <= time) this.#state.earlyPrompt = null;
    if (!this.#state.awaitsTurn || time < this.#state.promptedAt) return false;
    this.#state.awaitsTurn = false;
    return true;
  }

  #step(agent: string, { event }: RecordOf<'context.append_loop_event'>): HookEvent[] {
    if (event.type === 'tool.result') return this.#settle(this.#calls.find(event.toolCallId, agent), agent);
    if (event.type !== 'tool.call' || event.name === QUESTION_TOOL) return [];
    const call = this.#calls.find(event.toolCallId, agent);
    return call && !call.settled ? [this.event({ kind: 'call_running', call: call.id }, agent)] : [];
  }

  #turnEnded(agent: string, line: RecordOf<'turn.ended'>): HookEvent[] {
    const events = this.#endWork(agent, line.time);
    if (agent !== MAIN && line.reason === 'cancelled') this.#state.cancelledAt = line.time;
    if (agent !== MAIN && agent !== this.#state.mistakenForMain) return events;
    this.#state.mistakenForMain = null;
    const isStopReported =
      agent === MAIN && line.reason === 'completed' && this.#state.stopHookAt >= this.#state.startedAt;
    if (!isStopReported && line.time >= this.#state.promptedAt) events.push(this.event(endingOf(line)));
    const early = this.#state.earlyPrompt;
    this.#state.earlyPrompt = null;
    if (!early || early.time < line.time) return events;
    // The prompt opens a turn only now, so no stop hook that has been heard can end it.
    this.#state.stopHookAt = -Infinity;
    return [...events, ...this.prompted(early.text, early.time)];
  }

  #endWork(agent: string, time: number): HookEvent[] {
    this.#state.atWork.delete(agent);
    const settled = this.#calls.abandonedBy(agent, time).flatMap((call) => this.#settle(call, agent));
    return agent === MAIN ? settled : [...settled, this.event({ kind: 'subagent_ended' }, agent)];
  }

  /** A permission with no pre-tool hook before it is still reported: it shows that the fence does not work. */
  #namedCall(theirId: string, agent: string): Call {
    return this.#calls.find(theirId, agent) ?? this.#calls.start(theirId, [agent], this.#state.announcedAt);
  }

  #settle(call: Call | undefined, agent: string): HookEvent[] {
    if (!call || (call.settled && !call.mayStillRun)) return [];
    Object.assign(call, { settled: true, mayStillRun: false });
    return [this.event({ kind: 'call_settled', call: call.id }, agent)];
  }
}

export function failureOf(name: string | null, message: string | null): HookFact {
  return turnFailed(errorClassOf(`${name} ${message}`), message);
}

function endingOf({ reason, error }: RecordOf<'turn.ended'>): HookFact {
  if (reason === 'completed') return turnSucceeded(null, null);
  return reason === 'cancelled' ? TURN_INTERRUPTED : failureOf(error?.name ?? null, error?.message ?? null);
}
