import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { gemini } from './index.ts';

let root: string;
beforeEach(() => {
  root = fs.mkdtempSync(join(tmpdir(), 'interlock-gemini-'));
  return () => fs.rmSync(root, { recursive: true });
});

const read = (...parts) => fs.readFileSync(join(...parts), 'utf8');

/** As Gemini saves a file, by renaming a new one over it. */
function save(file, text) {
  fs.mkdirSync(dirname(file), { recursive: true });
  fs.writeFileSync(`${file}.tmp`, text);
  fs.renameSync(`${file}.tmp`, file);
}

function launch(command = 'gemini', env = {}) {
  return gemini.launch({
    command: command.split(' '),
    cwd: join(root, 'project'),
    env: { HOME: join(root, 'home'), GEMINI_CLI_SYSTEM_SETTINGS_PATH: join(root, 'system.json'), ...env },
    scratch: fs.mkdtempSync(join(root, 'scratch-')),
    hookUrl: 'http://127.0.0.1:1/v1/hooks/gemini',
    hookCommand: 'report',
  });
}

test("the overlay has the user's files byte for byte, and one more extension", () => {
  const files = {
    '.gemini/settings.json': '\uFEFF// Mine.\r\n{"hooks": {}}\r\n',
    '.gemini/oauth_creds.json': 'made-up',
    '.gemini/extensions/mine/gemini-extension.json': '{}',
    '.agents/skills/mine.md': 'A skill.',
  };
  for (const [name, text] of Object.entries(files)) save(join(root, 'home', name), text);
  const { env, finish } = launch();
  const { hooks } = JSON.parse(read(env.GEMINI_CLI_HOME, '.gemini/extensions/interlock-hooks/hooks/hooks.json'));
  finish();
  expect(hooks.BeforeTool).toMatchObject([
    { hooks: [{ command: expect.stringMatching(/ report$/), timeout: 600_000 }] },
  ]);
  for (const home of [env.GEMINI_CLI_HOME, join(root, 'home')]) {
    expect(Object.keys(files).map((name) => read(home, name))).toEqual(Object.values(files));
  }
  expect(fs.readdirSync(join(root, 'home/.gemini/extensions'))).toEqual(['mine']);
});

test('a login, a conversation and trust go to the home that the user has named', () => {
  const { env, finish } = launch('gemini', { GEMINI_CLI_HOME: join(root, 'work') });
  save(join(env.GEMINI_CLI_HOME, '.gemini/oauth_creds.json'), 'made-up');
  save(join(env.GEMINI_CLI_HOME, '.gemini/tmp/demo/chats/one.jsonl'), 'said');
  finish();
  const home = join(root, 'work/.gemini');
  expect([read(home, 'oauth_creds.json'), read(home, 'tmp/demo/chats/one.jsonl')]).toEqual(['made-up', 'said']);
  expect(env.GEMINI_CLI_TRUSTED_FOLDERS_PATH).toBe(join(home, 'trustedFolders.json'));
});

test.each([
  ['gemini -y', 'gemini -y'],
  ['gemini -e none', 'gemini -e none --extensions interlock-hooks'],
  ['gemini -e mine mcp list', 'gemini -e mine mcp list'],
])('%s is started as %s', (given, started) => {
  const { command, finish } = launch(given);
  finish?.();
  expect(command.join(' ')).toBe(started);
});

test.each([
  ['home/.gemini/settings.json', '\uFEFF// Off.\r\n{"hooksConfig": {"enabled": false}}', 'hooksConfig.enabled'],
  ['project/.gemini/settings.json', '{"hooksConfig": {"disabled": ["Interlock"]}}', 'hooksConfig.disabled'],
  ['system.json', '{"security": {"allowedExtensions": ["^ours/"]}}', 'security.allowedExtensions'],
  ['home/.gemini/settings.json', '{"tools": {"sandbox": "docker"}}', 'tools.sandbox'],
  ['home/.gemini/.env', '\uFEFFGEMINI_SANDBOX="docker"\r\n', 'GEMINI_SANDBOX'],
  ['project/.env', '# Mine.\nexport GEMINI_SANDBOX=true', 'GEMINI_SANDBOX'],
  ['home/.gemini/settings.json', '{"tools": {"sandbox": {"enabled": true}}}', 'tools.sandbox'],
])('%s with %j leaves the launch as it is, and is named', (file, text, setting) => {
  save(join(root, file), text);
  const detail = `Hooks are turned off by ${setting} in ${join(root, file)}`;
  expect(launch()).toEqual({ command: ['gemini'], env: {}, silenced: { state: 'disabled_by_policy', detail } });
});

test.each([
  ['gemini', {}, 'tools.sandbox'],
  ['gemini --no-sandbox', {}, null],
  ['gemini -s', {}, '--sandbox'],
  ['gemini -s', { GEMINI_SANDBOX: 'false' }, null],
  ['gemini --no-sandbox', { GEMINI_SANDBOX: 'podman' }, 'GEMINI_SANDBOX'],
])('with a sandbox in the settings, %s and %j are without hooks because of %s', (command, env, cause) => {
  save(join(root, 'home/.gemini/settings.json'), '{"tools": {"sandbox": true}}');
  const { silenced, finish } = launch(command, env);
  finish?.();
  expect(silenced?.detail ?? null).toEqual(cause && expect.stringContaining(cause));
});

test.each([
  ['gemini -y fix', true],
  ['gemini -i fix', true],
  ['gemini -p fix', false],
  ['gemini -d extensions list', false],
  ['gemini --list-sessions', false],
])('whether %s converses: %s', (command, converses) => {
  expect(gemini.converses(command.split(' '))).toBe(converses);
});

test('a restart keeps its flags, and replays no prompt', () => {
  const command = 'gemini -y fix -m flash -i again --resume latest'.split(' ');
  expect(gemini.resume(command, 'ID').join(' ')).toBe('gemini -y -m flash --resume ID');
});
