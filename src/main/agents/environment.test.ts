import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { paneEnvironment } from './environment.ts';

function withProfile(profile: string, own: NodeJS.ProcessEnv) {
  const HOME = mkdtempSync(join(tmpdir(), 'interlock-environment-'));
  onTestFinished(() => rmSync(HOME, { recursive: true }));
  writeFileSync(join(HOME, '.profile'), profile);
  return paneEnvironment({ HOME, PATH: '/usr/bin:/bin', SHELL: '/bin/sh', ...own });
}

test("what the user's profile sets reaches a pane, and what our launcher set does not", async () => {
  const env = await withProfile('export npm_config_prefix=/mine TMUX_TMPDIR=/sockets', {
    npm_config_prefix: '/npm',
    npm_lifecycle_event: 'start',
    TMUX: '/outer',
  });
  expect(
    Object.entries(env)
      .filter(([name]) => /^(npm_|TMUX|PWD$|SHLVL$)/.test(name))
      .sort(),
  ).toEqual([
    ['TMUX_TMPDIR', '/sockets'],
    ['npm_config_prefix', '/mine'],
  ]);
});

test('with an empty SHELL, the profile is read by sh', async () => {
  expect(await withProfile('export FROM_PROFILE=yes', { SHELL: '' })).toMatchObject({ FROM_PROFILE: 'yes' });
});
