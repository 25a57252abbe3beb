import { expect, test } from 'vitest';
import { readDiff } from './diff-rows.ts';

const read = (...lines) =>
  readDiff(lines.join('\n')).map(({ paths, rows }) => [
    paths.join(' to '),
    ...rows.map((row) =>
      row.kind === 'code' ? `${row.number}${row.sign}${row.blanks ?? row.text}` : `${row.kind} ${row.text}`,
    ),
  ]);

test('lines are numbered through hunks and files', () => {
  const first = ['--- a', '+++ a', '@@ -3,2 +3,3 @@', ' x', '-y', '+z', '+w', '@@ -9 +10 @@ main()', '-p', '+q'];
  expect(read(...first, '--- b', '+++ c', '@@ -0,0 +1 @@', '+n', '\\ No newline')).toEqual([
    ['a', '3 x', '4-y', '4+z', '5+w', 'gap main()', '9-p', '10+q'],
    ['b to c', '1+n', 'note \\ No newline'],
  ]);
});

test('a diff with no hunk header has no numbers', () => {
  expect(read('--- a', '+++ a', '-x', '@@', '+y')).toEqual([['a', 'null-x', 'gap ', 'null+y']]);
});

test('an empty line parts files whose hunks have no numbers', () => {
  expect(read('--- a', '+++ a', '-x', '', '--- b', '+++ /dev/null')).toEqual([['a', 'null-x'], ['b to /dev/null']]);
});

test('changed lines cannot pass for the start of another file', () => {
  expect(read('--- a', '+++ a', '@@ -1 +1,2 @@', '--- b', '+++ b', '+x')).toEqual([['a', '1--- b', '1+++ b', '2+x']]);
  expect(read('--- a', '+++ a', '--- b', '+++ b', '+x')).toEqual([['a', 'null--- b', 'null+++ b', 'null+x']]);
});

test('a stretch of blank lines is counted', () => {
  expect(read('@@ -0,0 +1,41 @@', ...Array(40).fill('+'), '+x')).toEqual([['', '1+40', '41+x']]);
});
