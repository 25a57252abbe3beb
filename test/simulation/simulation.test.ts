/** Set SCHEDULES to run more, and FIRST_SEED to start elsewhere or to replay a failure. */
import { expect, onTestFinished, test, vi } from 'vitest';
import { Fence } from '../../src/main/admission/fence.ts';
import { Guard } from '../../src/main/admission/guard.ts';
import { play } from './schedule.ts';

const SCHEDULES = Number(process.env.SCHEDULES ?? 5000);
const FIRST_SEED = Number(process.env.FIRST_SEED ?? 1);

/** Plays schedules until one breaks a promise. */
async function explore(firstSeed: number, schedules: number) {
  const outcomes = new Set<string>();
  for (let seed = firstSeed; seed < firstSeed + schedules; seed++) {
    const played = await play(seed);
    if (played.violations.length > 0) return { broken: `seed ${seed}: ${played.violations.join('; ')}`, outcomes };
    for (const outcome of played.outcomes) outcomes.add(outcome);
    // Nothing here waits for real time, so the test runner is given a turn now and then.
    if (seed % 100 === 0) await new Promise(setImmediate);
  }
  return { broken: null, outcomes };
}

test.for([254, 2060, 38371, 178239, 285868])(
  'schedule %i, which takes a rare path, breaks no promise',
  async (seed) => {
    expect((await play(seed)).violations).toEqual([]);
  },
);

function remove(prototype: object, method: string) {
  const spy = vi.spyOn(prototype, method).mockImplementation(() => {});
  onTestFinished(() => spy.mockRestore());
}

test(`no promise is broken in ${SCHEDULES} schedules`, { timeout: 0 }, async () => {
  const { broken, outcomes } = await explore(FIRST_SEED, SCHEDULES);
  expect(broken).toBeNull();
  expect([...outcomes].sort()).toEqual(['confirmed', 'pasted', 'refused', 'unconfirmed']);
});

test('without the fence, an automatic key reaches a dialog', async () => {
  remove(Fence.prototype, 'raise');
  expect((await explore(1, 5000)).broken).toMatch(/reached a dialog/);
});

test('without the last check, a key is written over a pending decision', async () => {
  remove(Guard.prototype, 'check');
  expect((await explore(1, 5000)).broken).toMatch(/reached a dialog|decision was pending/);
});
