import { expect, test } from 'vitest';
import { readMarkdown } from './markdown-tree.ts';

const drawn = (nodes) =>
  nodes.map((node) => (typeof node === 'string' ? node : `${node.tag}{${node.text ?? drawn(node.children)}}`)).join('');

test.each([
  ['# A\n\n**b** `c`', 'h3{A}p{strong{b} code{c}}'],
  ['- [x] a\n- [ ] b', 'ul{li{☑ a}li{☐ b}}'],
  ['```ts\na < b\n```', 'listing{a < b}'],
  ['a <b onclick="c">d</b> & e', 'p{a <b onclick="c">d</b> & e}'],
  ['<!-- a -->', 'listing{<!-- a -->}'],
  ['![a](b.png)', 'p{![a](b.png)}'],
  ['[a.com](https://b.com "c")', 'p{a.com span{(https://b.com c)}}'],
  ['[a]: b "c"', 'p{[a]: b "c"}'],
  ['a&#x202e;b', 'p{a&#x202e;b}'],
  ['|a|\n|-|\n|b|', 'table{tbody{tr{th{a}}tr{td{b}}}}'],
  ['|a|\n|-|\n|b|dropped|', 'listing{|a|\n|-|\n|b|dropped|}'],
])('%j is drawn as %j', (source, expected) => {
  expect(drawn(readMarkdown(source))).toBe(expected);
});

test('a list keeps the numbers that were written', () => {
  expect(readMarkdown('3. a\n7. b')).toMatchObject([{ tag: 'ol', children: [{ value: 3 }, { value: 7 }] }]);
});

test.each([100, 20_000])('%i nested quotes do not push their text out of sight', (depth) => {
  const shown = drawn(readMarkdown(`${'>'.repeat(depth)} end`));
  expect(shown).toContain('end');
  expect(shown.split('blockquote').length).toBeLessThan(20);
});
