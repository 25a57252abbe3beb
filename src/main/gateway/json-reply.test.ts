import { expect, test } from 'vitest';
import { withLongText } from '../api/long-text.ts';
import { piecesOf } from './json-reply.ts';

test('a large reply comes in small pieces, which read as the whole would', () => {
  const text = `a${'🙂'.repeat(300_000)}"\n`;
  const files = Array.from({ length: 20_000 }, (_, index) => ({ index, gone: undefined }));
  const reply = { none: undefined, list: [text, undefined, null, [], {}], files, ...withLongText('a', ['b']) };
  for (const value of [reply, withLongText('diff', [text, '', '\\'])]) {
    const pieces = [...piecesOf(value)];
    const read = JSON.parse(Buffer.concat(pieces.map((piece) => Buffer.from(piece))).toString());
    expect(JSON.stringify(read) === JSON.stringify(value)).toBe(true);
    expect(pieces.every(({ length }) => length < 300_000)).toBe(true);
  }
});
