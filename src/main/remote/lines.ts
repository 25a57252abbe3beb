/** A byte stream as lines, and how two ends tell that the link between them has gone quiet. */
import type { Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';

/** Room for the largest attachment, and little enough that a far core cannot fill this machine's memory. */
const LONGEST_LINE = 64 * 1024 * 1024;

/** Each end of a link sends an empty line this often. */
export const BEAT_MS = 2000;
/** An end that hears nothing for this long gives the link up. So no key arrives later than this. */
export const SILENCE_MS = 6000;

/** Leaves out empty lines, and a last line that was cut short. A line that is too long destroys the stream. */
export function readLines(input: Readable, take: (line: string) => void): void {
  let start = '';
  // A socket that came from an HTTP server refuses `setEncoding`.
  const decoder = new StringDecoder();
  input.on('data', (bytes: Buffer) => {
    const pieces = decoder.write(bytes).split('\n');
    pieces[0] = start + pieces[0];
    start = pieces.pop() ?? '';
    for (const line of pieces) if (line !== '' && !input.destroyed) take(line);
    if (start.length > LONGEST_LINE) input.destroy();
  });
}

export function lineOf(message: object): string {
  return `${JSON.stringify(message)}\n`;
}
