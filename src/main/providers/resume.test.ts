import { expect, test } from 'vitest';
import { providerById } from './registry.ts';

test.for([
  ['claude', 'claude --verbose fix --model opus -c', 'claude --verbose --model opus --resume ID'],
  ['claude', 'claude --add-dir a b --resume old --session-id=x -- fix', 'claude --add-dir a b --resume ID'],
  ['claude', 'npx claude-code --model opus', 'npx claude-code --model opus --resume ID'],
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
