import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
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
    { kind: 'call_asking', call: b.call, ask: { subject: 'b' }, reply: null, replacesDialog: true },
    { kind: 'call_asking', call: a.call },
    { kind: 'call_settled', call: a.call },
    { kind: 'call_settled', call: b.call },
  ]);
});

test("a call's result does not close the request of a later call that is just like it", () => {
  const call = [hook('BeforeTool', shell('a')), asking({ type: 'exec', command: 'a' })];
  const [first, , second, ...later] = hear(...call, ...call, hook('AfterTool', shell('a')));
  expect(first.call).not.toBe(second.call);
  expect(later.map(({ call }) => call)).toEqual([second.call, first.call]);
});

test('the request to leave plan mode ends with its call', () => {
  const exit = { tool_name: 'exit_plan_mode' };
  const events = hear(hook('BeforeTool', exit), asking({ type: 'exit_plan_mode' }), hook('AfterTool', exit));
  expect(new Set(events.map(({ call }) => call)).size).toBe(1);
});

describe('a command that the sandbox stopped', () => {
  const tool_response = { error: { type: 'sandbox_expansion_required' } };
  const stopped = [hook('BeforeTool', shell('a')), hook('AfterTool', { ...shell('a'), tool_response })];
  const expansion = asking({ type: 'sandbox_expansion' });

  test.each([expansion, asking({ type: 'exec', command: 'a' })])('asks before the notification %#', (notification) => {
    expect(hear(...stopped, notification).slice(1)).toMatchObject([
      { kind: 'call_settled' },
      { kind: 'call_starting', replacesDialog: true },
    ]);
  });

  test.each([expansion, hook('AfterTool', shell('a'))])("leaves the next call's notification alone %#", (end) => {
    expect(hear(...stopped, end, expansion).length).toBe(hear(...stopped, end).length + 1);
  });
});

describe('the prompt hook after a stop hook', () => {
  const REFUSED = '{"id":"1","type":"warning","content":"Agent execution blocked: Test it."}\n';

  function afterStop(before: string, between: string) {
    const folder = mkdtempSync(join(tmpdir(), 'interlock-test-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const [read, transcript_path] = [hookReader(), join(folder, 'chat.jsonl')];
    writeFileSync(transcript_path, before);
    read(hook('AfterAgent', { prompt_response: 'Done.', transcript_path }));
    appendFileSync(transcript_path, between);
    const later = [hook('BeforeAgent'), hook('AfterAgent', { prompt_response: 'Done.\nTested.' })];
    return later.flatMap(read);
  }

  test('is no prompt if the stop was refused, and the reply is the last one', () => {
    expect(afterStop('', REFUSED)).toMatchObject([{ kind: 'turn_ended', message: 'Tested.' }]);
  });

  test('is a prompt if only an earlier stop was refused', () => {
    expect(afterStop(REFUSED, '')).toMatchObject([{ kind: 'prompt_submitted' }, { message: 'Done.\nTested.' }]);
  });

  test.each(['/no/such/file', tmpdir(), null])('is a prompt if the conversation is at %j', (transcript_path) => {
    expect(hear(hook('AfterAgent', { transcript_path }), hook('BeforeAgent')).at(-1).kind).toBe('prompt_submitted');
  });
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
  expect(hear(asking(details))).toMatchObject([{ kind: 'call_starting', asks: null, replacesDialog: true }]);
});

test.each([
  ['Done.', 'Done.'],
  ['[no response text]', null],
])('a turn that ends with %j may have failed', (prompt_response, message) => {
  expect(hear(hook('AfterAgent', { prompt_response }))).toMatchObject([{ message, mayHaveFailed: true }]);
});
