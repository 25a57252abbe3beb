/** Everything that a pane's program prints, in order and in whole characters. Node's stream says when to read. */
import { readSync } from 'node:fs';
import type { Readable } from 'node:stream';

/** The most that the kernel gives at once: on Linux this, and on macOS a quarter of it. */
const ONE_READ = 4096;
/** A read this long suggests that more is waiting. */
const LONG_READ = 512;
/** In a flood, reads are joined into pieces of this size, which cost far less to decode and to journal. */
const FLOOD_PIECE = 32 * 1024;
/** More than a terminal can hold, so that only a flood from something that outlives the program is cut off. */
const LAST_READS = 256;

/** `stream` reads from `fd`, which must not block. Gives a way to read one piece now, which says if there was any. */
export function readOutput(fd: number, stream: Readable, output: (piece: Buffer) => void): () => boolean {
  /** The start of a character whose other bytes have not come yet. */
  let unfinished: Buffer = Buffer.alloc(0);

  const pass = (...reads: Buffer[]): void => {
    const bytes = Buffer.concat([unfinished, ...reads]);
    const whole = lengthInWholeCharacters(bytes);
    unfinished = Buffer.from(bytes.subarray(whole));
    output(bytes.subarray(0, whole));
  };

  const readNow = (): boolean => {
    const read = stream.destroyed ? null : readWaiting(fd, ONE_READ);
    if (read?.length) pass(read);
    return Boolean(read?.length);
  };

  // Asking node-pty for bytes would also turn off the terminal's IUTF8.
  stream.setEncoding('latin1').on('data', (read: string) => {
    const first = Buffer.from(read, 'latin1');
    if (first.length < LONG_READ || stream.destroyed) pass(first);
    else pass(first, readWaiting(fd, FLOOD_PIECE));
  });

  // Output may still be waiting when the stream is closed: Node takes a hang-up after a short read for the end, and
  // node-pty gives up 200 ms after the exit, however busy we were. No event comes before the descriptor goes.
  const destroy = stream.destroy.bind(stream);
  stream.destroy = (error): Readable => {
    for (let reads = 0; reads < LAST_READS; reads++) if (!readNow()) break;
    return destroy(error);
  };
  return readNow;
}

/** Shared by all terminals, since what is read into it is copied before the next read. */
const buffer = Buffer.alloc(FLOOD_PIECE);

function readWaiting(fd: number, most: number): Buffer {
  let length = 0;
  try {
    for (let read = 1; read > 0 && length < most; length += read)
      read = readSync(fd, buffer, length, most - length, null);
  } catch {
    // A terminal that is empty or closed gives an error. Its closing is left for the stream to find.
  }
  return buffer.subarray(0, length);
}

/** A journal holds the bytes themselves and may begin at any piece, so no piece ends inside a character. */
function lengthInWholeCharacters(bytes: Buffer): number {
  for (let back = 1; back <= Math.min(3, bytes.length); back++) {
    // A character's first byte begins with as many ones as it has bytes, and each later byte with a single one.
    const ones = Math.clz32(~(bytes.readUInt8(bytes.length - back) << 24));
    if (ones !== 1) return ones > back && ones <= 4 ? bytes.length - back : bytes.length;
  }
  return bytes.length;
}
