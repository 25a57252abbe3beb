/** A stream's lines. Node's readline would also break at U+2028, which JSON leaves unescaped, and has no limit. */
import type { Readable } from 'node:stream';

export interface LineListener {
  line(text: string): void;
  /** A line has grown past the limit. Nothing more is read. */
  overflow(): void;
}

export function readLines(stream: Readable, longestBytes: number, listener: LineListener): void {
  let unended = '';
  let bytes = 0;
  stream.setEncoding('utf8').on('data', (text: string) => {
    const ended = text.split('\n');
    const rest = ended.pop() ?? '';
    for (const end of ended) {
      listener.line(unended + end);
      [unended, bytes] = ['', 0];
    }
    unended += rest;
    bytes += Buffer.byteLength(rest);
    if (bytes <= longestBytes) return;
    stream.destroy();
    listener.overflow();
  });
  stream.on('end', () => unended && listener.line(unended));
}
