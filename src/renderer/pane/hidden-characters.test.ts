import { expect, test } from 'vitest';
import { splitHidden } from './hidden-characters.ts';

test.each([
  ['\r', 'U+000D'],
  ['\x1b', 'U+001B'],
  ['\u009b', 'U+009B'],
  ['\u00a0', 'U+00A0'],
  ['\u200b', 'U+200B'],
  ['\u202e', 'U+202E'],
  ['\u2028', 'U+2028'],
  ['\u2066', 'U+2066'],
  ['\u3164', 'U+3164'],
  ['\u{e0041}', 'U+E0041'],
])('%j is shown as %s', (character, text) => {
  expect(splitHidden(`rm${character}x`)).toEqual([
    { text: 'rm', hidden: false },
    { text, hidden: true },
    { text: 'x', hidden: false },
  ]);
});

test('spaces, tabs and the letters of any script stay as they are', () => {
  expect(splitHidden('echo\t"é 日本 שלום 🙂"')).toEqual([{ text: 'echo\t"é 日本 שלום 🙂"', hidden: false }]);
});
