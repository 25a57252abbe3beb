/** For an agent whose hooks carry no message, and which writes the end of a turn to its file a moment after the hook. */
import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';

/** The record usually comes within 100 ms, but a busy machine can hold it up. */
const PATIENCE_MS = 10_000;
const LOOK_EVERY_MS = 100;

/** `replyIn` gives null while the file does not have the turn's end, and an empty text for a turn with no reply. */
export async function recordedReply(
  findFile: () => string | null | undefined,
  replyIn: (text: string) => string | null,
): Promise<string | null> {
  for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; ) {
    const file = findFile();
    const reply = replyIn(file ? await readFile(file, 'utf8').catch(() => '') : '');
    if (reply !== null) return reply || null;
    await sleep(LOOK_EVERY_MS, undefined, { ref: false });
  }
  return null;
}
