import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';

/** Stands in for Electron, and prints how it was started. */
const ECHO = '#!/bin/sh\nprintf "%s\\n" "as_node=$ELECTRON_RUN_AS_NODE" "$@"\n';
const SANDBOX_FLAGS = process.getuid() === 0 ? ['--no-sandbox'] : [];

let root: string;
beforeEach(() => {
  root = realpathSync(mkdtempSync(join(tmpdir(), "a user's checkout ")));
  cpSync(join(import.meta.dirname, '../bin'), join(root, 'bin'), { recursive: true });
  for (const file of ['.runtime/electron/electron', 'out/main/cli.js', 'far/away/other']) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), ECHO, { mode: 0o755 });
  }
  symlinkSync('../../bin/interlock', join(root, 'far/away/relative'));
  symlinkSync(join(root, 'far/away/relative'), join(root, 'absolute'));
  return () => rmSync(root, { recursive: true, force: true });
});

const launch = (...args) =>
  spawnSync(join(root, 'absolute'), args, { encoding: 'utf8', env: { PATH: process.env.PATH } });
const started = (...args) =>
  launch(...args)
    .stdout.split('\n')
    .slice(0, -1);

test.each([[[]], [['--data-dir', 'my data']], [['--data-dir=here']]])('open %j becomes the desktop app', (args) => {
  expect(started('open', ...args)).toEqual(['as_node=', root, ...args, ...SANDBOX_FLAGS]);
});

test('no arguments at all open the app too', () => {
  expect(started()).toEqual(['as_node=', root, ...SANDBOX_FLAGS]);
});

test.each([[['--help']], [['explain', 'a b', '*']], [['open', '--help']], [['open', '--data-dir']]])(
  '%j goes to the command line unchanged',
  (args) => {
    const node = ['as_node=1', '--disable-warning=ExperimentalWarning', join(root, 'out/main/cli.js')];
    expect(started(...args)).toEqual([...node, ...args]);
  },
);

test('`mcp` alone goes to the small entry of the server', () => {
  expect(started('mcp')).toEqual(['as_node=1', '--disable-warning=ExperimentalWarning', join(root, 'out/main/mcp.js')]);
});

test('a checkout that is not set up says what to run', () => {
  rmSync(join(root, 'out'), { recursive: true });
  expect(launch('serve')).toMatchObject({ status: 1, stderr: expect.stringContaining('npm run setup') });
});

test.each([
  ['resources/app', 'interlock-desktop'],
  ['Interlock.app/Contents/Resources/app', 'Interlock.app/Contents/MacOS/Interlock'],
])('in %s it runs the Electron that it was packed with', (app, electron) => {
  for (const part of ['bin', 'out']) cpSync(join(root, part), join(root, app, part), { recursive: true });
  cpSync(join(root, 'far/away/other'), join(root, electron));
  const { stdout } = spawnSync(join(root, app, 'bin/interlock'), ['list'], { encoding: 'utf8' });
  expect(stdout).toContain(`${join(root, app, 'out/main/cli.js')}\nlist\n`);
});

test('an npm install stops where Electron cannot be fetched, with the reason', () => {
  rmSync(join(root, '.runtime'), { recursive: true });
  writeFileSync(join(root, 'out/main/first-use.js'), 'console.error("No network."); process.exit(1)');
  expect(launch('serve')).toMatchObject({ status: 1, stdout: '', stderr: 'No network.\n' });
});
