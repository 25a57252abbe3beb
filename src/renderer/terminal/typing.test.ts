import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { afterTypingElsewhere, noteKey } from './typing.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** When a flooding pane may redraw, counted from the first of these keys, which are 70 ms apart. */
async function redrawTime(typedIn, keys) {
  const start = performance.now();
  noteKey(typedIn);
  const redrawn = afterTypingElsewhere('flooding').then(() => performance.now() - start);
  for (let key = 1; key < keys; key++) {
    await vi.advanceTimersByTimeAsync(70);
    noteKey(typedIn);
  }
  await vi.runAllTimersAsync();
  return redrawn;
}

test.each([
  ['at once if the keys are its own', 'flooding', 30, 0],
  ['once the typing has stopped', 'other', 3, 540],
  ['just after a key if the typing goes on', 'other', 30, 1060],
])('a flooding pane redraws %s', async (_, typedIn, keys, ms) => {
  expect(await redrawTime(typedIn, keys)).toBe(ms);
});
