import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { gemini } from './index.ts';

let root: string;
beforeEach(() => {
  root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'interlock-gemini-')));
  return () => fs.rmSync(root, { recursive: true });
});

function save(file, text) {
  fs.mkdirSync(dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

function launch(command = 'gemini', env = {}) {
  return gemini.launch({
    command: command.split(' '),
    cwd: join(root, 'code/project'),
    env: { HOME: join(root, 'home'), GEMINI_CLI_SYSTEM_SETTINGS_PATH: join(root, 'system.json'), ...env },
    scratch: fs.mkdtempSync(join(root, 'scratch-')),
    hookUrl: 'http://127.0.0.1:1/v1/hooks/gemini',
    hookCommand: 'report',
    appRoot: '/app',
  });
}

function trust(rules) {
  const absolute = Object.entries(rules).map(([path, level]) => [join(root, path), level]);
  save(join(root, 'home/.gemini/trustedFolders.json'), JSON.stringify(Object.fromEntries(absolute)));
}

test("nothing is made in the user's home", () => {
  expect(launch().silenced).toBeUndefined();
  expect(fs.existsSync(join(root, 'home'))).toBe(false);
});

test.each([
  ['gemini -y', 'gemini -y'],
  ['gemini -e none', 'gemini -e none --extensions interlock-hooks'],
  ['gemini -e mine mcp list', 'gemini -e mine mcp list'],
  ['gemini -e mine --sandbox', 'gemini -e mine --sandbox'],
])('%s is started as %s', (given, started) => {
  expect(launch(given).command.join(' ')).toBe(started);
});

test.each([
  ['home/.gemini/settings.json', '\uFEFF// Off.\r\n{"hooksConfig": {"enabled": false}}', 'hooksConfig.enabled'],
  ['system-defaults.json', '{"hooksConfig": {"enabled": false}}', 'hooksConfig.enabled'],
  ['code/project/.gemini/settings.json', '{"hooksConfig": {"disabled": ["Interlock"]}}', 'hooksConfig.disabled'],
  ['system.json', '{"security": {"allowedExtensions": ["^ours/", "("]}}', 'security.allowedExtensions'],
  ['home/.gemini/settings.json', '{"tools": {"sandbox": "docker"}}', 'tools.sandbox'],
  ['home/.gemini/.env', '\uFEFFGEMINI_SANDBOX="docker"\r\n', 'GEMINI_SANDBOX'],
  ['code/project/.env', '# Mine.\nexport GEMINI_SANDBOX=true', 'GEMINI_SANDBOX'],
  ['code/.env', 'GEMINI_SANDBOX=true', 'GEMINI_SANDBOX'],
  ['home/.gemini/settings.json', '{"tools": {"sandbox": {"enabled": true}}}', 'tools.sandbox'],
])('%s with %j is named as what turns hooks off', (file, text, setting) => {
  trust({ 'code/project': 'TRUST_FOLDER' });
  save(join(root, file), text);
  const detail = expect.stringContaining(`Hooks are turned off by ${setting} in ${join(root, file)}`);
  expect(launch()).toMatchObject({ command: ['gemini'], silenced: { state: 'disabled_by_policy', detail } });
});

test.each([
  ['a sandbox for tools', { 'home/.gemini/settings.json': '{"security": {"toolSandboxing": true}}' }],
  ['a broken file', { 'home/.gemini/settings.json': '{"hooksConfig": ', 'home/.gemini/trustedFolders.json': '' }],
  ['a .env behind a nearer one', { 'code/.env': 'GEMINI_SANDBOX=true', 'code/project/.env': 'PORT=1' }],
  [
    'a .env that is ignored',
    { 'code/.env': 'GEMINI_SANDBOX=true', 'home/.gemini/settings.json': '{"advanced": {"ignoreLocalEnv": true}}' },
  ],
])('%s leaves hooks on', (_, files) => {
  trust({ code: 'TRUST_FOLDER' });
  for (const [file, text] of Object.entries(files)) save(join(root, file), text);
  expect(launch().silenced).toBeUndefined();
});

test.each([
  [['!ROOT/code/*'], true],
  [['!ROOT/code/'], false],
  [['!ROOT/code/*', 'ROOT/code/project/*'], false],
])('whether the rules %j for our extension turn hooks off: %s', (overrides, off) => {
  const rules = JSON.stringify({ 'interlock-hooks': { overrides } }).replaceAll('ROOT', root);
  save(join(root, 'home/.gemini/extensions/extension-enablement.json'), rules);
  expect(launch().silenced?.detail.includes('extension-enablement.json') ?? false).toBe(off);
});

test('the pattern that it suggests for allowedExtensions lets our extension in', () => {
  const allow = (...allowedExtensions) =>
    save(join(root, 'home/.gemini/settings.json'), JSON.stringify({ security: { allowedExtensions } }));
  allow('^ours/');
  const [, pattern] = /Add "(.*)"/.exec(launch().silenced.detail);
  allow('^ours/', pattern);
  expect(launch().silenced).toBeUndefined();
});

test.each([
  [{}, 'gemini', {}, false],
  [{ code: 'TRUST_FOLDER' }, 'gemini', {}, true],
  [{ 'code/other': 'TRUST_PARENT' }, 'gemini', {}, true],
  [{ 'code/pro': 'TRUST_FOLDER' }, 'gemini', {}, false],
  [{ 'code/project': 'DO_NOT_TRUST', code: 'TRUST_FOLDER' }, 'gemini', {}, false],
  [{}, 'gemini', { GEMINI_CLI_TRUST_WORKSPACE: 'true' }, true],
  [{ code: 'TRUST_FOLDER' }, 'gemini', { GEMINI_RESTRICTED_MODE: 'true' }, false],
])("with the trust %j, %s and %j, whether a project's files count: %s", (rules, command, env, count) => {
  trust(rules);
  save(join(root, 'code/project/.env'), 'GEMINI_SANDBOX=true');
  expect(launch(command, env).silenced !== undefined).toBe(count);
  save(join(root, 'code/project/.gemini/settings.json'), '{"hooksConfig": {"enabled": false}}');
  expect(launch(command, env).silenced?.detail.includes('hooksConfig') ?? false).toBe(count);
});

test("a project's files count where the user has switched the question of trust off", () => {
  save(join(root, 'home/.gemini/settings.json'), '{"security": {"folderTrust": {"enabled": false}}}');
  save(join(root, 'code/project/.gemini/settings.json'), '{"hooksConfig": {"enabled": false}}');
  expect(launch().silenced?.detail).toContain('hooksConfig.enabled');
});

test.each([
  ['gemini', {}, 'tools.sandbox'],
  ['gemini --no-sandbox', {}, null],
  ['gemini -s', {}, '--sandbox'],
  ['gemini -s', { GEMINI_SANDBOX: 'false' }, null],
  ['gemini --no-sandbox', { GEMINI_SANDBOX: 'podman' }, 'GEMINI_SANDBOX'],
])('with a sandbox in the settings, %s and %j are without hooks because of %s', (command, env, cause) => {
  save(join(root, 'home/.gemini/settings.json'), '{"tools": {"sandbox": true}}');
  const { silenced } = launch(command, env);
  expect(silenced?.detail ?? null).toEqual(cause && expect.stringContaining(cause));
});

test.each([
  ['gemini -y fix', true],
  ['gemini -i fix', true],
  ['gemini -p fix', false],
  ['gemini -d extensions list', false],
  ['gemini --list-sessions', false],
])('whether %s is interactive: %s', (command, expected) => {
  expect(gemini.isInteractive(command.split(' '))).toBe(expected);
});

test('a restart keeps its flags, and replays no prompt', () => {
  const command = 'gemini -y fix -m flash -i again --resume latest'.split(' ');
  expect(gemini.resume(command, 'ID').join(' ')).toBe('gemini -y -m flash --resume ID');
});
