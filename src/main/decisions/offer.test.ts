import { expect, describe as group, test } from 'vitest';
import { checkedAnswer, describe, offerOf } from './offer.ts';

const [ALLOW, DENY] = [
  { id: 'allow', label: 'Allow' },
  { id: 'deny', label: 'Deny', takes_message: true },
];
const AGENT = { id: 'agt_1', name: 'one' };

function pending(ask, dialog) {
  return {
    id: 'dec_1',
    request: ask && { call: 'c', subagent: null, ask: { kind: 'permission', options: [], ...ask } },
    dialog: dialog && { kind: 'permission', choices: [], ...dialog },
    waitingHook: null,
  };
}

function question(labels, rest = {}) {
  const options = labels.map((label) => ({ label, description: '' }));
  return { text: 'Which?', header: '', options, multiple: false, free_text: true, ...rest };
}

group('what is offered', () => {
  test("is both accounts' options, in the usual order, in the hook's words and without keys", () => {
    const choices = [
      { id: 'deny', label: 'No', keys: '3', takes_message: true },
      { id: 'allow_session', label: 'Session', grants: 'npm', keys: '2' },
    ];
    expect(offerOf(pending({ options: [{ id: 'deny', label: 'Deny' }, ALLOW] }, { choices })).options).toEqual([
      ALLOW,
      { id: 'allow_session', label: 'Session', grants: 'npm' },
      DENY,
    ]);
  });

  test('is only what keys can give, once the agent has given up on its hook', () => {
    const decision = pending({ options: [ALLOW, { id: 'allow_session' }] }, { choices: [{ ...ALLOW, keys: '1' }] });
    expect(offerOf({ ...decision, isAbandoned: true }).options).toEqual([ALLOW]);
  });

  test("for a question is only the hook's options, in their own order", () => {
    const options = ['1', '2'].map((id) => ({ id, label: `Option ${id}` }));
    const choices = [{ id: '3', label: 'Type something', keys: '3' }];
    expect(offerOf(pending({ kind: 'question', options }, { choices })).options).toEqual(options);
  });

  test('is nothing behind a screen that is not recognised', () => {
    const decision = pending({ options: [ALLOW], questions: [question(['a'])] }, null);
    expect(describe(decision, AGENT, true)).toMatchObject({ options: [], questions: [], needs_user: true });
    expect(describe(decision, AGENT, false)).toMatchObject({ options: [ALLOW], needs_user: false });
  });

  test("comes with the hook's detail, either account's reason, and each warning once", () => {
    const dialog = { detail: 'cut', reason: 'Drawn', warnings: ['a', 'b'] };
    expect(describe(pending({ detail: 'whole', warnings: ['a'] }, dialog), AGENT, false)).toMatchObject({
      detail: 'whole',
      reason: 'Drawn',
      warnings: ['a', 'b'],
    });
  });
});

group('an option', () => {
  const offer = { options: [ALLOW, DENY], questions: [] };

  test.each([
    [' one\r\n\ttwo ', 'one\n two'],
    ['  ', null],
    [undefined, null],
  ])('takes the message %j as %j', (message, taken) => {
    expect(checkedAnswer({ option_id: 'deny', message }, offer)).toEqual({
      kind: 'option',
      id: 'deny',
      message: taken,
    });
  });

  test.each([
    [{}, 'Give either'],
    [{ option_id: 'deny', answers: ['a'] }, 'Give either'],
    [{ answers: ['a'] }, 'is no form'],
    [{ option_id: 'allow_always' }, 'Choose from: allow, deny.'],
    [{ option_id: 'allow', message: 'but' }, 'would not hear'],
    [{ option_id: 'deny', message: 'a\x1b[201~' }, 'control character'],
    [{ option_id: 'deny', message: 'a'.repeat(10_001) }, 'over the limit'],
  ])('is refused with a reason (%#)', (request, why) => {
    expect(() => checkedAnswer(request, offer)).toThrow(why);
  });
});

group('a form', () => {
  const questions = [question(['a', 'b'], { free_text: false }), question(['x', 'y', 'z'], { multiple: true })];
  const offer = { options: [], questions };

  test('takes labels as places in order, and anything else as own words', () => {
    expect(checkedAnswer({ answers: ['b', ['z', ' mine ', 'x']] }, offer)).toEqual({
      kind: 'form',
      parts: [
        { chosen: [1], text: null },
        { chosen: [0, 2], text: 'mine' },
      ],
    });
  });

  test.each([
    [{ answers: ['a'] }, 'There are 2, and 1 came'],
    [{ answers: ['c', 'x'] }, 'takes only its options: a, b'],
    [{ answers: [['a', 'b'], 'x'] }, 'takes only one answer.'],
    [{ answers: ['a', ['one', 'two']] }, 'one answer in your own words'],
    [{ answers: ['a', ' '] }, 'has no answer'],
    [{ answers: ['a', 'x'], message: 'and' }, 'Give either'],
    [{ option_id: '1' }, 'It is a form'],
  ])('refuses %j', (request, why) => {
    expect(() => checkedAnswer(request, offer)).toThrow(why);
  });
});

test('a command that the screen wrapped is granted as its hook wrote it', () => {
  const choices = [{ id: 'allow_always', label: 'Always', grants: 'All that starts with “npm i --save- dev”' }];
  const request = { ask: { kind: 'permission', subject: 'npm i --save-dev left-pad', options: [] } };
  expect(offerOf({ request, dialog: { choices } }).options[0].grants).toBe('All that starts with “npm i --save-dev”');
});
