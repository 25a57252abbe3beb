import { mkdtempSync, readFileSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { providerById } from '../providers/registry.ts';
import { findVersion, judgeVersion } from './version.ts';

const claude = { ...providerById('claude'), tested: { from: '2.1.9', to: '2.1.358' } };

function installed(name: string, script: string) {
  const cwd = mkdtempSync(join(tmpdir(), 'interlock-version-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const install = (body: string) => writeFileSync(join(cwd, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  install(script);
  return { install, cwd, command: [name, '--resume'], env: { PATH: cwd, INTERLOCK_TOKEN: 'secret' } };
}

test.each([
  ['2.1.8', false],
  ['2.1.9', true],
  ['2.1.40', true],
  ['2.1.358', true],
  ['2.1.1000', false],
  ['2.10.0', false],
  [null, null],
])('version %s is in the tested range: %s', (found, in_range) => {
  expect(judgeVersion(claude, found)).toEqual({ found, tested: '2.1.9 to 2.1.358', in_range });
});

test.each(['shell', 'practice'])('%s has no version', (id) => {
  expect(judgeVersion(providerById(id), null)).toBeNull();
});

test.each([
  ['echo "2.1.358 (Claude Code)"', '2.1.358'],
  ['echo "codex-cli 0.178.0-alpha.2"', '0.178.0-alpha.2'],
  ['echo "opencode v2.2.5"', '2.2.5'],
  ['echo "no idea"', null],
  ['echo "needs Node 22.19.0"; exit 1', null],
])('a program that runs %j is version %s', async (script, found) => {
  expect(await findVersion(claude, installed('claude', script))).toBe(found);
});

test('a wrapper is not asked', async () => {
  expect(await findVersion(claude, installed('npx', 'echo 11.0.0'))).toBeNull();
});

test("a program is asked once, without the pane's token, and again after an update", async () => {
  const program = installed('claude', 'echo "$*$INTERLOCK_TOKEN" >> asked; echo 1.0.0');
  expect(await Promise.all([findVersion(claude, program), findVersion(claude, program)])).toEqual(['1.0.0', '1.0.0']);
  expect(readFileSync(join(program.cwd, 'asked'), 'utf8')).toBe('--version\n');
  program.install('echo 1.0.1');
  utimesSync(join(program.cwd, 'claude'), 1, 1);
  expect(await findVersion(claude, program)).toBe('1.0.1');
});

test('two agents that are links to one version manager have their own versions', async () => {
  const manager = installed('claude', 'case $0 in *claude) echo 2.1.358 ;; *) echo 1.19.5 ;; esac');
  symlinkSync('claude', join(manager.cwd, 'opencode'));
  expect(await findVersion(claude, manager)).toBe('2.1.358');
  expect(await findVersion(providerById('opencode'), { ...manager, command: ['opencode'] })).toBe('1.19.5');
});
