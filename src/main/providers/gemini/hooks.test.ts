import { expect, test } from 'vitest';
import { hookReader } from './hooks.ts';

const hook = (hook_event_name, fields = {}) => ({ session_id: 's', hook_event_name, ...fields });
const shell = (command) => ({ tool_name: 'run_shell_command', tool_input: { command } });
const asking = (details) => hook('Notification', { notification_type: 'ToolPermission', details });
const note = (text) =>
  hook('BeforeTool', {
    tool_name: 'mcp_notes_add',
    tool_input: { text },
    mcp_context: { server_name: 'notes', tool_name: 'add' },
  });
const ASKING_NOTE = asking({ type: 'mcp', serverName: 'notes', toolName: 'add' });

const hear = (...payloads) => payloads.flatMap(hookReader());
const lastAsk = (...payloads) => hear(...payloads).at(-1).ask;

test('each call keeps one id through its hooks, in whatever order they come', () => {
  const [a, b, ...later] = hear(
    hook('BeforeTool', shell('a')),
    hook('BeforeTool', shell('b')),
    asking({ type: 'exec', command: 'b' }),
    asking({ type: 'exec', command: 'a' }),
    hook('AfterTool', shell('a')),
    hook('AfterTool', shell('b')),
  );
  expect(a.call).not.toBe(b.call);
  expect(later).toMatchObject([
    { kind: 'call_asking', call: b.call, ask: { subject: 'b' }, reply: null, takesTurns: true },
    { kind: 'call_asking', call: a.call },
    { kind: 'call_settled', call: a.call },
    { kind: 'call_settled', call: b.call },
  ]);
});

test('a denied call, which no hook ends, is not taken for the same call made again', () => {
  const call = [hook('BeforeTool', shell('a')), asking({ type: 'exec', command: 'a' })];
  const [denied, , again, ...later] = hear(...call, ...call, hook('AfterTool', shell('a')));
  expect(denied.call).not.toBe(again.call);
  expect(later.map(({ call }) => call)).toEqual([again.call, again.call]);
});

test('an edit is shown as the diff that would be applied', () => {
  const fileDiff = 'Index: a\n=====\n--- a\tCurrent\n+++ a\tProposed\n@@ -1,1 +1,1 @@\n-old\n+new\n';
  expect(lastAsk(asking({ type: 'edit', filePath: '/demo/a', fileDiff, originalContent: 'old\n' }))).toMatchObject({
    title: 'Edit /demo/a',
    detail: '--- /demo/a\n+++ /demo/a\n@@ -1,1 +1,1 @@\n-old\n+new',
  });
});

test("an MCP tool is shown with its input, or with every input that may be this request's", () => {
  expect(lastAsk(note('one'), ASKING_NOTE)).toMatchObject({
    subject: 'mcp__notes__add',
    detail: '{\n  "text": "one"\n}',
  });
  expect(lastAsk(note('one'), note('two'), ASKING_NOTE).detail).toMatch(/does not say which.*one.*two/s);
  expect(lastAsk(note('one'), hook('BeforeAgent'), note('two'), ASKING_NOTE).detail).not.toContain('one');
});

test.each([
  ['choice', ['Amber']],
  ['yesno', ['Yes', 'No']],
  ['text', []],
])('a question of the type %s offers %j', (type, labels) => {
  const tool_input = { questions: [{ question: 'Which?', type, options: [{ label: 'Amber' }] }] };
  const { options } = lastAsk(hook('BeforeTool', { tool_name: 'ask_user', tool_input }), asking({ type: 'ask_user' }));
  expect(options.map(({ label }) => label)).toEqual(labels);
});

test.each([{ type: 'exit_plan_mode' }, { type: 'exec' }, null])('the fence holds a request of %j', (details) => {
  expect(hear(asking(details))).toMatchObject([{ kind: 'call_starting', asks: null, takesTurns: true }]);
});

test.each([
  ['Done.', 'Done.'],
  ['[no response text]', null],
])('a turn that ends with %j may have failed', (prompt_response, message) => {
  expect(hear(hook('AfterAgent', { prompt_response }))).toMatchObject([{ message, mayHaveFailed: true }]);
});
