import { expect, test } from 'vitest';
import { SCREEN_NAMES, savedScreen } from '../../../test/saved-screens.ts';
import { explain } from './explain.ts';
import { providerById } from './registry.ts';

test.each(SCREEN_NAMES)('%s reads as labelled, by a rule of its own agent', (name) => {
  const saved = savedScreen(name);
  expect(explain(saved, providerById(saved.provider))).toEqual({
    ...saved.expect,
    rule: expect.stringMatching(`^${saved.provider}\\.`),
  });
});

test('Codex is not ready while its footer still lacks the model', () => {
  const rule = '─'.repeat(80);
  const ansi = `${rule}\r\n› \x1b[2mAsk Codex to do anything\x1b[0m\r\n${rule}\r\n  ? for shortcuts\x1b[2;3H`;
  expect(explain({ provider: 'codex', cols: 80, rows: 24, title: '', ansi }, providerById('codex'))).toMatchObject({
    activity: 'unknown',
    rule: 'codex.starting',
  });
});
