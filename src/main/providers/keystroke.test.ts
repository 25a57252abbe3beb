import { expect, test } from 'vitest';
import { chord, keystroke } from './keystroke.ts';

test.each([
  ['enter', '\r'],
  ['y', 'y'],
  ['Ctrl-Q', '\x1b[113;5u'],
  ['alt+return', '\x1b[13;3u'],
  ['ctrl+-', '\x1b[45;5u'],
  ['f12', '\x1b[24~'],
  ['shift-page-up', '\x1b[5;2~'],
  ['end', '\x1b[F'],
  ['ctrl+shift+left', '\x1b[1;6D'],
  ['hyper+a', undefined],
  ['constructor', undefined],
  ['', undefined],
])('%j is %j', (name, bytes) => {
  expect(keystroke(name)).toBe(bytes);
});

test('a chord keeps its keys apart, and needs them all', () => {
  expect([chord(['esc', 'x']), chord(['esc']), chord(['x', 'warp'])]).toEqual(['\x1b[27ux', '\x1b', undefined]);
});
