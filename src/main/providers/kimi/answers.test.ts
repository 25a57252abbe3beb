import { expect, test } from 'vitest';
import { readScreen, reworded, savedScreen, withFrame } from '../../../../test/saved-screens.ts';
import type { Answer, KeyStep } from '../answer.ts';
import { keySteps } from './answers.ts';
import { permissionAskOf, questionAskOf } from './asks.ts';
import { read } from './screen.ts';

const on = (name: string, step: KeyStep) =>
  withFrame(savedScreen(`kimi-${name}`), (frame) => step.keys(read(frame), frame.lines));
const stepsOn = (name: string, answer: Answer, ask = null) => keySteps(answer, readScreen(`kimi-${name}`).dialog, ask);
const bash = (tool_input) => permissionAskOf({ tool_name: 'Bash', tool_input, tool_use_id: null }, '/demo');

test("a denial's reason goes only into its own dialog's field, and Enter waits until it is seen there", () => {
  const steps = stepsOn('approve-feedback-120x40', { kind: 'option', id: 'deny', message: 'Not\nnow' });
  expect(steps.slice(1).map((step) => on('approve-feedback-120x40', step))).toEqual([
    '',
    '\x1b[200~Not now\x1b[201~',
    undefined,
  ]);
  for (const other of ['approve-bash-80x24', 'plan-40x24', 'question-review-80x24', 'idle-fresh-80x24']) {
    expect(steps.flatMap((step) => on(other, step) ?? [])).toEqual([]);
  }
});

test("a form's keys go only to its own pages", () => {
  const options = [{ label: 'Red' }, { label: 'Blue' }];
  const ask = questionAskOf({ questions: [{ question: 'Which colours?', options, multi_select: true }] });
  const steps = stepsOn('question-multi-40x24', { kind: 'form', parts: [{ chosen: [1], text: null }] }, ask);
  expect(steps.map((step) => on('question-multi-40x24', step))).toEqual(['', '', '2', undefined, undefined, undefined]);
  for (const other of ['question-two-40x24', 'approve-bash-80x24', 'idle-fresh-80x24']) {
    expect(steps.flatMap((step) => on(other, step) ?? [])).toEqual([]);
  }
});

test('a folder can be trusted only while all that the dialog says is in view', () => {
  const ids = (alter?) => readScreen('kimi-trust-80x24', alter).dialog.choices.map(({ id }) => id);
  expect([ids(), ids(reworded('Trust this folder?', 'notes (stdio)'))]).toEqual([['allow', 'deny'], []]);
});

test('a long command says that the session covers those that wait and start alike', () => {
  const grants = (length: number) => bash({ command: 'a'.repeat(length) }).options.at(-1).grants;
  expect([50, 51].map((length) => grants(length).includes('already waiting'))).toEqual([false, true]);
});

test('a tool whose rule is not known is not offered for the session', () => {
  const { options } = permissionAskOf({ tool_name: 'CronCreate', tool_input: {}, tool_use_id: null }, null);
  expect(options.map(({ id }) => id)).toEqual(['allow', 'deny']);
});

test.each([
  ['/demo', 'Run a command', undefined],
  ['/demo/..notes', 'Run a command in ..notes', undefined],
  ['/etc', 'Run a command in /etc', ['This is outside the agent’s folder: /etc']],
])('a command that runs in %s is titled %j', (cwd, title, warnings) => {
  const ask = bash({ command: 'ls', cwd });
  expect([ask.title, ask.warnings]).toEqual([title, warnings]);
});
