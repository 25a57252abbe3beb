import { describe, expect, test } from 'vitest';
import { hookReader } from './hooks.ts';

function reader() {
  const read = hookReader();
  return (hook_event_name, fields = {}) => read({ session_id: 's', prompt_id: 'p', hook_event_name, ...fields });
}

const touch = { tool_name: 'Bash', tool_input: { command: 'touch a' } };
const decisionOf = (event, option) =>
  event.reply({ kind: 'option', id: option, message: null }).hookSpecificOutput.decision;

describe('payloads', () => {
  test.each([null, [], 'Stop', {}, { hook_event_name: 1 }])('%j is refused', (payload) => {
    expect(() => hookReader()(payload)).toThrow();
  });

  test('an event needs nothing but its name', () => {
    expect(hookReader()({ hook_event_name: 'Stop' })).toMatchObject([
      { result: 'success', turn: null, background: null },
    ]);
  });

  test.each([
    ['Notification', { notification_type: 'idle_prompt' }],
    ['SomethingNew', {}],
    ['SubagentStop', { agent_id: 'a', agent_type: '' }],
    ['SessionStart', { source: 'compact' }],
    ['Stop', { agent_id: 'a' }],
    ['UserPromptSubmit', { agent_id: 'a', prompt: 'hi' }],
  ])('%s with %j says nothing', (name, fields) => {
    expect(reader()(name, fields)).toEqual([]);
  });
});

describe('turns', () => {
  test('a collapsed paste is reported without its tags', () => {
    const prompt = 'Do it: <pasted_content id="7">\na\nb\n</pasted_content id="7">';
    expect(reader()('UserPromptSubmit', { prompt })).toEqual([
      { session: 's', turn: 'p', subagent: null, kind: 'prompt_submitted', text: 'Do it: a\nb' },
    ]);
  });

  test("a background task's report is nobody's prompt", () => {
    expect(reader()('UserPromptSubmit', { prompt: '<task-notification>\n' })).toMatchObject([{ kind: 'turn_started' }]);
  });

  test('an ending says how it went and whether work goes on', () => {
    const hear = reader();
    expect([
      ...hear('Stop', { last_assistant_message: 'Bye', background_tasks: [{ id: 'a' }] }),
      ...hear('StopFailure', { error: 'rate_limit' }),
      ...hear('StopFailure', { error: 'billing_error' }),
    ]).toMatchObject([
      { result: 'success', message: 'Bye', background: true },
      { result: 'known_failure', errorClass: 'rate_limit' },
      { result: 'known_failure', errorClass: 'unknown' },
    ]);
  });
});

describe('requests', () => {
  test('a permission is answered through the hook, and only `allow` allows', () => {
    const hear = reader();
    hear('PreToolUse', { ...touch, tool_use_id: 't1' });
    const [asking] = hear('PermissionRequest', touch);
    expect(asking).toMatchObject({ kind: 'call_asking', call: 't1', ask: { subject: 'touch a' } });
    expect(['allow', 'deny'].map((id) => decisionOf(asking, id).behavior)).toEqual(['allow', 'deny']);
    expect(asking.reply({ kind: 'option', id: '1', message: null })).toBeNull();
  });

  test("a question's answer goes back with its input", () => {
    const questions = [{ question: 'Which?', options: [{ label: 'This' }, { label: 'That' }] }];
    const [asking] = reader()('PermissionRequest', { tool_name: 'AskUserQuestion', tool_input: { questions } });
    expect(decisionOf(asking, '2')).toEqual({
      behavior: 'allow',
      updatedInput: { questions, answers: { 'Which?': 'That' } },
    });
  });

  test('no hook waits for a sub-agent, or for leaving plan mode with no plan', () => {
    const hear = reader();
    expect([
      ...hear('PermissionRequest', { ...touch, agent_id: 'a' }),
      ...hear('PermissionRequest', { tool_name: 'ExitPlanMode', tool_input: {} }),
    ]).toMatchObject([
      { subagent: 'a', reply: null },
      { ask: { kind: 'plan', options: [], subject: '' }, reply: null },
    ]);
  });

  test('the end of a batch settles the calls that never ran', () => {
    const hear = reader();
    const tool_calls = ['t1', 't2'].map((tool_use_id) => ({ ...touch, tool_use_id }));
    hear('PostToolUse', tool_calls[0]);
    expect(hear('PostToolBatch', { tool_calls })).toMatchObject([{ kind: 'call_settled', call: 't2' }]);
  });
});
