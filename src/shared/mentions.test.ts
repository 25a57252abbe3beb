import { expect, test } from 'vitest';
import { lastMention, mentionOf } from './mentions.ts';

test.for([
  ['See @', { start: 4, name: '' }],
  ['one\n(@src/a', { start: 5, name: 'src/a' }],
  ['See @"my no', { start: 4, name: 'my no' }],
  ['See @"my notes.txt"', { start: 4, name: 'my notes.txt' }],
  ['See @my\\ no', { start: 4, name: 'my no' }],
  ['See @notes.txt ', null],
  ['See @"my notes.txt" now', null],
  ['me@example.com', null],
] as const)('the mention that %j ends in', ([text, mention]) => {
  expect(lastMention(text)).toEqual(mention);
});

test('a name with spaces is written as its agent reads it', () => {
  expect(mentionOf('src/a.ts', 'quoted')).toBe('@src/a.ts');
  expect(mentionOf('my notes.txt', 'quoted')).toBe('@"my notes.txt"');
  expect(mentionOf('my (old) notes.txt', 'escaped')).toBe('@my\\ \\(old\\)\\ notes.txt');
});
