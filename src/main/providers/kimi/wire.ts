/** The `wire.jsonl` files in which Kimi records a session as it goes, one for each of the session's agents. */
import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import type { Memory } from '../../store/memory.ts';
import { orElse } from '../../terminal/or-else.ts';
import { agentHome, wholeLinesFrom } from '../agent-files.ts';
import { maybeText } from '../hook-payload.ts';
import type { EndedTurn, LaunchContext } from '../provider.ts';
import { recordedReply } from '../recorded-reply.ts';

export const MAIN = 'main';

export const TextParts = z
  .array(z.object({ text: maybeText }))
  .transform((parts) => parts.map(({ text }) => text).join(''));

const Origin = z.object({ kind: z.string(), name: maybeText });
const Stamped = z.object({ time: z.number().catch(0) });
const LoopEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('step.begin') }),
  z.object({ type: z.literal('content.part'), part: z.object({ type: z.literal('text'), text: z.string() }) }),
  // Written once the call has passed its pre-tool hooks and any approval.
  z.object({ type: z.literal('tool.call'), toolCallId: z.string(), name: z.string() }),
  z.object({ type: z.literal('tool.result'), toolCallId: z.string() }),
]);
const WireRecord = z.discriminatedUnion('type', [
  Stamped.extend({ type: z.literal('turn.prompt'), origin: Origin }),
  Stamped.extend({ type: z.literal('context.append_loop_event'), event: LoopEvent }),
  Stamped.extend({
    type: z.literal('context.append_message'),
    message: z.object({ content: TextParts, origin: z.object({ kind: z.literal('hook_result') }) }),
  }),
  // The only record of a call that was cancelled during its pre-tool hooks.
  Stamped.extend({
    type: z.literal('agent.message.appended'),
    message: z.object({ message: z.object({ toolCallId: z.string() }) }),
  }),
  // The size of the conversation after a reply, an undo or a compaction.
  Stamped.extend({
    type: z.literal(['token_counting.measured', 'token_counting.truncated', 'token_counting.rebased']),
    tokens: z.number().nonnegative(),
  }),
  Stamped.extend({ type: z.literal('prompt.completed'), reason: z.literal('blocked') }),
  Stamped.extend({
    type: z.literal('turn.ended'),
    reason: maybeText,
    error: z.object({ name: maybeText, message: maybeText }).nullable().catch(null),
  }),
]);
export type WireRecord = z.infer<typeof WireRecord>;

export function homeOf(context: Pick<LaunchContext, 'cwd' | 'env'>): string {
  return agentHome(context, 'KIMI_CODE_HOME', '.kimi-code');
}

/** Reads what one session's agents record from now on. */
export class WireTail {
  readonly #home: string;
  readonly #session: string;
  #since = Date.now();
  /** How many bytes of each agent's file have been read. */
  readonly #offsets = new Map<string, number>();
  #folder: string | undefined;

  constructor(home: string, session: string) {
    this.#home = home;
    this.#session = session;
    const sizeOf = (file: string): number => orElse(() => statSync(file).size, 0);
    for (const [agent, file] of this.#files()) this.#offsets.set(agent, sizeOf(file));
  }

  /** Goes on from where the last core had read to. A file that it had not seen is read from its start. */
  keepIn(memory: Memory): void {
    if (memory.isInherited) this.#offsets.clear();
    memory.keepMap('offsets', this.#offsets);
    this.#since = memory.once('since', () => this.#since);
  }

  /** The lines since the last call, oldest first. */
  read(): { agent: string; line: WireRecord }[] {
    return this.#files()
      .flatMap(([agent, file]) => linesOf(this.#newText(agent, file)).map((line) => ({ agent, line })))
      .filter(({ line }) => line.time >= this.#since)
      .sort((a, b) => a.line.time - b.line.time);
  }

  #files(): [agent: string, file: string][] {
    this.#folder ??= agentsFolder(this.#home, this.#session);
    const folder = this.#folder;
    return folder ? namesIn(folder).map((agent) => [agent, wireOf(folder, agent)]) : [];
  }

  #newText(agent: string, file: string): string {
    const { text, end } = wholeLinesFrom(file, this.#offsets.get(agent) ?? 0);
    this.#offsets.set(agent, end);
    return text;
  }
}

export function findReply(turn: EndedTurn): Promise<string | null> {
  const findFile = (): string | undefined => {
    const folder = agentsFolder(homeOf(turn), turn.conversation);
    return folder && wireOf(folder, MAIN);
  };
  return recordedReply(findFile, (wire) => replyIn(wire, turn.startedAt));
}

/** The text of the last step of the first turn to end or be refused after `since`, or null while there is none. */
export function replyIn(wire: string, since: number): string | null {
  let text = '';
  for (const line of linesOf(wire)) {
    if (line.type === 'turn.ended' || line.type === 'prompt.completed') {
      if (line.time >= since) return text;
      text = '';
    } else if (line.type === 'context.append_loop_event') {
      if (line.event.type === 'step.begin') text = '';
      if (line.event.type === 'content.part') text += line.event.part.text;
    }
  }
  return null;
}

/** The whole, valid records. Text after the last line end is still being written, and a crash can leave half a line. */
function linesOf(wire: string): WireRecord[] {
  return wire
    .split('\n')
    .slice(0, -1)
    .flatMap((json) => WireRecord.safeParse(orElse(() => JSON.parse(json), null)).data ?? []);
}

/** Sessions are filed under a folder for each working directory. */
function agentsFolder(home: string, session: string): string | undefined {
  const sessions = join(home, 'sessions');
  return namesIn(sessions)
    .map((folder) => join(sessions, folder, basename(session), 'agents'))
    .find((folder) => existsSync(folder));
}

function wireOf(agents: string, agent: string): string {
  return join(agents, agent, 'wire.jsonl');
}

function namesIn(folder: string): string[] {
  return orElse(() => readdirSync(folder), []);
}
