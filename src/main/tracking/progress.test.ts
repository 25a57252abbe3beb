import { expect, test } from 'vitest';
import { Memory } from '../store/memory.ts';
import { Progress } from './progress.ts';

function setUp() {
  const progress = new Progress(new Memory(), () => 0);
  const hook = (kind, rest = {}) => progress.hearHook({ kind, session: 'one', turn: null, subagent: null, ...rest });
  return { progress, hook, view: (isStopped = false) => progress.view({ isStopped }) };
}

test.each([
  [['Fix the login', 'Add dark mode'], 'Add dark mode'],
  [['Fix the login', 'go on'], 'Fix the login'],
  [['Fix the login', '/compact keep the test names'], 'Fix the login'],
  [['Fix the login', '/etc/hosts is wrong'], '/etc/hosts is wrong'],
  [['Fix the login', 'ログイン画面を修正してください'], 'ログイン画面を修正してください'],
  [['Fix the login', '[From Interlock, not the user] You have new mail from the user.'], 'Fix the login'],
  [['hello'], 'hello'],
  [['\n\nFix\nthe \u202elogin\x07\n\nThen report.'], 'Fix the login'],
  [[`${'a'.repeat(199)}😀 and more`], `${'a'.repeat(199)}…`],
  [[' '], null],
])('after the prompts %j the subject is %j', (prompts, subject) => {
  const { hook, view } = setUp();
  for (const text of prompts) hook('prompt_submitted', { text });
  expect(view().subject).toBe(subject);
});

test('a subject ends with its conversation, and a sub-agent has none', () => {
  const { hook, view } = setUp();
  hook('prompt_submitted', { text: 'Fix the login' });
  hook('prompt_submitted', { text: 'Search the tests', session: 'child', subagent: 'child' });
  hook('session_started');
  expect(view().subject).toBe('Fix the login');
  hook('session_started', { session: 'two' });
  expect(view().subject).toBeNull();
});

test('the newest call that has not ended is shown, and none while the agent is stopped or after its turn', () => {
  const { progress, hook, view } = setUp();
  hook('call_starting', { call: 'a', summary: 'Bash: make' });
  hook('call_starting', { call: 'b', summary: 'Read: a.ts' });
  hook('call_starting', { call: 'c', summary: 'Grep: todo', subagent: 'child' });
  expect([view().doing, view(true).doing]).toEqual(['Grep: todo', null]);
  hook('subagent_ended', { subagent: 'child' });
  hook('call_settled', { call: 'b' });
  hook('call_settled', { call: 'a', mayStillRun: true });
  expect(view().doing).toBe('Bash: make');
  progress.hear({ kind: 'turn_ended' });
  expect(view().doing).toBeNull();
});
