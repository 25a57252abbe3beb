import { describe, expect, test } from 'vitest';
import { hookReader } from './hooks.ts';

const hook = (hook_event_name, fields = {}) => ({ session_id: 's', hook_event_name, ...fields });
const prompt = hook('UserPromptSubmit', { prompt: [{ type: 'text', text: 'hi' }, { type: 'image_url' }] });
const turn = (turn_id, origin_kind = 'user') => hook('TurnStarted', { turn_id, origin_kind });
const subagentTurn = hook('TurnStarted', { turn_id: 0, origin_kind: 'system_trigger', origin_name: 'subagent' });
const [stop, spawn, report] = ['Stop', 'SubagentStart', 'SubagentStop'].map((name) => hook(name));
const interrupt = (turn_id) => hook('Interrupt', { turn_id });
const bash = { tool_name: 'Bash', tool_input: { command: 'ls' }, tool_call_id: 'c' };

const hear = (...payloads) => payloads.flatMap(hookReader());

/** The main agent's events, each as the position of its payload and its kind. */
function mainAgentHears(...payloads) {
  const read = hookReader();
  return payloads
    .flatMap((payload, index) => read(payload).flatMap(({ subagent, kind }) => (subagent ? [] : `${index} ${kind}`)))
    .join(', ');
}

describe('whose turn ends', () => {
  test.each([
    ['a sub-agent in the foreground', [prompt, turn(0), spawn, subagentTurn, stop, report, stop], 6],
    [
      'three sub-agents',
      [prompt, spawn, spawn, subagentTurn, spawn, stop, stop, report, stop, report, report, stop],
      11,
    ],
    ['a sub-agent whose start is heard late', [prompt, subagentTurn, stop, spawn, report, stop], 5],
    ['a sub-agent that fails', [prompt, spawn, hook('StopFailure'), stop], 3],
    ['Esc during a sub-agent', [prompt, turn(3), spawn, interrupt(0), interrupt(3)], 4],
  ])('the main turn ends once, last, after %s', (_case, payloads, last) => {
    expect(mainAgentHears(...payloads)).toBe(`0 prompt_submitted, ${last} turn_ended`);
  });

  test('a side question does not end the turn that it interrupts', () => {
    expect(mainAgentHears(prompt, turn(0), prompt, turn(0), stop, stop)).toBe(
      '0 prompt_submitted, 2 prompt_submitted, 5 turn_ended',
    );
  });

  test('a side question at rest ends what its prompt began', () => {
    expect(mainAgentHears(prompt, turn(0), stop, prompt, turn(0), stop)).toContain('5 turn_ended');
  });

  test("a background agent's Stop does not end the turn of a later prompt", () => {
    expect(mainAgentHears(prompt, turn(0), spawn, stop, prompt, turn(1), stop, report, stop)).toBe(
      '0 prompt_submitted, 4 prompt_submitted, 8 turn_ended',
    );
  });

  test("a background agent's call opens no turn of the main agent's", () => {
    expect(mainAgentHears(prompt, spawn, stop, hook('PreToolUse', bash))).toBe('0 prompt_submitted');
  });

  test('a new session starts the count again, and outlives the end of the old one', () => {
    const next = hook('SessionStart', { session_id: 'next' });
    expect(mainAgentHears(spawn, next, hook('SessionEnd'), { ...stop, session_id: 'next' })).toBe(
      '1 session_started, 3 turn_ended',
    );
  });
});

describe('hooks that come late', () => {
  test('TurnStarted does not reopen a finished turn', () => {
    expect(mainAgentHears(prompt, stop, turn(0), stop, turn(1, 'task'), turn(2, 'task'), turn(2, 'task'))).toBe(
      '0 prompt_submitted, 1 turn_ended, 3 turn_ended, 5 turn_started',
    );
  });

  test('an interruption does not end the queued turn that followed it', () => {
    expect(mainAgentHears(prompt, turn(0), prompt, interrupt(0), turn(1), interrupt(0))).not.toContain('turn_ended');
  });

  test('a request does not come back after its answer', () => {
    expect(mainAgentHears(hook('PermissionResult', bash), hook('PermissionRequest', bash))).toBe('0 call_settled');
  });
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
