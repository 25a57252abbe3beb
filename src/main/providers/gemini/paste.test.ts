import fc from 'fast-check';
import { expect, test } from 'vitest';
import { squash } from '../reading.ts';
import { paste } from './paste.ts';

test('no paste is a single key, and none looks different', () => {
  const text = fc.string({ unit: 'binary', minLength: 1, maxLength: 3 });
  const inert = fc.property(text, (prompt) => {
    expect([...paste.inert(prompt)].length).toBeGreaterThan(1);
    expect(squash(paste.inert(prompt))).toBe(squash(prompt));
  });
  fc.assert(inert, { seed: 1 });
});

test.each(['x'.repeat(500), 'a\nb\nc\nd\ne\nf'])('a paste that would keep its padding gets none', (prompt) => {
  expect(paste.inert(prompt)).toBe(prompt);
});

test.each([
  ['/plan', '/plan\n\u200B'],
  ['/review @notes ', '/review @notes \n\u200B'],
  ['/review this\nand that', '/review this\nand that\u200B'],
])('%j is pasted as %j', (command, pasted) => {
  expect(paste.inert(command)).toBe(pasted);
});
