import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { resetTimeIn } from './limits.ts';

beforeEach(() => void vi.stubEnv('TZ', 'Europe/Paris'));
afterEach(() => void vi.unstubAllEnvs());

/** 15:30:40 in Paris. */
const NOW = Date.parse('2026-12-30T14:30:40Z');

test.for([
  ["You've hit your 5-hour limit · resets 5pm (Europe/Paris)", '2026-12-30T16:00'],
  ["You've hit your limit · resets 12:10am (Europe/Paris)", '2026-12-30T23:10'],
  ["You've hit your weekly limit · resets Jan 2, 9am (Europe/Paris)", '2027-01-02T08:00'],
  ['Usage limit reached · set to continue automatically at 8:11pm', '2026-12-30T19:11'],
  ['You’ve hit your usage limit. Try again at 12:05 PM.', '2026-12-31T11:05'],
  ['Upgrade, or try again at Jul 3rd, 2027\n  8:11 AM.', '2027-07-03T06:11'],
  ['Access resets at 3:30\u202fPM GMT+1. /stats model for usage details', '2026-12-30T14:30'],
])('%s', ([words, time]) => {
  expect(resetTimeIn(words, NOW)).toBe(`${time}:00.000Z`);
});

test.for([
  'Access resets at 8:11 AM PST.',
  'resets 5pm (Asia/Tokyo)',
  'You have reached your usage limit for this billing cycle.',
  'Try again later.',
  'Your meeting is at 5pm.',
])('no time is made of: %s', (words) => {
  expect(resetTimeIn(words, NOW)).toBeNull();
});
