import { expect, test } from 'vitest';
import { askOf, commandAsk, editAsk, questionAsk, writeAsk } from './asks.ts';

test('an edit reads as a diff', () => {
  expect(editAsk({ file_path: 'a.ts', old_string: 'keep\nold\n', new_string: 'keep\nnew\n' })).toMatchObject({
    subject: 'a.ts',
    detail: '--- a.ts\n+++ a.ts\n keep\n-old\n+new',
  });
});

test('a long file is shown whole', () => {
  const lines = Array.from({ length: 5000 }, (_, n) => `line ${n}`);
  const { detail } = writeAsk({ path: 'a', content: lines.join('\r\n') });
  expect(detail.split('\n').slice(2)).toEqual(lines.map((line) => `+${line}`));
});

test.each(['mcp__notes__add', 'Bash', 'constructor'])('input that is not understood is shown as it is (%s)', (tool) => {
  const call = { tool_name: tool, tool_input: { script: [1] }, tool_use_id: null };
  const { subject, detail } = askOf(call, new Map([['Bash', commandAsk]]));
  expect([subject, JSON.parse(detail)]).toEqual([tool, { script: [1] }]);
});

test('only one single-choice question can be answered from its card', () => {
  const question = { question: 'Which?', options: [{ label: 'This', description: 'Near' }, { label: 'That' }] };
  expect(questionAsk({ questions: [question] })).toMatchObject({
    detail: 'Which?\n1. This: Near\n2. That',
    options: [
      { id: '1', label: 'This' },
      { id: '2', label: 'That' },
    ],
  });
  for (const questions of [
    [question, question],
    [{ ...question, multiSelect: true }],
    [{ ...question, multi_select: true }],
    7,
  ]) {
    expect(questionAsk({ questions }).options).toEqual([]);
  }
});
