import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { providerById } from '../../src/main/providers/registry.ts';
import { scratchHome } from './rig/homes.ts';

/** A row of `--help` that names a flag, and no value for it. */
const SWITCH = /^ {2,6}(?:-\w, |--[\w-]+, )?(--[\w-]+)(?: {2}|$)/gm;

test.for(['claude', 'codex', 'kimi'])('a first prompt after any switch in `%s --help` is not replayed', (name) => {
  const home = scratchHome();
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const help = execFileSync(name, ['--help'], { cwd: home, env: { PATH: process.env.PATH, HOME: home } });
  const switches = Array.from(String(help).matchAll(SWITCH), ([, flag]) => flag);
  expect(switches).toContain('--version');

  const { isInteractive, resume } = providerById(name);
  const replays = (command: string[]) => isInteractive(command) && resume(command, null).includes('fix it');
  expect(switches.filter((flag) => replays([name, flag, 'fix it']))).toEqual([]);
});
