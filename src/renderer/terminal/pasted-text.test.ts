import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { quotePath, withoutControls } from './pasted-text.ts';

const PATHS = [
  '/a b',
  "/it's",
  '/$(id) `id` $HOME',
  '/back\\',
  '/*?[a]{b,c}!#~;&|<>"',
  '/two\nlines\x1b',
  '/日本語 🎉',
];

test.each(['bash', 'zsh'])('%s reads each quoted path back as one word', (shell) => {
  const words = PATHS.map(quotePath).join(' ');
  expect(withoutControls(words)).toBe(words);
  expect(execFileSync(shell, ['-c', `printf '%s\\0' ${words}`], { encoding: 'utf8' })).toBe(`${PATHS.join('\0')}\0`);
});

test('a paste keeps its lines and tabs, and cannot end itself', () => {
  expect(withoutControls('a\tb\r\n\x1b[201~\x9b\x03c')).toBe('a\tb\r\n[201~c');
});
