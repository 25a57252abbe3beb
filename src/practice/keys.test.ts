import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Draft } from './draft.ts';
import { KeyDecoder } from './keys.ts';

function draftAfter(...inputs) {
  const [decoder, draft] = [new KeyDecoder(), new Draft()];
  for (const key of inputs.flatMap((input) => decoder.decode(input))) draft.edit(key);
  return draft.take();
}

test.each([
  ['each newline key', 'a\nb\x1b\rc\x1b[13;2ud', 'a\nb\nc\nd'],
  ['backspace over a whole emoji', 'a👍🏽\x7f', 'a'],
  ['arrows and delete', 'abd\x1b[Dc\x1b[H\x1b[3~\x1b[Fe', 'bcde'],
  ['moving between lines', 'one\nt\x1b[AX\x1b[BY', 'oXne\ntY'],
  ['deleting a word', 'one two  \x17', 'one '],
  ['Ctrl+U', 'one\ntwo\x15', ''],
  ['focus reports and unknown keys', '\x1b[Ia\x1b[15~\x1b[O', 'a'],
  ['a paste with returns and escapes in it', '\x1b[200~a\r\nb\rc\t\x1b\x03\x1b[201~', 'a\nb\nc\t'],
])('the draft follows %s', (_, input, text) => {
  expect(draftAfter(input).text).toBe(text);
});

test('input means the same wherever it is split', () => {
  const input = 'a\x1b[200~b\rc\x1b[201~\x1b[D\x1b[13;2ud\x1b\r';
  fc.assert(
    fc.property(fc.nat(input.length), fc.nat(input.length), (one, other) => {
      const [first, second] = [Math.min(one, other), Math.max(one, other)];
      expect(draftAfter(input.slice(0, first), input.slice(first, second), input.slice(second)).text).toBe(
        'ab\n\nd\nc',
      );
    }),
    { seed: 1 },
  );
});

test('a lone ESC is the Escape key once input pauses, but not inside a paste', () => {
  const decoder = new KeyDecoder();
  expect([decoder.decode('\x1b'), decoder.pause()]).toEqual([[], [{ name: 'escape' }]]);
  expect([decoder.decode('\x1b[200~a\x1b'), decoder.pause()]).toEqual([[], []]);
});

test('a long paste is shown as a marker and sent whole', () => {
  const text = 'x'.repeat(5000);
  expect(draftAfter(`\x1b[200~${text}\x1b[201~`)).toEqual({ text, shown: '⟦pasted 5000 chars⟧' });
});
