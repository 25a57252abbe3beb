import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isRunning } from '../terminal/processes.ts';
import { paneEnvironment } from './environment.ts';

function withProfile(profile: string, own: NodeJS.ProcessEnv) {
  return withFiles({ '.profile': profile }, own);
}

function withFiles(files: Record<string, string>, own: NodeJS.ProcessEnv) {
  const HOME = mkdtempSync(join(tmpdir(), 'interlock-environment-'));
  onTestFinished(() => rmSync(HOME, { recursive: true }));
  // The folder spares fish from building its completions in the background.
  for (const [file, text] of Object.entries({ ...files, '.local/share/fish/generated_completions/none': '' })) {
    mkdirSync(dirname(join(HOME, file)), { recursive: true });
    writeFileSync(join(HOME, file), text);
  }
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

const ADD = 'case $- in *i*) ;; *) return ;; esac\nexport PATH=/agents:$PATH';
const FISH_ADD = 'status is-interactive; and set -gx PATH /agents $PATH';
const FISH_CONFIG = '.config/fish/config.fish';
const bashrc = (text: string) => ({ '.bash_profile': '. ~/.bashrc', '.bashrc': text });

test.each([
  ['bash', 'exec tmux', bashrc(`${ADD}\nexec tmux`)],
  ['bash', 'tmux and then exit', bashrc(`${ADD}\nif [ -z "$TMUX" ]; then tmux new; exit; fi`)],
  ['bash', 'a silenced exec tmux', bashrc(`${ADD}\nexec tmux >/dev/null 2>&1`)],
  ['bash', 'exec fish', bashrc(`${ADD}\nexec fish`)],
  ['bash', 'a fish that adds the folder', { ...bashrc('exec fish -l'), [FISH_CONFIG]: FISH_ADD }],
  ['bash', 'a fish that becomes tmux', { ...bashrc(`${ADD}\nexec fish`), [FISH_CONFIG]: 'exec tmux' }],
  ['zsh', 'exec tmux', { '.zshrc': `${ADD}\nexec 3>&1\nexec tmux new -A -s main` }],
  ['zsh', 'exec fish', { '.zshrc': `${ADD}\nexec fish` }],
  ['sh', 'exec tmux', { '.profile': `${ADD}\nexec tmux` }],
  ['fish', 'exec tmux', { [FISH_CONFIG]: `${FISH_ADD}\nset -q TMUX; or exec tmux` }],
])("the PATH is learnt from %s's files when they end in %s", async (SHELL, _, files) => {
  const TMUX_TMPDIR = mkdtempSync(join(tmpdir(), 'interlock-tmux-'));
  onTestFinished(() => rmSync(TMUX_TMPDIR, { recursive: true }));
  const env = await withFiles(files, { SHELL, TMUX_TMPDIR, TERM: 'xterm' });
  expect(env.PATH?.split(':')).toContain('/agents');
  expect(Object.keys(env).filter((name) => /^(TMUX|STY|ZELLIJ)$/.test(name))).toEqual([]);
});

test('the tmux socket that start-up files are told of can be no file, since tmux would delete it', async () => {
  const { TOLD = '' } = await withProfile('export TOLD=$TMUX; exec true', {});
  const [socket = ''] = TOLD.split(',');
  expect([socket.startsWith(tmpdir()), existsSync(dirname(socket))]).toEqual([true, false]);
});

test('what a start-up file hangs in is ended with its shell', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'interlock-hang-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  await withProfile(`sh -c 'echo $$ >${folder}/pid; exec sleep 120'`, {});
  const pid = Number(readFileSync(join(folder, 'pid'), 'utf8'));
  await expect.poll(() => isRunning(pid), { timeout: 30_000 }).toBe(false);
});
