import { expect, test } from 'vitest';
import type { PermissionMode } from '../../shared/agents.ts';
import { builtIn, providerById } from './registry.ts';
import { withStartOptions } from './start-options.ts';

function commandFor(line: string, permission_mode?: PermissionMode, model?: string) {
  const command = line.split(' ');
  return withStartOptions(command, { model, permission_mode }, builtIn(command[0]) ?? providerById('shell')).join(' ');
}

test('with nothing chosen, no flag is added or taken away', () => {
  expect(commandFor('claude')).toBe('claude');
  expect(commandFor('codex --yolo -m a')).toBe('codex --yolo -m a');
});

test("a choice replaces the command's own flags for it, and leaves the rest", () => {
  expect(commandFor('claude --dangerously-skip-permissions hi --model=a', 'ask')).toBe(
    'claude hi --model=a --permission-mode manual',
  );
  expect(commandFor('codex --yolo -m a --search -- -m', 'ask', 'b')).toBe(
    'codex --search --model b --sandbox read-only --ask-for-approval on-request -- -m',
  );
  expect(commandFor('gemini -y -m a', undefined, 'pro')).toBe('gemini -y --model pro');
});

test('a choice that the agent does not have is refused', () => {
  expect(() => commandFor('kimi', 'edits')).toThrow(
    'Kimi Code has no permission mode "edits". Its modes are plan, auto, skip.',
  );
  expect(() => commandFor('bash', undefined, 'opus')).toThrow('Shell has no model or permission mode to choose.');
});
