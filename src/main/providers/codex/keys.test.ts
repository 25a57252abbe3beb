import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { remappedKeys } from './keys.ts';

/** The keys in `~/work/app`, with these files in the home folder, whose path stands in for `HOME` in them. */
function keysWith(files: Record<string, string>, ...flags: string[]) {
  const home = mkdtempSync(join(tmpdir(), 'interlock-test-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), text.replace('HOME', home));
  }
  return remappedKeys({ command: ['codex', ...flags], cwd: join(home, 'work/app'), env: { HOME: home } });
}

const OWN = '.codex/config.toml';
const interrupting = (key: string) => `[tui.keymap.chat]\ninterrupt_turn = "${key}"\n`;

test('a keymap reads the same with a BOM, CRLF and comments', () => {
  const lines = ['\uFEFF# Mine', '[tui.keymap]', 'composer.queue = ["ctrl-q"]', 'global.submit = "ctrl-x ctrl-s"'];
  expect(keysWith({ [OWN]: lines.join('\r\n') })).toEqual({
    submit: '\x1b[113;5u',
    submitCommand: '\x1b[120;5u\x1b[115;5u',
  });
});

test('with no key that queues, the one that submits is used', () => {
  expect(keysWith({ [OWN]: 'tui.keymap.composer.queue = []' })).toEqual({ submit: '\r' });
});

test('a missing or broken file changes nothing', () => {
  expect([keysWith({}), keysWith({ [OWN]: '[tui' }, '-c', '=')]).toEqual([{}, {}]);
});

test("a profile, a trusted project and a flag each outweigh what comes before, and a stranger's project nothing", () => {
  const files = {
    [OWN]: interrupting('f5'),
    '.codex/mine.config.toml': interrupting('f6'),
    'work/.git/HEAD': '',
    'work/.codex/config.toml': interrupting('f7'),
  };
  const trusting = { ...files, [OWN]: '[projects."HOME/work"]\ntrust_level = "trusted"' };
  const found = [
    keysWith(files),
    keysWith(files, '-p', 'mine'),
    keysWith(trusting, '-p', 'mine'),
    keysWith(trusting, '-c', 'tui.keymap.chat.interrupt_turn=f8'),
  ];
  expect(found.map(({ interrupt }) => interrupt)).toEqual(['\x1b[15~', '\x1b[17~', '\x1b[18~', '\x1b[19~']);
});
