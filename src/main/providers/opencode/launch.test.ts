import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { expect, onTestFinished, test } from 'vitest';
import { opencode } from './index.ts';

const HOOK_URL = 'http://127.0.0.1:1/v1/hooks/opencode';

function launch(command: string, env = {}) {
  const scratch = mkdtempSync(join(tmpdir(), 'interlock {env:launch}-'));
  onTestFinished(() => rmSync(scratch, { recursive: true }));
  return opencode.launch({ command: command.split(' '), cwd: '/', env, scratch, hookUrl: HOOK_URL, hookCommand: '' });
}

test("our plugin follows the user's, whose other settings stay as they were written", () => {
  const theirs = '{\n// Mine\n"model": "{env:MODEL}", "plugin": ["a", ["b", {"c": 1}]],\n}';
  const { env, silenced } = launch('opencode', { OPENCODE_CONFIG_CONTENT: theirs, NO_PROXY: '.corp' });
  const { plugin } = parse(env.OPENCODE_CONFIG_CONTENT);
  expect(plugin).toEqual(['a', ['b', { c: 1 }], expect.stringMatching(/^file:[^{ ]+$/)]);
  expect(env.OPENCODE_CONFIG_CONTENT).toContain('// Mine\n"model": "{env:MODEL}"');
  expect(readFileSync(new URL(plugin[2]), 'utf8')).toContain(HOOK_URL);
  expect([env.NO_PROXY, silenced]).toEqual(['.corp,127.0.0.1', undefined]);
});

test.each([
  ['opencode --pure', {}, 'disabled_by_policy', '--pure'],
  ['opencode', { OPENCODE_PURE: 'true' }, 'disabled_by_policy', 'OPENCODE_PURE'],
  ['opencode attach http://localhost:4096', {}, 'disabled_by_policy', 'attach'],
  ['opencode', { OPENCODE_CONFIG_CONTENT: '{"model":' }, 'error', 'OPENCODE_CONFIG_CONTENT'],
  ['opencode', { OPENCODE_CONFIG_CONTENT: '{"plugin":"a"}' }, 'error', 'OPENCODE_CONFIG_CONTENT'],
])('`%s` with %j starts as it is, and says why it has no hooks', (command, env, state, cause) => {
  expect(launch(command, env)).toEqual({
    command: command.split(' '),
    env: {},
    silenced: { state, detail: expect.stringContaining(cause) },
  });
});

test.each([
  ['opencode --auto ../shop', true],
  ['opencode --agent run', true],
  ['opencode --print-logs run fix', false],
  ['opencode auth login', false],
  ['opencode --version', false],
])('whether `%s` opens a conversation, and gets hooks: %s', (command, expected) => {
  expect([opencode.isInteractive(command.split(' ')), 'OPENCODE_CONFIG_CONTENT' in launch(command).env]).toEqual([
    expected,
    expected,
  ]);
});

test.each([
  ['opencode --prompt fix -c --fork -m a/b', 'opencode -m a/b --session ID'],
  ['opencode --auto ../shop -s old', 'opencode --auto --session ID ../shop'],
  ['opencode attach -u me http://localhost:4096', 'opencode -u me --session ID attach http://localhost:4096'],
  ['opencode pr 12', 'opencode --session ID'],
  ['npx opencode-ai shop', 'npx opencode-ai shop --session ID'],
])('`%s` resumes as `%s`', (command, resumed) => {
  expect(opencode.resume(command.split(' '), 'ID').join(' ')).toBe(resumed);
});

test('a headless turn runs in the same project, with its prompt on standard input', () => {
  expect(opencode.headless.turn(['opencode', 'shop', '-m', 'a/b'], 'ID', '--help')).toEqual({
    command: 'opencode -m a/b --session ID run --format json --dir=shop'.split(' '),
    input: '--help',
  });
});
