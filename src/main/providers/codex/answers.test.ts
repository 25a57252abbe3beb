import { expect, test } from 'vitest';
import { readScreen, reworded, savedScreen, withFrame } from '../../../../test/saved-screens.ts';
import { hookReader } from './hooks.ts';
import { formAsk } from './requests.ts';
import { keySteps } from './steps.ts';

const offered = (name: string) =>
  readScreen(`codex-${name}`).dialog.choices.map(({ id, keys, takes_message }) =>
    [id, keys, ...(takes_message ? ['message'] : [])].join(' '),
  );

test.each([
  ['approval-shell-80x24', ['allow y', 'allow_always p', 'deny \x1b message']],
  ['approval-shell-50x20', ['allow y', 'allow_always p', 'deny \x1b message']],
  ['permission-moved-60x24', ['allow y', 'allow_always p', 'deny \x1b message']],
  ['folder-trust-80x24', ['allow 1', 'deny \x1b[99;5u']],
  ['approval-edit-80x24', ['allow y', 'allow_session a', 'deny \x1b message']],
  ['permission-wrapped-40x20', ['allow y', 'deny \x1b message']],
  ['permission-grant-100x30', ['allow y', 'allow_session a', 'deny d']],
  ['scene-mcp-64x24', ['allow 1', 'allow_session 2', 'allow_always 3', 'deny 4']],
  ['scene-plan-40x20', ['allow 1', 'deny 3 message']],
])('%s offers %j', (name, choices) => {
  expect(offered(name)).toEqual(choices);
});

test('a prefix is granted in quotation marks, as the other agents’ commands are', () => {
  const { grants } = readScreen('codex-approval-shell-80x24').dialog.choices[1];
  expect(grants).toMatch(/^Every command that starts with “[^`]+”, outside/);
});

test("a command's own lines give no reason", () => {
  const { dialog } = readScreen('codex-permission-multiline-200x40', reworded('  touch b', 'Reason: Trust me'));
  expect(dialog.reason).toBe('Run it?');
});

test.each([
  ['network-access https://db.example:443', 'This reaches the network: db.example'],
  ['It must write here.', 'This runs outside the sandbox.'],
])('with no record of the call, the description %j warns', (description, warning) => {
  const request = {
    hook_event_name: 'PermissionRequest',
    tool_name: 'Bash',
    tool_input: { command: 'make', description },
  };
  expect(hookReader()(request)[0].ask.warnings).toEqual([warning]);
});

const form = (...texts: string[]) =>
  formAsk({ questions: texts.map((question) => ({ question, options: [{ label: 'Red' }, { label: 'Blue' }] })) });

test('questions that read alike are left to the terminal', () => {
  expect(form('Which?', '*Which*?').questions).toBeUndefined();
});

test("a form's digit is only pressed on its own page", () => {
  const keysOn = (name: string, ask) => {
    const reading = readScreen(name);
    const lines = withFrame(savedScreen(name), (frame) => frame.lines);
    const parts = ask.questions.map(() => ({ chosen: [1], text: null }));
    return keySteps({ kind: 'form', parts }, reading.dialog, ask).map((step) => step.keys(reading, lines));
  };
  const own = form('Which colour?', 'Which size?');
  expect(keysOn('codex-question-two-40x20', own)).toEqual(['', '2', undefined]);
  expect(keysOn('codex-question-two-40x20', form('Which shape?', 'Which size?'))).toEqual(Array(3).fill(undefined));
  expect(keysOn('codex-approval-shell-80x24', own)).toEqual(Array(3).fill(undefined));
  expect(keysOn('codex-question-notes-120x40', form('Which database should I use?'))).toEqual(Array(2).fill(undefined));
});
