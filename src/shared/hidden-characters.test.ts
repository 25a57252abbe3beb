import { expect, test } from 'vitest';
import { AgentName } from './agents.ts';
import { spelt, speltLine, splitHidden } from './hidden-characters.ts';

test.each([
  ['\r', 'U+000D'],
  ['\x1b', 'U+001B'],
  ['\u009b', 'U+009B'],
  ['\u00a0', 'U+00A0'],
  ['\u200b', 'U+200B'],
  ['\u202e', 'U+202E'],
  ['\u2028', 'U+2028'],
  ['\u2066', 'U+2066'],
  ['\u2800', 'U+2800'],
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

test('padding is counted, and indentation is left alone', () => {
  expect(spelt(`ls${' '.repeat(300)}; rm x`)).toBe('ls<300 spaces>; rm x');
  expect(spelt(`ls${' \t'.repeat(15)}; rm x`)).toBe('ls<30 blanks>; rm x');
  expect(spelt(`ls\n${' \n\n'.repeat(20)}rm x`)).toBe('ls\n<40 blank lines>\nrm x');
  const code = `def a():\n${' '.repeat(24)}b\n\n\n\t\t\t\t\tc\n`;
  expect(spelt(code)).toBe(code);
});

test('a line stays one line, and accents cannot pile up over their neighbours', () => {
  expect(speltLine('Read\nOptions: none')).toBe('Read<U+000A>Options: none');
  expect(speltLine(`e${'\u0301'.repeat(6)}`)).toBe(`e${'\u0301'.repeat(4)}<U+0301><U+0301>`);
});

test.each(['api\u202e', 'api\u3164', 'api\u2800', 'a\u2028b', 'a\u00a0b', 'a  b', 'a\nb', 'a\x1b[2K'])(
  '%j could pass for another name, and is refused',
  (name) => expect(AgentName.safeParse(name).success).toBe(false),
);

test('a name may be in any script', () => {
  for (const name of ['my api', 'レビュー', 'समीक्षा', '🙂']) expect(AgentName.parse(name)).toBe(name);
});
