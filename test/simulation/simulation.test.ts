/** Set SCHEDULES to run more, and FIRST_SEED to start elsewhere or to replay a failure. */
import { afterEach, expect, test, vi } from 'vitest';
import { Fence } from '../../src/main/admission/fence.ts';
import { Guard } from '../../src/main/admission/guard.ts';
import { Submission } from '../../src/main/admission/submission.ts';
import { Calls } from '../../src/main/tracking/calls.ts';
import { SimulatedAgent } from './agent.ts';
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

afterEach(() => vi.restoreAllMocks());

test(`no promise is broken in ${SCHEDULES} schedules`, { timeout: 0 }, async () => {
  const { broken, outcomes } = await explore(FIRST_SEED, SCHEDULES);
  expect(broken).toBeNull();
  const requests = [
    'accepted',
    'canceled',
    'completed',
    'failed',
    'parked',
    'running',
    'submitting',
    'taken_over',
    'uncertain',
  ];
  expect([...outcomes].sort()).toEqual(
    ['confirmed', 'pasted', 'queued', 'refused', 'unconfirmed', ...requests.map((state) => `request ${state}`)].sort(),
  );
});

test.each([
  [28391, 'an exit during a stop hook'],
  [80043, 'a third Enter behind one that a frozen agent has just read'],
  [161181, 'a second answer behind one that a frozen agent has just read'],
])('no promise is broken by seed %i, which is rare: %s', async (seed) => {
  expect((await play(seed)).violations).toEqual([]);
});

test('without the fence, an automatic key reaches a dialog', async () => {
  vi.spyOn(Fence.prototype, 'raise').mockReturnValue(() => {});
  expect((await explore(1, 5000)).broken).toMatch(/reached a dialog|decision was pending/);
});

test('without the wait for open calls, an automatic key reaches a late dialog', async () => {
  vi.spyOn(Calls.prototype, 'anyOpen', 'get').mockReturnValue(false);
  expect((await explore(1, 5000)).broken).toMatch(/reached a dialog/);
});

test('without the last check, a key is written over a pending decision', async () => {
  vi.spyOn(Guard.prototype, 'check').mockImplementation(() => {});
  expect((await explore(1, 5000)).broken).toMatch(/reached a dialog|decision was pending/);
});

test('without the look at the kernel, what was known before a stall is acted on', async () => {
  vi.spyOn(SimulatedAgent.prototype, 'hasSentMore', 'get').mockReturnValue(false);
  expect((await explore(1, 5000)).broken).toMatch(/reached a dialog/);
});

test('if an empty composer passes for proof of a lost paste, a prompt arrives twice', async () => {
  vi.spyOn(Submission.prototype, 'absence', 'get').mockReturnValue('lost');
  const broken = [];
  for (let seed = 1; seed <= 5000 && !/arrived twice/.test(broken.at(-1) ?? ''); seed++) {
    broken.push((await play(seed)).violations.join());
  }
  expect(broken.at(-1)).toMatch(/arrived twice.*reported lost, and was taken/);
});
