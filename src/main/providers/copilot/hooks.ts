/**
 * Copilot's hook payloads, and the records of its log, as hook events. A call passes `preToolUse` and, if it may need
 * approval, `permissionRequest`. The fence holds both. Only a `notification` says that a dialog has really opened.
 */
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { MAX_PROMPT_BYTES } from '../../../shared/prompts.ts';
import { Recent } from '../../../shared/recent.ts';
import { orElse } from '../../terminal/or-else.ts';
import { readBytes } from '../agent-files.ts';
import { summaryOf } from '../call-summary.ts';
import { errorClassOf } from '../conversation.ts';
import type { HookEvent, HookFact } from '../hook-event.ts';
import { maybeText, sessionStarted, TURN_INTERRUPTED, turnFailed, turnSucceeded } from '../hook-payload.ts';
import type { RunningAgent } from '../provider.ts';
import { permissionAsk, toolAsk } from './asks.ts';
import { type Call, Calls, signatureOf } from './calls.ts';
import { Log, type LogRecord } from './log.ts';
import { homeOf } from './settings.ts';

export const HOOKS = [
  'sessionStart',
  'sessionEnd',
  'userPromptSubmitted',
  'preToolUse',
  'permissionRequest',
  'notification',
  'postToolUse',
  'agentStop',
  'subagentStart',
  'subagentStop',
] as const;

const Input = z.record(z.string(), z.unknown());
const Payload = z.object({
  sessionId: maybeText,
  agentId: maybeText,
  timestamp: z.number().catch(0),
  source: maybeText,
  prompt: z.string().catch(''),
  toolName: z.string().catch('a tool'),
  // A patch is plain text.
  toolArgs: z.union([Input, z.string()]).catch({}),
  toolInput: Input.catch({}),
  notification_type: maybeText,
  message: z.string().catch(''),
});
type Payload = z.infer<typeof Payload>;
const Hook = z.object({ hook: z.enum(HOOKS), payload: Payload });

/** These tools can take long, and ask nothing themselves. */
const NEVER_ASKS = ['task', 'read_agent', 'read_bash'];
/** What Copilot puts before each prompt in plan mode. */
const PLAN_PREFACE = /^\[\[PLAN\]\] .*?\n\nMy request: /s;
/** A paste of over 20 KB is saved to a file, and the prompt only names that. */
const SAVED_PASTE = /<pasted_content file="([^"]+)"[^>]*\/>/g;

type Fact = HookFact & { readonly subagent?: string | null };

export function hookReader(running?: RunningAgent): (payload: unknown) => HookEvent[] {
  const reader = new Reader(running);
  return (raw) => reader.hear(Hook.parse(raw));
}

class Reader {
  readonly #agent: RunningAgent | undefined;
  readonly #calls: Calls;
  readonly #log: Log | undefined;
  /** The signature of each call, by the id that only the log gives it. */
  readonly #signatures = new Recent<string, string>(256);
  #state = { promptedAt: 0, allowsAll: false };

  constructor(agent: RunningAgent | undefined) {
    this.#agent = agent;
    this.#calls = new Calls(agent?.memory);
    this.#state = agent?.memory.keep('turn', () => this.#state) ?? this.#state;
    this.#log =
      agent &&
      new Log(agent, () => {
        const events = this.#logged();
        if (events.length > 0) agent.tell(events);
      });
  }

  hear({ hook: event, payload }: z.infer<typeof Hook>): HookEvent[] {
    const { sessionId, agentId, source } = payload;
    // A sub-agent's hooks may carry its own id in place of the conversation's.
    const session = agentId ? (this.#log?.session ?? null) : sessionId;
    if (!agentId && (event === 'sessionStart' || event === 'userPromptSubmitted')) {
      if (session !== this.#log?.session) this.#state.allowsAll = false;
      this.#log?.follow(session, source === 'new');
    }
    const before = this.#logged();
    const facts = this.#factsOf(event, payload);
    return [...before, ...facts.map((fact) => ({ session, turn: null, subagent: agentId, ...fact }))];
  }

  #factsOf(event: (typeof HOOKS)[number], payload: Payload): Fact[] {
    const { agentId: subagent, toolName: tool, toolArgs } = payload;
    switch (event) {
      case 'sessionStart':
        return subagent ? [] : [sessionStarted(payload.source)];
      case 'sessionEnd':
        return subagent ? [] : [{ kind: 'session_ended' }];
      case 'userPromptSubmitted':
        if (subagent) return [{ kind: 'subagent_started' }];
        this.#state.promptedAt = payload.timestamp;
        if (payload.prompt.startsWith('<system_notification>')) return [{ kind: 'turn_started' }];
        return [{ kind: 'prompt_submitted', text: this.#asWritten(payload) }];
      case 'preToolUse': {
        const input = typeof toolArgs === 'string' ? {} : toolArgs;
        const { id: call } = this.#calls.start(subagent, tool, toolArgs);
        const [asks, summary] = [toolAsk(tool, input), summaryOf({ tool_name: tool, tool_input: input })];
        return [{ kind: 'call_starting', call, asks, summary, ...(NEVER_ASKS.includes(tool) && { asksByHook: true }) }];
      }
      case 'permissionRequest':
        return this.#checked(payload);
      case 'notification': {
        const found = payload.notification_type === 'permission_prompt' && this.#calls.announced(payload.message);
        if (!found) return [];
        return [
          { kind: 'call_asking', call: found.call.id, subagent: found.call.subagent, ask: found.ask, reply: null },
        ];
      }
      case 'postToolUse':
        return settled(this.#calls.end(subagent, signatureOf(tool, toolArgs)));
      case 'agentStop':
        return subagent ? [] : this.#ended(null, turnSucceeded(null, null));
      case 'subagentStart':
        return [{ kind: 'subagent_started' }];
      case 'subagentStop':
        return this.#ended(subagent, { kind: 'subagent_ended' });
    }
  }

  /** This hook comes even for a call that a rule allows, so it opens the call anew and is no request yet. */
  #checked({ agentId: subagent, toolName: tool, toolInput: input }: Payload): Fact[] {
    const call = this.#calls.checked(subagent, tool, input);
    if (!call) return [];
    const ask = permissionAsk(tool, input);
    call.request = ask ? { ask, named: tool.includes('/') ? tool : ask.subject } : undefined;
    // An MCP server can open a form at any point of a call, whatever is allowed.
    const cannotAsk = this.#state.allowsAll && !tool.includes('/');
    return [{ kind: 'call_starting', call: call.id, asks: null, ...(cannotAsk && { asksByHook: true }) }];
  }

  #ended(subagent: string | null, fact: HookFact): Fact[] {
    this.#calls.endAllOf(subagent);
    return [fact];
  }

  #asWritten({ prompt, sessionId }: Payload): string {
    const folder = this.#agent && join(homeOf(this.#agent), 'session-state', sessionId ?? '', 'files');
    const saved = (tag: string, file: string): string =>
      dirname(file) === folder ? orElse(() => readBytes(file, 0, MAX_PROMPT_BYTES).toString(), tag) : tag;
    return prompt.replace(PLAN_PREFACE, '').replace(SAVED_PASTE, saved);
  }

  #logged(): HookEvent[] {
    const session = this.#log?.session ?? null;
    return (this.#log?.read() ?? []).flatMap((record) =>
      this.#factsIn(record).map((fact) => ({ session, turn: null, subagent: record.agentId, ...fact })),
    );
  }

  #factsIn(record: LogRecord): Fact[] {
    const { agentId: subagent } = record;
    // A record that is written late must not end the next turn.
    const isOfThisTurn = !subagent && record.timestamp >= this.#state.promptedAt;
    switch (record.type) {
      case 'abort':
        return isOfThisTurn ? this.#ended(null, TURN_INTERRUPTED) : [];
      case 'hook.end':
        return isOfThisTurn ? [turnFailed('prompt_refused', record.data.output.reason)] : [];
      case 'session.error': {
        const { errorType, message } = record.data;
        return isOfThisTurn ? this.#ended(null, turnFailed(errorClassOf(`${errorType} ${message}`), message)) : [];
      }
      case 'session.usage_record': {
        const { inputTokens, outputTokens, maxPromptTokens } = record.data.usage;
        const measures = { context_tokens: inputTokens + outputTokens, context_window: maxPromptTokens };
        return [{ kind: 'usage_reported', measures }];
      }
      case 'session.permissions_changed':
        if (!subagent) this.#state.allowsAll = record.data.allowAllPermissions;
        return [];
      case 'tool.execution_start':
        this.#signatures.set(record.data.toolCallId, signatureOf(record.data.toolName, record.data.arguments));
        return [];
      // No hook ends a call that was denied.
      case 'tool.execution_complete':
        return settled(this.#calls.end(subagent, this.#signatures.get(record.data.toolCallId)));
      case 'subagent.completed':
      case 'subagent.failed':
        return subagent ? this.#ended(subagent, { kind: 'subagent_ended' }) : [];
      default:
        return [];
    }
  }
}

function settled(call: Call | undefined): Fact[] {
  return call ? [{ kind: 'call_settled', call: call.id }] : [];
}
