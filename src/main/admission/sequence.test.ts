import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Refusal } from '../../shared/refusal.ts';
import { parseSequence } from './sequence.ts';

test.for([
  ['ls -l<[Enter]>', ['ls -l', '\r']],
  ['<[Escape]><[C-c]><[M-b]><[Up]>', ['\x1b', '\x03', '\x1bb', '\x1b[A']],
  ['one\rtwo', ['one', '\r', 'two']],
  ['a <[ b ]> c', ['a <[ b ]> c']],
])('%j is the keys %j', ([sequence, keys]) => {
  expect(parseSequence(sequence)).toEqual(keys);
});

test('a literal sequence has no tokens', () => {
  expect(parseSequence('<[Enter]>', { literal: true })).toEqual(['<[Enter]>']);
});

test.for(['Entr', 'constructor'])('the unknown key %s is refused by name', (name) => {
  expect(() => parseSequence(`<[${name}]>`)).toThrow(`no key <[${name}]>`);
});

test('any sequence is refused, or parsed with each Enter as a key of its own', () => {
  const piece = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 4 }),
    fc.constantFrom('<[', ']>', 'Enter', 'C-', 'm', '\r'),
  );
  const holds = (pieces: string[]) => {
    try {
      return parseSequence(pieces.join('')).every((key) => key === '\r' || !key.includes('\r'));
    } catch (error) {
      return error instanceof Refusal;
    }
  };
  fc.assert(fc.property(fc.array(piece), holds), { seed: 1, numRuns: 2000 });
});
