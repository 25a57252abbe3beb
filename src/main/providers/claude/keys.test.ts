import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { remappedKeys } from './keys.ts';

function keysWith(files: Record<string, string>, command = ['claude']) {
  const home = mkdtempSync(join(tmpdir(), 'interlock-test-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  mkdirSync(join(home, '.claude'));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(home, '.claude', name), text);
  return remappedKeys({ command, cwd: home, env: { HOME: home } });
}

const binding = (bindings: object, context = 'Chat') => ({
  'keybindings.json': JSON.stringify({ bindings: [{ context, bindings }] }, null, 2),
});
const ALT_ENTER_SENDS = binding({ enter: 'chat:newline', 'Alt+Enter': 'chat:submit' });

test.each([
  [{}, { submit: '\r', interrupt: '\x1b' }],
  [ALT_ENTER_SENDS, { submit: '\x1b[13;3u', harmless: ['\x1b[13;3u'] }],
  [binding({ enter: 'chat:newline' }), { submit: '\x1b[120;5u\r' }],
  [binding({ enter: null }, 'Select'), { submit: '\r' }],
  [binding({ escape: null, 'ctrl+q': 'chat:cancel' }), { interrupt: '\x1b[113;5u' }],
  [binding({ escape: null }), { interrupt: '\x03' }],
  [{ 'settings.json': '{"statusLine": {"hideVimModeIndicator": true}}' }, { interrupt: '\x03' }],
  [{ 'keybindings.json': '{"bindings": [' }, { submit: '\r' }],
])('%j gives %j', (files, keys) => {
  expect(keysWith(files)).toMatchObject(keys);
});

test('a file with a BOM and CRLF reads like a clean one', () => {
  const saved = `\uFEFF${ALT_ENTER_SENDS['keybindings.json'].replaceAll('\n', '\r\n')}`;
  expect(keysWith({ 'keybindings.json': saved })).toEqual(keysWith(ALT_ENTER_SENDS));
});

test('safe mode ignores the file, as Claude does', () => {
  expect(keysWith(ALT_ENTER_SENDS, ['claude', '--safe-mode']).submit).toBe('\r');
});
