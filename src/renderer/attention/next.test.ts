import { expect, test } from 'vitest';
import { EMPTY_QUEUE } from '../../shared/requests.ts';
import { nextInLine } from './next.ts';

const agent = (id, waits) => ({
  id,
  exit_code: null,
  decisions: waits ? [{ needs_user: true }] : [],
  state: {},
  queue: EMPTY_QUEUE,
});
const agents = [agent('news', false), agent('a', true), agent('quiet', false), agent('b', true)];

test('the key visits what waits, then what is unread, and comes round', () => {
  const from = (active) => nextInLine(agents, new Set(['news', 'a']), active).id;
  expect(['quiet', 'a', 'b', 'news'].map(from)).toEqual(['a', 'b', 'news', 'a']);
});

test('it leads nowhere while nothing needs the user', () => {
  expect(nextInLine([agent('quiet', false)], new Set(), 'quiet')).toBeUndefined();
});
