import { expect, test } from 'vitest';
import { hookReader } from './hooks.ts';

const hook = (hook_event_name, fields = {}) => ({ session_id: 's', hook_event_name, ...fields });
const prompt = hook('UserPromptSubmit', { prompt: [{ type: 'text', text: 'hi' }, { type: 'image_url' }] });
const bash = { tool_name: 'Bash', tool_input: { command: 'ls' }, tool_call_id: 'c' };

const hear = (...payloads) => payloads.flatMap(hookReader());

const kinds = (...payloads) => hear(...payloads).map(({ kind }) => kind);

test('a new session outlives the late hooks of the old one', () => {
  const next = (name) => hook(name, { session_id: 'next' });
  expect(kinds(prompt, next('SessionStart'), hook('SessionEnd'), hook('Stop'), next('Stop'))).toEqual([
    'prompt_submitted',
    'session_started',
    'turn_ended',
  ]);
});

test('a request does not come back after its answer', () => {
  expect(kinds(hook('PreToolUse', bash), hook('PermissionResult', bash), hook('PermissionRequest', bash))).toEqual([
    'call_starting',
    'call_settled',
  ]);
});

test('a prompt is read from its parts', () => {
  expect(hear(prompt)).toMatchObject([{ text: 'hi' }]);
});

test('requests name their agent, and a plan is read from what is displayed', () => {
  const plan = { tool_name: 'ExitPlanMode', tool_call_id: 'p', display: { kind: 'plan_review', plan: '# Plan' } };
  expect(
    hear(
      hook('PermissionRequest', { ...bash, agent_id: 'agent-1' }),
      hook('PermissionRequest', { ...plan, agent_id: 'main' }),
    ),
  ).toMatchObject([
    { subagent: 'agent-1', call: 'c', reply: null, ask: { subject: 'ls' } },
    { subagent: null, ask: { kind: 'plan', detail: '# Plan' } },
  ]);
});

test('a question is announced by its pre-tool hook', () => {
  const call = { tool_name: 'AskUserQuestion', tool_input: { questions: [{ question: 'Why?' }] }, tool_call_id: 'c' };
  expect(hear(hook('PreToolUse', call))).toMatchObject([{ asks: { subject: 'Why?' } }]);
});

test.each([
  ['401 Bad key', 'authentication_failed'],
  ['429 Slow down', 'rate_limit'],
  ['403 You have reached your usage limit', 'rate_limit'],
  ['APIProviderRateLimitError', 'rate_limit'],
  ['OAuth token expired', 'authentication_failed'],
  ['503 Busy', 'server_error'],
  ['No route', 'unknown'],
])('the failure "%s" is %s', (error_message, errorClass) => {
  expect(hear(hook('StopFailure', { error_message }))).toMatchObject([{ result: 'known_failure', errorClass }]);
});
