import { expect, test } from 'vitest';
import { ageOf } from './glance.ts';

test.each([
  ['11:59:59', '<1m'],
  ['12:00:59', '<1m'],
  ['12:59:59', '59m'],
  ['13:00:00', '1h'],
  ['24:00:00', '12h'],
])('noon is, at %s, %s ago', (time, age) => {
  expect(ageOf('2026-01-01T12:00:00Z', Date.parse(`2026-01-01T${time}Z`))).toBe(age);
});
