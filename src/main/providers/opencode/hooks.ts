/**
 * Our plugin's payloads, as hook events. One opencode runs many sessions. The pane's turns are those of the session that
 * was last prompted, and any other that works counts as a sub-agent.
 */
import { Recent } from '../../../shared/recent.ts';
import type { Memory } from '../../store/memory.ts';
import { summaryOf } from '../call-summary.ts';
import { errorClassOf } from '../conversation.ts';
import type { Ask, HookEvent, HookFact } from '../hook-event.ts';
import { TURN_INTERRUPTED, turnFailed, turnSucceeded } from '../hook-payload.ts';
import { isoDate } from '../limits.ts';
import type { RunningAgent } from '../provider.ts';
import { replyTo } from './answers.ts';
import { permissionAskOf, questionAskOf } from './asks.ts';
import { describeError, Payload } from './payload.ts';

const MAX_REMEMBERED = 256;
/** opencode's own pauses between tries are shorter. A longer one is the vendor's word on when a limit resets. */
const LIMIT_WAIT_MS = 60_000;

/** Matches the error of a plugin that refused a prompt, by the stack that a throw in `chat.message` leaves. */
const PLUGIN_REFUSAL =
  /^(?:\w*Error: )?(.*?)\n +at (?=.*\bPlugin\.trigger\b)(?=.*\bSessionPrompt\.createUserMessage\b)/s;

interface Session {
  readonly id: string;
  /** The input of each running call. */
  readonly calls: Recent<string, Payload['args']>;
  /** The open requests, by their own ids: one call may make several, so an answer must not end the call's fence. */
  readonly requests: Recent<string, Ask>;
  isChild: boolean;
  /** The session has not worked since opencode started. */
  isNew: boolean;
  busy: boolean;
  /** A prompt that has not started a turn yet. One that a plugin adds only for the record never starts one. */
  prompt: string | null;
  message: string | null;
  /** How the turn ends, unless it goes on to another step. */
  cutShort: HookFact | null;
  awaitsLimit?: boolean;
}

export function hookReader(running?: RunningAgent): (payload: unknown) => HookEvent[] {
  const sessions = new Sessions(running?.memory);
  return (raw) => sessions.hear(Payload.parse(raw));
}

class Sessions {
  readonly #known = new Recent<string, Session>(MAX_REMEMBERED);
  #main: Session | null = null;

  constructor(memory?: Memory) {
    if (!memory) return;
    memory.keepMap('sessions', this.#known);
    this.#main = memory.keep('main session', () => ({ main: this.#main })).main;
    // A memory gives back plain maps.
    for (const session of this.#known.values()) {
      const [calls, requests] = [session.calls, session.requests].map(
        (map) => new Recent<string, unknown>(MAX_REMEMBERED, map),
      );
      Object.assign(session, { calls, requests });
    }
  }

  hear(payload: Payload): HookEvent[] {
    if (payload.sessionID === null) return [];
    const session = this.#session(payload.sessionID);
    switch (payload.type) {
      case 'session.child':
        session.isChild = true;
        return [];
      case 'prompt':
        session.prompt = payload.text;
        // A session's first turn may take seconds to report that it is busy, so its prompt starts the turn at once.
        return session.busy || (session.isNew && !this.#main?.busy) ? this.#markBusy(session) : [];
      case 'session.status':
        return [
          ...(payload.status?.type === 'idle' ? this.#markIdle(session) : this.#markBusy(session)),
          ...limitFacts(payload, session).map((fact) => this.#eventOf(session, fact)),
        ];
      case 'usage': {
        // opencode has 0 for the window or the price of a model that it does not know.
        const { tokens, window, cost } = payload;
        const measures = { context_tokens: tokens, context_window: window || null, cost_usd: cost || null };
        return [this.#eventOf(session, { kind: 'usage_reported', measures })];
      }
      case 'session.error':
        return this.#fail(session, payload);
      case 'text.finished':
        session.message = payload.text;
        return [];
      default:
        return callFacts(payload, session).map((fact) => this.#eventOf(session, fact));
    }
  }

  #markBusy(session: Session): HookEvent[] {
    const { prompt, busy: wasBusy } = session;
    Object.assign(session, { busy: true, isNew: false, prompt: null, cutShort: null });
    if (!wasBusy) session.message = null;
    if (wasBusy && (prompt === null || session.isChild)) return [];
    const becomesMain = !session.isChild && (prompt !== null || session === this.#main || !this.#main?.busy);
    if (!becomesMain) return [this.#eventOf(session, { kind: 'subagent_started' })];

    const previous = this.#main === session ? null : this.#main;
    const promoted = previous && wasBusy ? [this.#eventOf(session, { kind: 'subagent_ended' })] : [];
    this.#main = session;
    return [
      ...promoted,
      ...(previous?.busy ? [this.#eventOf(previous, { kind: 'subagent_started' })] : []),
      this.#eventOf(session, prompt === null ? { kind: 'turn_started' } : { kind: 'prompt_submitted', text: prompt }),
    ];
  }

  /**
   * A user's plugin that throws on a prompt hides that prompt from our plugin, and no turn starts, so a failed turn is
   * reported here. The error has the plugin's words only under `--mini`.
   */
  #fail(session: Session, payload: Payload): HookEvent[] {
    const [, words] = PLUGIN_REFUSAL.exec(payload.error?.data?.message ?? '') ?? [];
    if (words === undefined) session.cutShort = endingOf(payload);
    if (words === undefined || session.busy) return [];
    const started = this.#markBusy(session);
    session.cutShort = turnFailed('prompt_refused', words);
    return [...started, ...this.#markIdle(session)];
  }

  /** A turn that is cut short reports idle twice, and drops its open requests with no event. */
  #markIdle(session: Session): HookEvent[] {
    if (!session.busy) return [];
    session.busy = false;
    const dropped = [...session.requests.keys()].map((id) => settle(session, id));
    const end = session.cutShort ?? turnSucceeded(session.message, null);
    const facts: HookFact[] = [...dropped, session === this.#main ? end : { kind: 'subagent_ended' }];
    return facts.map((fact) => this.#eventOf(session, fact));
  }

  #eventOf(session: Session, fact: HookFact): HookEvent {
    return { session: session.id, turn: null, subagent: session === this.#main ? null : session.id, ...fact };
  }

  #session(id: string): Session {
    const session = (id === this.#main?.id ? this.#main : this.#known.get(id)) ?? {
      id,
      calls: new Recent(MAX_REMEMBERED),
      requests: new Recent(MAX_REMEMBERED),
      isChild: false,
      isNew: true,
      busy: false,
      prompt: null,
      message: null,
      cutShort: null,
    };
    this.#known.set(id, session);
    return session;
  }
}

function limitFacts({ status }: Payload, session: Session): HookFact[] {
  const next = status?.type === 'retry' && errorClassOf(status.message) === 'rate_limit' ? status.next : null;
  const until = next !== null && next - Date.now() > LIMIT_WAIT_MS ? isoDate(next) : null;
  if (until === null && !session.awaitsLimit) return [];
  session.awaitsLimit = until !== null;
  return [{ kind: 'limit_awaited', until }];
}

function callFacts(payload: Payload, session: Session): HookFact[] {
  const { type, callID, id, tool } = payload;
  switch (type) {
    case 'tool.starting':
      // The end of an interrupted turn can overtake this hook.
      if (!session.busy) return [];
      session.calls.set(callID, payload.args);
      return [
        {
          kind: 'call_starting',
          call: callID,
          asks: null,
          summary: summaryOf({ tool_name: payload.toolName, tool_input: payload.args }),
        },
      ];
    case 'tool.running':
      return session.calls.has(callID) ? [{ kind: 'call_running', call: callID }] : [];
    // opencode may ask about a reply that repeats a call at any time until it has read all of that reply.
    case 'reply.repeating':
      return session.busy ? [{ kind: 'call_starting', call: payload.messageID, asks: null }] : [];
    case 'reply.finished':
      return [{ kind: 'call_settled', call: payload.messageID }];
    case 'tool.finished':
      return session.calls.delete(callID) ? [{ kind: 'call_settled', call: callID }] : [];
    case 'permission.asked':
    case 'question.asked': {
      const args = tool ? session.calls.get(tool.callID) : undefined;
      const ask = type === 'question.asked' ? questionAskOf(payload) : permissionAskOf(payload, args);
      session.requests.set(id, ask);
      return [{ kind: 'call_asking', call: id, ask, reply: null }];
    }
    case 'request.waiting': {
      const ask = session.requests.get(id);
      return ask ? [{ kind: 'call_asking', call: id, ask, reply: (answer) => replyTo(ask, answer) }] : [];
    }
    case 'permission.replied':
    case 'question.replied':
    case 'question.rejected':
      if (type === 'question.rejected' || payload.reply === 'reject') session.cutShort = TURN_INTERRUPTED;
      return [settle(session, payload.requestID)];
    default:
      return [];
  }
}

function settle({ requests }: Session, id: string): HookFact {
  requests.delete(id);
  return { kind: 'call_settled', call: id };
}

function endingOf({ error }: Payload): HookFact {
  if (error?.name === 'MessageAbortedError') return TURN_INTERRUPTED;
  const message = error && describeError(error);
  return turnFailed(errorClassOf(message ?? ''), message);
}
