import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { quoteForSh, quotePath } from './shell-words.ts';

const PATHS = [
  '/a b',
  "/it's",
  '/$(id) `id` $HOME',
  '/back\\',
  '/*?[a]{b,c}!#~;&|<>"',
  '/two\nlines\x1b',
  '/日本語 🎉',
];

function readBack(shell: string, words: string) {
  return execFileSync(shell, ['-c', `printf '%s\\0' ${words}`], { encoding: 'utf8' })
    .split('\0')
    .slice(0, -1);
}

test('sh reads each quoted word back, even an empty one', () => {
  const words = [...PATHS, ''];
  expect(readBack('sh', words.map(quoteForSh).join(' '))).toEqual(words);
});

test.each(['bash', 'zsh'])('%s reads each quoted path back as one word', (shell) => {
  const words = PATHS.map(quotePath).join(' ');
  expect(words).not.toMatch(/\p{Cc}/u);
  expect(readBack(shell, words)).toEqual(PATHS);
});
