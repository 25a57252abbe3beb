import { expect, test } from 'vitest';
import { titleOf } from './names.ts';

const START = 'Make the retries of the payment providers back off exponentially';

test.each([
  [`${START} with jitter and add tests`, `${START} with…`],
  [`${START} always and add tests`, `${START} always…`],
  [`${START} soon, everywhere`, `${START} soon…`],
  [`Fix ${'字'.repeat(80)}`, `Fix ${'字'.repeat(67)}…`],
  ['Wait for it…', 'Wait for it…'],
])('a title, which becomes a commit’s subject, is cut between words: %s', (purpose, title) => {
  expect(titleOf(purpose)).toBe(title);
});
