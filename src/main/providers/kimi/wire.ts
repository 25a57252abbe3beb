/** Kimi's Stop hook carries no message. Its session's `wire.jsonl` has it, from shortly after that hook. */

import { readdir, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { EndedTurn } from '../provider.ts';
import { homeOf } from './launch.ts';

/** The record comes within some 100 ms. The user's own Stop hooks and a busy machine can hold it up. */
const PATIENCE_MS = 10_000;
const LOOK_EVERY_MS = 100;

const LoopEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('step.begin') }),
  z.object({ type: z.literal('content.part'), part: z.object({ type: z.literal('text'), text: z.string() }) }),
]);
const Line = z.discriminatedUnion('type', [
  z.object({ type: z.literal('context.append_loop_event'), event: LoopEvent }),
  z.object({ type: z.literal('turn.ended'), time: z.number() }),
]);

export async function findReply(turn: EndedTurn): Promise<string | null> {
  for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; ) {
    const reply = replyIn(await readWire(homeOf(turn), turn.conversation), turn.startedAt);
    if (reply !== null) return reply || null;
    await sleep(LOOK_EVERY_MS, undefined, { ref: false });
  }
  return null;
}

/** The text of the last step of the first turn to end after `since`, or null while none has. */
export function replyIn(wire: string, since: number): string | null {
  let text = '';
  // What follows the last line end is still being written.
  for (const json of wire.split('\n').slice(0, -1)) {
    const line = lineOf(json);
    if (line?.type === 'turn.ended' && line.time >= since) return text;
    if (line) text = 'event' in line && line.event.type === 'content.part' ? text + line.event.part.text : '';
  }
  return null;
}

function lineOf(json: string): z.infer<typeof Line> | undefined {
  try {
    return Line.safeParse(JSON.parse(json)).data;
  } catch {
    // A crash of Kimi's can leave half a line behind.
    return undefined;
  }
}

/** Sessions are filed under a folder for each working directory. Empty while there is no such file. */
async function readWire(home: string, session: string): Promise<string> {
  const sessions = join(home, 'sessions');
  const folders = await readdir(sessions).catch(() => []);
  const files = folders.map((folder) => join(sessions, folder, basename(session), 'agents/main/wire.jsonl'));
  return Promise.any(files.map((file) => readFile(file, 'utf8'))).catch(() => '');
}
