import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { headless } from './headless.ts';
import { hookEvents } from './hooks.ts';
import { pi } from './index.ts';
import { remappedKeys } from './keys.ts';

const launched = (line: string) =>
  pi
    .launch({ command: line.split(' '), cwd: '/', env: {}, appRoot: '/app', scratch: '', hookUrl: '', hookCommand: '' })
    .command.join(' ');

const askOf = (dialog: object) => {
  const [event] = hookEvents({ type: 'dialog_opening', call: 'one', options: ['Yes', 'No'], ...dialog });
  return event?.kind === 'call_asking' ? event.ask : null;
};

test.each([
  ['pi -e mine.ts', 'pi --extension /app/resources/preload/pi.js -e mine.ts'],
  ['npx some-pi -- hello', 'npx some-pi --extension /app/resources/preload/pi.js -- hello'],
  ['pi install npm:gate', 'pi install npm:gate'],
  ['pi -p hello', 'pi -p hello'],
])('`%s` starts as `%s`', (line, expected) => {
  expect(launched(line)).toBe(expected);
});

test('a restart keeps the flags, and replays no prompt or file', () => {
  const command = ['pi', '-c', '-e', 'mine.ts', '--name', 'Paint', '--offline', 'fix it', '@notes.md'];
  expect(pi.resume?.(command, 'ID')).toEqual(['pi', '-e', 'mine.ts', '--offline', '--session', 'ID']);
});

test("a permission's card has the extension's words and the whole call", () => {
  const text = '\x1b[31mDangerous command:\x1b[0m\n\n  rm -r…\n\nAllow?';
  expect(askOf({ text, tool: 'bash', input: { command: 'rm -r build' } })).toMatchObject({
    kind: 'permission',
    title: 'Dangerous command:',
    reason: 'rm -r…\n\nAllow?',
    detail: 'rm -r build',
  });
});

test("a card shows each of an edit's replacements", () => {
  const edits = [
    { oldText: 'a', newText: 'b' },
    { oldText: 'c', newText: 'd' },
  ];
  expect(askOf({ text: 'Edit?', tool: 'edit', input: { path: 'f', edits } })?.detail).toMatch(/-a\n\+b\n.*-c\n\+d$/s);
});

test('any other choice about a call keeps its own options', () => {
  const options = ['Never', 'Always'];
  expect(askOf({ text: 'Run it?', options, tool: 'bash', input: { command: 'make' } })).toMatchObject({
    kind: 'question',
    detail: 'Run it?\n\nmake',
    options: [
      { id: '1', label: 'Never' },
      { id: '2', label: 'Always' },
    ],
  });
});

test('a call is open unless the extension could hold every dialog', () => {
  const call = { type: 'call_starting', call: 'one', tool: 'bash' };
  expect(hookEvents({ ...call, holdsDialogs: true })).toMatchObject([{ asksByHook: true }]);
  expect(hookEvents(call)[0]).not.toHaveProperty('asksByHook');
});

test('headless, a reply takes back the error of an earlier try', () => {
  const reply = (stopReason: string) =>
    headless.read({
      type: 'message_end',
      message: { role: 'assistant', content: [], stopReason, errorMessage: '529' },
    });
  expect([...reply('error'), ...reply('stop')]).toEqual([{ kind: 'error', text: '529' }, { kind: 'recovered' }]);
});

test.each([
  [{}, {}],
  [
    { 'app.message.followUp': ['ctrl+q'], interrupt: 'f8' },
    { submit: '\x1b[113;5u', interrupt: '\x1b[19~' },
  ],
  [{ 'app.message.followUp': [] }, { submit: '\r' }],
])('the keymap %j changes %j', (bindings, keys) => {
  const folder = mkdtempSync(join(tmpdir(), 'pi-keys-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'keybindings.json'), JSON.stringify(bindings));
  expect(remappedKeys({ command: ['pi', '--agent-dir', folder], cwd: '/', env: {} })).toEqual(keys);
});
