import { expect, test } from 'vitest';
import { openableLink } from './links.ts';

test.each([
  'file:///notes',
  ' JavaScript:void 0',
  'java\tscript:void 0',
  'data:text/html,x',
  'vscode://x',
  '//x',
  '-x',
])('%j is not opened', (text) => expect(openableLink(text)).toBeNull());

test('a look-alike host and a direction override are spelt out', () => {
  expect(openableLink('https://ex\u0430mple.com/\u202ea')).toBe('https://xn--exmple-4nf.com/%E2%80%AEa');
});
