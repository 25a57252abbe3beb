import { expect, test } from 'vitest';
import { hookReader } from './hooks.ts';

const hear = (hook_event_name, fields = {}) =>
  hookReader()({ session_id: 's', turn_id: 't', hook_event_name, ...fields });

test('a patch is shown whole, and its dialog is known by the first file', () => {
  const command = '*** Begin Patch\n*** Update File: src/a b.ts\n@@\n-x\n+y\n*** Delete File: c\n*** End Patch';
  const detail = '--- src/a b.ts\n+++ src/a b.ts\n@@\n-x\n+y\n\n--- c\n+++ /dev/null';
  expect(hear('PermissionRequest', { tool_name: 'apply_patch', tool_input: { command } })).toMatchObject([
    { turn: 't', reply: null, ask: { title: 'Edit 2 files', subject: 'src/a b.ts', detail, format: 'diff' } },
  ]);
});

test('a question is announced by its pre-tool hook', () => {
  const call = { tool_name: 'request_user_input', tool_input: { questions: [{ question: 'Why?' }] }, tool_use_id: 'c' };
  expect(hear('PreToolUse', call)).toMatchObject([{ call: 'c', asks: { kind: 'question', subject: 'Why?' } }]);
});

test.each([
  ['Stop', 'success'],
  ['Interrupt', 'interrupted'],
])('%s ends the turn', (name, result) => {
  expect(hear(name)).toMatchObject([{ kind: 'turn_ended', result }]);
});

test('a failed model request does not end the turn, since it may be retried', () => {
  expect(hear('PostModelRequest', { status: 'failed', error: '429', attempt_number: 1 })).toEqual([]);
});

test.each(['UserPromptSubmit', 'Stop', 'Interrupt'])("a sub-agent's %s is not the parent's", (name) => {
  expect(hear(name, { agent_id: 'a', prompt: 'hi' })).toEqual([]);
});

test.each([
  ['Bash', true],
  ['apply_patch', true],
  ['multi_agent_v1wait_agent', true],
  ['mcp__notes__add_note', undefined],
  ['request_permissions', undefined],
  ['a_tool_of_next_year', undefined],
])('that a call to %s asks only by hook is %s', (tool_name, asksByHook) => {
  expect(hear('PreToolUse', { tool_name })[0].asksByHook).toBe(asksByHook);
});
