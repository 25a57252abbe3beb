import { homedir } from 'node:os';
import { expect, test } from 'vitest';
import { defaultDataDir, worktreesDir } from './data-dir.ts';

test.each([
  [{}, 'linux', `${homedir()}/.local/share/interlock`],
  [{ XDG_DATA_HOME: '/data' }, 'linux', '/data/interlock'],
  [{ XDG_DATA_HOME: 'relative' }, 'linux', `${homedir()}/.local/share/interlock`],
  [{ XDG_DATA_HOME: '/data' }, 'darwin', `${homedir()}/Library/Application Support/Interlock`],
  [{ INTERLOCK_DATA_DIR: '/mine', XDG_DATA_HOME: '/data' }, 'linux', '/mine'],
  [{ INTERLOCK_DATA_DIR: 'here' }, 'darwin', `${process.cwd()}/here`],
])('with %j on %s the data is in %s', (env, platform, expected) => {
  expect(defaultDataDir(env, platform)).toBe(expected);
});

test("worktrees are in the data folder, but not in macOS's, whose path has a space", () => {
  expect(worktreesDir('/mine')).toBe('/mine/worktrees');
  expect(worktreesDir(defaultDataDir({}, 'darwin'))).toBe(`${homedir()}/.interlock/worktrees`);
});
