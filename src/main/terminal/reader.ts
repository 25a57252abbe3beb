/** Everything that a pane's program prints, as text and in order. Node's stream says when to read. */
import { readSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';

/** A read this long suggests that more is waiting. The kernel gives 4 KB at most on Linux, and 1 KB on macOS. */
const LONG_READ = 512;
/** How long a flood is read before everything else gets a turn. */
const TURN_MS = 1;
/** What a closed terminal still holds takes far less, unless another program opens it again and floods it. */
const LAST_TURN_MS = 1000;

/** Shared by all terminals, since each read is decoded before the next is made. */
const buffer = Buffer.alloc(4096);

/** `stream` reads from `fd`, which must not block. */
export function readOutput(fd: number, stream: Readable, output: (data: string) => void): void {
  const decoder = new StringDecoder('utf8');

  const readOn = (ms: number): void => {
    const end = performance.now() + ms;
    while (!stream.destroyed && performance.now() < end) {
      const length = readWaiting(fd);
      if (length === 0) return;
      output(decoder.write(buffer.subarray(0, length)));
    }
  };

  // Both kinds of read need the one decoder. Asking node-pty for bytes would also turn off the terminal's IUTF8.
  stream.setEncoding('latin1').on('data', (bytes: string) => {
    output(decoder.write(Buffer.from(bytes, 'latin1')));
    // The stream alone would go round the event loop for every read.
    if (bytes.length >= LONG_READ) readOn(TURN_MS);
  });
  // Node takes a hang-up after a short read for the end, but a terminal's reads are all short and more may be waiting.
  stream.on('end', () => readOn(LAST_TURN_MS));
}

/** A terminal that is empty or closed gives an error. Its closing is left for the stream to find. */
function readWaiting(fd: number): number {
  try {
    return readSync(fd, buffer);
  } catch {
    return 0;
  }
}
