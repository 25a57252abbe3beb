import { expect, test } from 'vitest';
import { hookReader } from './hooks.ts';
import { paste } from './keys.ts';
import { isInteractive } from './launch.ts';
import { replyIn } from './log.ts';

test('a call that a rule allows is no request, and a notice picks its own call', () => {
  const read = hookReader();
  const hear = (hook: string, payload: object) => read({ hook, payload: { sessionId: 's', ...payload } });
  const [, second] = ['ls', 'rm x'].map((command) => {
    const [started] = hear('preToolUse', { toolName: 'bash', toolArgs: { command } });
    const checked = hear('permissionRequest', { toolName: 'bash', toolInput: { command } });
    expect(checked).toMatchObject([{ kind: 'call_starting', call: started.call, asks: null }]);
    return started.call;
  });
  const notice = { notification_type: 'permission_prompt', message: 'Run command: rm x' };
  expect(hear('notification', notice)).toMatchObject([{ kind: 'call_asking', call: second, ask: { detail: 'rm x' } }]);
  expect(hear('notification', notice)).toEqual([]);
});

test('a reply is the last of its own turn, even if a stop hook sent the agent back to work', () => {
  const line = (second: number, type: string, data: object) =>
    JSON.stringify({ type, data, timestamp: new Date(second * 1000) });
  const turn = (second: number, content: string, stop_hook_active = false) => [
    line(second, 'assistant.message', { content }),
    line(second, 'hook.start', { hookType: 'agentStop', input: { stop_hook_active } }),
  ];
  const log = [turn(1, 'one'), turn(3, 'two'), turn(4, 'two, checked', true), turn(6, 'three')].flat().join('\n');
  expect([0, 2000, 5000, 7000].map((since) => replyIn(log, since))).toEqual(['one', 'two, checked', 'three', null]);
});

test('a leading ! is hidden from the shell mode, and other text is left alone', () => {
  expect([' !rm x', 'Hi! ❤️'].map(paste.inert)).toEqual(['\u200B!rm x', 'Hi! ❤️']);
});

test.each([
  ['copilot --allow-tool write shell --resume abc', true],
  ['copilot --yolo login', false],
  ['copilot -p hello', false],
])('%s holds a conversation: %s', (command, holds) => {
  expect(isInteractive(command.split(' '))).toBe(holds);
});
