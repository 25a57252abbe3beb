import { expect, test } from 'vitest';
import { gistOf } from './gist.ts';

test.each([
  ['## Back off\r\n\r\nEvery caller…', 'Plan: Back off'],
  ['\n# Plan: Back off', 'Plan: Back off'],
  ['Double the delay.\nAdd jitter.', 'Plan: Double the delay.'],
  ['', 'Review the plan'],
])('the plan %j is listed as %j', (detail, gist) => {
  expect(gistOf({ kind: 'plan', format: 'markdown', title: 'Review the plan', detail, questions: [] })).toBe(gist);
});

test('a question that was read off the screen is listed by its words', () => {
  const read = { kind: 'question', format: 'text', title: 'Question', detail: 'Fix or revert?\n1. Fix', questions: [] };
  expect(gistOf(read)).toBe('Fix or revert?');
});
