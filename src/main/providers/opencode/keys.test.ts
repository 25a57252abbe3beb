import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { remappedKeys } from './keys.ts';

/** The keys in `~/work/app`, with these files in the home folder. */
function keysWith(files: Record<string, string>, ...flags: string[]) {
  const home = mkdtempSync(join(tmpdir(), 'interlock-test-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), text);
  }
  return remappedKeys({ command: ['opencode', ...flags], cwd: join(home, 'work/app'), env: { HOME: home } });
}

const OWN = '.config/opencode/tui.json';
const binding = (keybinds: object) => JSON.stringify({ keybinds });

test('keybinds read the same with a BOM, CRLF, comments and a trailing comma', () => {
  const text = '\uFEFF{\r\n// Mine\r\n"keybinds": {"input_submit": "ctrl+return", "input_newline": "return,ctrl+j",}}';
  expect(keysWith({ [`${OWN}c`]: text })).toEqual({ submit: '\x1b[13;5u', newline: '\r' });
});

test.each([
  [{ session_interrupt: 'escape' }, { interrupt: '\x1b[27u\x1b[27u' }],
  [{ leader: 'f5', session_interrupt: '<leader>i' }, { interrupt: '\x1b[15~i\x1b[15~i' }],
  [{ input_submit: 'none', prompt_submit: [{ key: { name: 's', ctrl: true } }] }, { submit: '\x1b[115;5u' }],
  [{ input_delete_to_line_start: 'f7', input_newline: false }, { clearLine: '\x1b[18~' }],
])('%j gives %j', (keybinds, keys) => {
  expect(keysWith({ [OWN]: binding(keybinds) })).toEqual(keys);
});

test("a project's keybinds outweigh the user's, unless its file is broken", () => {
  const [own, project] = [binding({ input_submit: 'f5' }), binding({ input_submit: 'f6' })];
  const found = [
    keysWith({ [OWN]: own, 'work/tui.json': project }),
    keysWith({ [OWN]: own, 'work/app/other/.opencode/tui.json': project }, 'other'),
    keysWith({ [OWN]: own, 'work/tui.json': project.slice(0, -1) }),
  ];
  expect(found.map(({ submit }) => submit)).toEqual(['\x1b[17~', '\x1b[17~', '\x1b[15~']);
});
