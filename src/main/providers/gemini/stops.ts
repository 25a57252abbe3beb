/**
 * When a stop hook sends Gemini CLI back to work, its words go through the prompt hook just as the user's would. Only the
 * conversation's file tells the two apart: Gemini notes the refusal there, between the two hooks.
 */
import { statSync } from 'node:fs';
import { z } from 'zod';
import type { Memory } from '../../store/memory.ts';
import { orElse } from '../../terminal/or-else.ts';
import { readBytes } from '../agent-files.ts';

const NO_REPLY = '[no response text]';
const REFUSAL_NOTE = '"type":"warning","content":"Agent execution blocked: ';
/** The note is among the first records that follow the stop hook. */
const MAX_BYTES = 64 * 1024;
/** How far back in the file a reply may begin. */
const REPLY_BYTES = 1024 * 1024;

const Message = z.object({ type: z.enum(['user', 'gemini']), content: z.unknown() });

/**
 * The model's last message, as Gemini recorded it. The stop hook has it with a space between the pieces of its stream,
 * and with the last piece twice.
 */
function recordedReply(file: string, size: number): string | null {
  const lines = readBytes(file, Math.max(0, size - REPLY_BYTES), Math.min(size, REPLY_BYTES))
    .toString()
    .split('\n');
  for (const line of lines.reverse()) {
    const { data: message } = Message.safeParse(orElse(() => JSON.parse(line), null));
    if (message)
      return (message.type === 'gemini' && typeof message.content === 'string' && message.content.trim()) || null;
  }
  return null;
}

export class RefusedStops {
  /**
   * The latest stop hook, until a prompt hook follows it. `size` is that of the conversation's file during the hook.
   */
  #last: { readonly said: string; readonly file: string; readonly size: number } | null = null;
  /** What the agent had said when its stop was refused. Its next stop hook repeats that before the new reply. */
  #saidBefore = '';

  constructor(memory?: Memory) {
    const kept = memory?.keep('stops', () => ({ last: this.#last, saidBefore: this.#saidBefore }));
    if (kept) ({ last: this.#last, saidBefore: this.#saidBefore } = kept);
  }

  /**
   * Notes a stop hook. `said` is all that the agent has said in this turn, and the result is its latest reply alone.
   */
  noteStop(said: string, file: string | null): string | null {
    const size = file === null ? null : orElse(() => statSync(file).size, null);
    this.#last = file === null || size === null ? null : { said, file, size };
    const reply = (said.startsWith(`${this.#saidBefore}\n`) ? said.slice(this.#saidBefore.length) : said).trim();
    if (reply === NO_REPLY || reply === '') return null;
    return (this.#last && orElse(() => recordedReply(file ?? '', size ?? 0), null)) ?? reply;
  }

  /** Asked once for each prompt hook: whether it only carries on the turn whose stop was refused. */
  wasRefused(): boolean {
    const last = this.#last;
    const refused =
      last !== null && orElse(() => readBytes(last.file, last.size, MAX_BYTES).includes(REFUSAL_NOTE), false);
    this.#last = null;
    this.#saidBefore = refused ? last.said : '';
    return refused;
  }
}
