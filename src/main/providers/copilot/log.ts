/** The `events.jsonl` in which Copilot records a conversation as it goes. It tells much that no hook does. */
import { type FSWatcher, statSync, watch } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { orElse } from '../../terminal/or-else.ts';
import { wholeLinesFrom } from '../agent-files.ts';
import { resumable } from '../command-line.ts';
import { maybeText } from '../hook-payload.ts';
import { maybeAmount } from '../limits.ts';
import type { EndedTurn, RunningAgent } from '../provider.ts';
import { recordedReply } from '../recorded-reply.ts';
import { homeOf } from './settings.ts';

const Stamped = z.object({ agentId: maybeText, timestamp: z.string().transform(Date.parse) });
const Usage = z.object({
  interactionType: z.literal('conversation-agent'),
  inputTokens: z.number().nonnegative(),
  outputTokens: z.number().nonnegative(),
  maxPromptTokens: maybeAmount,
});
const LogRecord = z.discriminatedUnion('type', [
  Stamped.extend({ type: z.literal(['abort', 'subagent.completed', 'subagent.failed']) }),
  Stamped.extend({ type: z.literal('assistant.message'), data: z.object({ content: z.string().min(1) }) }),
  Stamped.extend({
    type: z.literal('hook.start'),
    data: z.object({
      hookType: z.literal('agentStop'),
      input: z.object({ stop_hook_active: z.boolean().catch(false) }),
    }),
  }),
  Stamped.extend({
    type: z.literal('hook.end'),
    data: z.object({
      hookType: z.literal('userPromptSubmitted'),
      output: z.object({ decision: z.literal('block'), reason: maybeText }),
    }),
  }),
  Stamped.extend({ type: z.literal('session.error'), data: z.object({ errorType: maybeText, message: z.string() }) }),
  Stamped.extend({ type: z.literal('session.usage_record'), data: z.object({ usage: Usage }) }),
  Stamped.extend({
    type: z.literal('session.permissions_changed'),
    data: z.object({ allowAllPermissions: z.boolean().catch(false) }),
  }),
  Stamped.extend({
    type: z.literal('tool.execution_start'),
    data: z.object({ toolCallId: z.string(), toolName: z.string(), arguments: z.unknown() }),
  }),
  Stamped.extend({
    type: z.literal('tool.execution_complete'),
    data: z.object({ toolCallId: z.string(), success: z.literal(false) }),
  }),
]);
export type LogRecord = z.infer<typeof LogRecord>;

export class Log {
  readonly #agent: RunningAgent;
  readonly #changed: () => void;
  #place: { readonly session: string | null; offset: number };
  #watcher: FSWatcher | undefined;

  constructor(agent: RunningAgent, changed: () => void) {
    this.#agent = agent;
    this.#changed = changed;
    this.#place = { session: null, offset: 0 };
    this.#place = agent.memory.keep('log', () => this.#place);
    this.#watch();
  }

  get session(): string | null {
    return this.#place.session;
  }

  /** Turns to this conversation's file. What a resumed conversation already holds is old news. */
  follow(session: string | null, isNew: boolean): void {
    if (session !== this.session) {
      this.#watcher?.close();
      this.#watcher = undefined;
      this.#place = { session, offset: 0 };
      if (!isNew) this.#place.offset = orElse(() => statSync(this.#file ?? '').size, 0);
    }
    this.#watch();
  }

  /** The records since the last call, oldest first. */
  read(): LogRecord[] {
    const { text, end } = wholeLinesFrom(this.#file ?? '', this.#place.offset);
    this.#place.offset = end;
    return recordsIn(text);
  }

  get #file(): string | null {
    return fileOf(this.#agent, this.session);
  }

  /** The folder is watched, since the file is made only with the first prompt. */
  #watch(): void {
    const [file, options] = [this.#file, { persistent: false, signal: this.#agent.ended }];
    if (!file) return;
    this.#watcher ??= orElse(() => watch(dirname(file), options, this.#changed).on('error', this.#changed), undefined);
  }
}

export function findReply(turn: EndedTurn): Promise<string | null> {
  return recordedReply(
    () => fileOf(turn, turn.conversation),
    (log) => replyIn(log, turn.startedAt),
  );
}

/** The last message of the first turn to end after `since`, or null while none has. */
export function replyIn(log: string, since: number): string | null {
  let text = '';
  let reply: string | null = null;
  for (const record of recordsIn(log).filter(({ agentId }) => !agentId)) {
    if (record.type === 'assistant.message') text = record.data.content;
    if (record.type !== 'hook.start' && record.type !== 'abort' && record.type !== 'session.error') continue;
    // A stop hook of the user's may have sent the agent back to work, and then the turn ends once more.
    const isSameTurn = record.type === 'hook.start' && record.data.input.stop_hook_active;
    if (reply !== null && !isSameTurn) break;
    if (record.timestamp >= since) reply = text;
    text = '';
  }
  return reply;
}

function recordsIn(text: string): LogRecord[] {
  return text
    .split('\n')
    .flatMap((line) => LogRecord.safeParse(line && orElse(() => JSON.parse(line), null)).data ?? []);
}

function fileOf(place: Pick<RunningAgent, 'cwd' | 'env'>, session: string | null): string | null {
  const id = resumable(session);
  return id && join(homeOf(place), 'session-state', id, 'events.jsonl');
}
