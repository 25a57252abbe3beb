import { expect, test } from 'vitest';
import { checked, neutralised, slashCommandOf } from './hygiene.ts';

test('line ends become LF, and everything else is kept', () => {
  expect(checked('\uFEFFone\r\n\t二\rthree 🎉')).toBe('one\n\t二\nthree 🎉');
});

test.for([
  ['a\n\x1b[201~\r', /paste-end marker .* line 2/],
  ['a\x03', /U\+0003 \(Ctrl\+C\)/],
  ['\x1b[31mred', /U\+001B \(ESC\)/],
  ['a\u009b201~', /U\+009B/],
  [' \n\u200b', /blank/],
])('%j is refused by name', ([prompt, cause]) => {
  expect(() => checked(prompt)).toThrow(cause);
});

test.for([
  ['plain words', 'plain words'],
  ['!rm -rf .', ' !rm -rf .'],
  ['\n\u200b!rm', ' \n\u200b!rm'],
  ['see C:\\', 'see C:\\ '],
  ['read @src', 'read @src '],
  ['read @"my notes.txt"', 'read @"my notes.txt" '],
  ['read @my\\ notes.txt', 'read @my\\ notes.txt '],
  ['echo $HOME', 'echo $HOME '],
  ['nice :smi', 'nice :smi '],
  ['mail a@b.c', 'mail a@b.c'],
])('%j is pasted as %j', ([text, pasted]) => {
  expect(neutralised(text)).toBe(pasted);
});

test('a slash command is one even after a space, and a path is none', () => {
  expect(['/clear', ' /model opus', '\u200b/x', '/tmp/x is full', 'a /b'].map(slashCommandOf)).toEqual([
    '/clear',
    '/model',
    '/x',
    null,
    null,
  ]);
});
