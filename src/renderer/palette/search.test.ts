import { expect, test } from 'vitest';
import { search } from './search.ts';

const items = [
  { id: 'right', group: 'Commands', title: 'Split right' },
  { id: 'down', group: 'Commands', title: 'Split down' },
  { id: 'api', group: 'Panes', title: 'Go to api', detail: 'storefront' },
];
const found = (query, recent = []) =>
  search(items, query, recent).map(({ heading, rows }) => [heading, ...rows.map(({ item }) => item.id)].join(' '));

test('with no query, what was used last comes first, once, if it still exists', () => {
  expect(found('', ['api', 'gone', 'down'])).toEqual(['Recent api down', 'Commands right']);
});

test('a query matches scattered letters, words in any order, and details', () => {
  expect([found('spdn'), found('right split'), found('storefr'), found('(*')]).toEqual([
    ['Matches down'],
    ['Matches right'],
    ['Matches api'],
    [],
  ]);
});

test('recent use decides between like matches', () => {
  expect([found('split', ['right']), found('split', ['down'])]).toEqual([
    ['Matches right down'],
    ['Matches down right'],
  ]);
});
