import { expect, test } from 'vitest';
import { providerById } from './registry.ts';

test.for([
  ['claude', 'claude --verbose fix --model opus -c', 'claude --verbose --model opus --resume ID'],
  ['claude', 'claude --add-dir a b --resume old --session-id=x -- fix', 'claude --add-dir a b --resume ID'],
  ['claude', 'npx claude-code --model opus', 'npx claude-code --model opus --resume ID'],
  ['claude', 'claude -w --tmux --model opus', 'claude --model opus --resume ID'],
  ['claude', 'claude --cloud fix', 'claude --resume ID'],
  ['codex', 'codex --yolo fix', 'codex --yolo resume ID'],
  ['kimi', 'kimi --agent reviewer -C --plan', 'kimi --plan -S ID'],
  ['codex', 'codex -c a=b resume --last -i a.png b.png --search fix', 'codex -c a=b --search resume ID'],
  ['kimi', 'mise exec -- kimi -S old -y', 'mise exec -- kimi -y -S ID'],
])('%s: "%s" resumes as "%s", with no prompt replayed', ([profile, command, resumed]) => {
  expect(providerById(profile).resume(command.split(' '), 'ID').join(' ')).toBe(resumed);
});

test('with no conversation to resume, the first prompt is still not replayed', () => {
  expect(providerById('claude').resume(['claude', '--model', 'opus', 'delete the logs'], null)).toEqual([
    'claude',
    '--model',
    'opus',
  ]);
});

test.for([
  ['claude', '--worktree', 'docs'],
  ['kimi', '--agent', 'reviewer'],
])('%s keeps %s for a new conversation', (command) => {
  expect(providerById(command[0]).resume(command, null)).toEqual(command);
});

test.for([
  ['claude --dangerously-skip-permissions mcp list', false],
  ['claude --background fix', false],
  ['claude --name mcp', true],
  ['codex --yolo exec fix', false],
  ['kimi --yolo doctor', false],
  ['kimi --yolo -m k2', true],
])('whether "%s" opens a conversation, and so is started again: %s', ([line, expected]) => {
  const command = line.split(' ');
  expect(providerById(command[0]).isInteractive(command)).toBe(expected);
});
