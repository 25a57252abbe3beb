import { expect, test } from 'vitest';
import { readScreen, savedScreen, withFrame } from '../../../../test/saved-screens.ts';
import type { KeyStep } from '../answer.ts';
import { keySteps, replyTo } from './answers.ts';
import { permissionAskOf, questionAskOf } from './asks.ts';
import { Payload } from './payload.ts';
import { read } from './screen.ts';

const on = (name: string, step: KeyStep) =>
  withFrame(savedScreen(`opencode-${name}`), (frame) => step.keys(read(frame), frame.lines));
const option = (id: string) => ({ kind: 'option', id, message: null }) as const;
const permission = (fields: object, args = {}) => permissionAskOf(Payload.parse({ type: 'asked', ...fields }), args);
const asking = (...questions: object[]) => questionAskOf(Payload.parse({ type: 'asked', questions }));

test.each([
  ['edit', ['*'], 'Every edit and write of any file, in all conversations until opencode exits'],
  ['bash', ['git log *', 'wc *'], 'Every command that matches “git log *” or “wc *”, in all'],
  ['notes_add', ['*'], 'Every use of notes_add, in all'],
])('%s for the session with %j grants "%s"', (kind, always, words) => {
  expect(permission({ permission: kind, always }).options.at(-1)).toMatchObject({
    id: kind === 'edit' ? 'allow_edits' : 'allow_session',
    grants: expect.stringContaining(words),
  });
});

test('a request that does not say what the session would cover is not offered for it', () => {
  expect(permission({ permission: 'bash' }).options.map(({ id }) => id)).toEqual(['allow', 'deny']);
});

test.each([
  ['webfetch', 'https://example.com/a', 'This reaches the network: example.com'],
  ['external_directory', '/etc/*', 'This is outside the agent’s folder: /etc'],
])('%s of %s is warned of', (kind, pattern, warning) => {
  expect(permission({ permission: kind, patterns: [pattern] }).warnings).toEqual([warning]);
});

test('the Enter that allows for the session goes only to the page that confirms it', () => {
  const [, confirm] = keySteps(option('allow_session'), readScreen('opencode-permission-bash-80x24').dialog, null);
  const pages = ['permission-always-80x24', 'permission-bash-80x24', 'permission-rejection-80x24', 'denied-80x24'];
  expect(pages.map((name) => on(name, confirm))).toEqual(['\r', undefined, undefined, undefined]);
});

test('a numbered option is answered by its label, and a plan by keys', () => {
  const options = [{ label: 'Yes' }, { label: 'No' }];
  const ask = asking({ question: 'Sure?', options, custom: false });
  expect([replyTo(ask, option('2')), ask.questions[0].free_text]).toEqual([{ answers: [['No']] }, false]);
  const plan = asking({ question: 'Plan at a.md is complete. Would you like to switch?', options });
  expect(replyTo(plan, option('deny'))).toBeNull();
});

test('under --mini, a scroll bar is no part of a dialog', () => {
  const y = withFrame(savedScreen('opencode-mini-permission-100x30'), ({ lines }) => lines.indexOf('  $ touch x'));
  const { dialog } = readScreen('opencode-mini-permission-100x30', ({ lines, cells }) => ({
    lines: lines.with(y, `${lines[y].padEnd(96)}█`),
    cells: (row) => (row === y ? cells(y).with(96, { ...cells(y)[96], text: '█' }) : cells(row)),
  }));
  expect(dialog.subject).toEqual({ kind: 'command', rows: ['touch x'] });
});

test("a command's description is its reason, and another tool's is not", () => {
  const reasons = ['bash', 'notes_add'].map((kind) => permission({ permission: kind }, { description: 'Tidy' }).reason);
  expect(reasons).toEqual(['Tidy', null]);
});
