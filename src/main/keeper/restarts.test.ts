import { expect, test } from 'vitest';
import { afterCrash, NO_SETBACKS, waitBeforeStart } from './restarts.ts';

const waitAfter = (lives: (number | null)[]) => waitBeforeStart(lives.reduce(afterCrash, NO_SETBACKS));
const times = (count: number, ranMs: number | null) => Array(count).fill(ranMs);

test('a crash is made good at once, and a core that keeps crashing ever more slowly', () => {
  expect([1, 10, 11, 110, 10_000].map((count) => waitAfter(times(count, 500)))).toEqual([0, 0, 100, 10_000, 60_000]);
  expect(waitAfter([...times(110, 500), 30_000])).toBe(0);
});

test('after eight cores in a row that never ran, none is started', () => {
  expect([1, 7, 8].map((count) => waitAfter(times(count, null)))).toEqual([250, 1750, null]);
  expect(waitAfter([...times(7, null), 500, null])).toBe(250);
});
