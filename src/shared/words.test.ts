import { expect, test } from 'vitest';
import { marked, snippetOf, termsOf } from './words.ts';

const shown = (pieces: { text: string; matched: boolean }[]) =>
  pieces.map(({ text, matched }) => (matched ? `[${text}]` : text)).join('');

test.for([
  ['log', 'Login and blog', '[Login] and blog'],
  ['CAFE', 'A café, a cafe\u0301', 'A [café], a [cafe\u0301]'],
  ['api/lo', 'in api/login.ts, not api or login', 'in [api/login].ts, not api or login'],
  ['登录', '修复登录页面', '修复[登录]页面'],
  ['a b-c c-d', 'b c d', '[b c][ d]'],
  ['***', 'Some ***', 'Some ***'],
])('"%s" marks "%s" as "%s"', ([query, text, expected]) => {
  expect(shown(marked(text, termsOf(query)))).toBe(expected);
});

test('a snippet is one line around the match, and splits neither a word before it nor a character', () => {
  const snippet = shown(snippetOf(`${'before '.repeat(50)}\nneedle ${'😀'.repeat(200)}`, termsOf('need')));
  expect(snippet).toMatch(/^…(before ){3}\[needle\] 😀+…$/u);
  expect(snippet.isWellFormed()).toBe(true);
});
