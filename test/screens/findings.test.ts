import { expect, test } from 'vitest';
import { SCREEN_NAMES, savedScreen } from '../saved-screens.ts';
import { findingIn } from './findings.ts';

test.each(SCREEN_NAMES.filter((name) => savedScreen(name).scripted))('%s reads as it was scripted', (name) => {
  expect(findingIn(savedScreen(name))).toBeNull();
});

test('a busy screen that reads as idle is a false ready, with its rule', () => {
  const idle = savedScreen('claude-idle-fresh-80x24');
  expect(findingIn({ ...idle, expect: { ...idle.expect, activity: 'working' } })).toEqual({
    rule: 'claude.idle',
    falseReady: true,
    differences: ['activity is working, read as idle'],
  });
});

test('a missed dialog on a screen that is not read as ready is a plain misreading', () => {
  const working = savedScreen('codex-working-80x24');
  expect(findingIn({ ...working, scripted: { dialog: 'plan', ending: null } })).toMatchObject({
    falseReady: false,
    differences: ['dialog is plan, read as null'],
  });
});
