/** Everything that a pane's program prints, as text and in order. Node's stream says when to read. */
import { readSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';

/** A read this long suggests that more is waiting. The kernel gives 4 KB at most on Linux, and 1 KB on macOS. */
const LONG_READ = 512;
/** How long a flood is read before everything else gets a turn. */
const TURN_MS = 1;
/** More than a terminal can hold, so that only a flood from something that outlives the program is cut off. */
const LAST_READS = 256;

/** Shared by all terminals, since each read is decoded before the next is made. */
const buffer = Buffer.alloc(4096);

/** `stream` reads from `fd`, which must not block. Gives a way to read one piece now, which says if there was any. */
export function readOutput(fd: number, stream: Readable, output: (data: string) => void): () => boolean {
  const decoder = new StringDecoder('utf8');

  const readMore = (): boolean => {
    const length = stream.destroyed ? 0 : readWaiting(fd);
    if (length > 0) output(decoder.write(buffer.subarray(0, length)));
    return length > 0;
  };

  // Both kinds of read need the one decoder. Asking node-pty for bytes would also turn off the terminal's IUTF8.
  stream.setEncoding('latin1').on('data', (bytes: string) => {
    output(decoder.write(Buffer.from(bytes, 'latin1')));
    // The stream alone would go round the event loop for every read.
    let more = bytes.length >= LONG_READ;
    for (const end = performance.now() + TURN_MS; more && performance.now() < end; ) more = readMore();
  });

  // Output may still be waiting when the stream is closed: Node takes a hang-up after a short read for the end, and
  // node-pty gives up 200 ms after the exit, however busy we were. No event comes before the descriptor goes.
  const destroy = stream.destroy.bind(stream);
  stream.destroy = (error): Readable => {
    for (let reads = 0; reads < LAST_READS; reads++) if (!readMore()) break;
    return destroy(error);
  };
  return readMore;
}

/** A terminal that is empty or closed gives an error. Its closing is left for the stream to find. */
function readWaiting(fd: number): number {
  try {
    return readSync(fd, buffer);
  } catch {
    return 0;
  }
}
