import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { remappedKeys } from './keys.ts';

function keysWith(text: string | null) {
  const home = mkdtempSync(join(tmpdir(), 'interlock-test-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  mkdirSync(join(home, '.gemini'));
  if (text !== null) writeFileSync(join(home, '.gemini/keybindings.json'), text);
  return remappedKeys({ command: ['gemini'], cwd: home, env: { HOME: home } });
}

const submittingWith = (...keys: string[]) =>
  JSON.stringify([
    { command: '-input.submit', key: 'Enter' },
    { command: 'input.submit', keys },
  ]);

test.each([
  [['ctrl+y'], '\x1b[121;5u'],
  [['Option+S'], '\x1b[115;4u'],
  [['shift+f5'], '\x1b[15;2~'],
  [['ctrl++'], '\x1b[43;5u'],
  [['alt+enter', 'no-such-key', 'cmd+space'], '\x1b[32;9u'],
])('a prompt is submitted with the first of %j that can be sent and makes no new line', (keys, submit) => {
  expect(keysWith(submittingWith(...keys)).submit).toBe(submit);
});

test('Enter is kept while it submits, and left once it makes a new line too', () => {
  const added = { command: 'input.submit', key: 'ctrl+y' };
  expect(keysWith(JSON.stringify([added])).submit).toBe('\r');
  expect(keysWith(JSON.stringify([added, { command: 'input.newline', key: 'enter' }])).submit).toBe('\x1b[121;5u');
});

test('a file with comments, a BOM and CRLF reads like a clean one', () => {
  expect(keysWith(`\uFEFF// Mine\r\n${submittingWith('ctrl+y')}\r\n`)).toEqual(keysWith(submittingWith('ctrl+y')));
});

test.each([null, '{}', submittingWith('ctrl+y').slice(0, -1)])('%j changes no key', (text) => {
  expect(keysWith(text)).toEqual({});
});
