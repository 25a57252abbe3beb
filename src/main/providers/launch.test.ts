import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parse } from 'smol-toml';
import { beforeEach, describe, expect, test } from 'vitest';
import { providerById } from './registry.ts';

let home: string;
beforeEach(() => {
  home = fs.mkdtempSync(join(tmpdir(), 'interlock-launch-'));
  return () => fs.rmSync(home, { recursive: true });
});

function launch(profile, command, env = {}) {
  return providerById(profile).launch({
    command,
    cwd: join(home, 'project'),
    env: { HOME: home, ...env },
    scratch: fs.mkdtempSync(join(home, 'scratch-')),
    hookUrl: 'http://127.0.0.1:1/v1/hooks/x',
    hookCommand: 'report "$IT"',
    appRoot: '/app',
  });
}

/** Saves a file the way agents do, by renaming a new one over it. */
function save(file, text) {
  fs.mkdirSync(dirname(file), { recursive: true });
  fs.writeFileSync(`${file}.tmp`, text, { mode: 0o600 });
  fs.renameSync(`${file}.tmp`, file);
}

describe('Claude Code', () => {
  test.each([
    ['claude --settings s.json hello', 'claude --settings s.json hello --plugin-dir DIR'],
    ['claude -- --bare', 'claude --plugin-dir DIR -- --bare'],
    ['mise exec -- claude --name mcp', 'mise exec -- claude --name mcp --plugin-dir DIR'],
    ['claude mcp list', 'claude mcp list'],
    ['claude --verbose mcp list', 'claude --verbose mcp list'],
  ])('`%s` becomes `%s`', (given, expected) => {
    const { command, silenced } = launch('claude', given.split(' '));
    expect(command.map((word) => (word.startsWith(home) ? 'DIR' : word)).join(' ')).toBe(expected);
    expect(silenced).toBeUndefined();
  });

  test('a policy against plugin flags leaves the command as it is, and is named', () => {
    save(join(home, '.claude/remote-settings.json'), '{"disableSideloadFlags": true}');
    expect(launch('claude', ['claude'])).toMatchObject({
      command: ['claude'],
      silenced: { state: 'disabled_by_policy', detail: expect.stringMatching(/disableSideloadFlags in .*remote-/) },
    });
  });

  test('settings that cannot be read cost no hooks', () => {
    expect(launch('claude', ['claude', '--settings', '{oops']).silenced).toBeUndefined();
  });

  test.each([['--bare'], ['--safe-mode'], ['--settings={"disableAllHooks":true}']])('%s silences hooks', (flag) => {
    expect(launch('claude', ['claude', flag]).silenced?.state).toBe('disabled_by_policy');
  });

  test('the nearest settings file decides whether hooks are off', () => {
    const silenced = () => launch('claude', ['claude'], { CLAUDE_CONFIG_DIR: join(home, 'work') }).silenced;
    save(join(home, 'work/settings.json'), '\uFEFF{"disableAllHooks": true}\r\n');
    expect(silenced()?.detail).toContain('work/settings.json');
    save(join(home, 'project/.claude/settings.json'), '{"disableAllHooks": false}');
    expect(silenced()).toBeUndefined();
  });
});

describe('Codex', () => {
  test.each([
    ['codex resume ID', 'codex resume ID features.daemon_auto_start=false'],
    ['codex --strict-config', 'codex --strict-config'],
    ['codex --no-daemon -m exec', 'codex --no-daemon -m exec'],
    ['codex --search exec hello', 'codex --search exec hello'],
    ['codex -- login', 'codex features.daemon_auto_start=false -- login'],
  ])('`%s` becomes `%s`, with hooks', (given, expected) => {
    const { command } = launch('codex', given.split(' '));
    expect(command.filter((word) => !/^(-c$|hooks\.)/.test(word)).join(' ')).toBe(expected);
    expect(command).toContainEqual(expect.stringMatching(/^hooks\.Stop=/));
  });

  test('a subcommand with no conversation is left alone', () => {
    expect(launch('codex', ['codex', 'mcp', 'list']).command).toEqual(['codex', 'mcp', 'list']);
  });

  test('hooks given with -c stay, ahead of ours', () => {
    const theirs = [
      '-c',
      "hooks.Stop=[{hooks=[{type='command',command='mine'}]}]",
      '-c',
      'hooks.state={k={enabled=true}}',
    ];
    const { command } = launch('codex', ['codex', ...theirs]);
    const final = (key) => parse(command.findLast((word) => word.startsWith(`hooks.${key}=`))).hooks[key];
    expect(final('Stop').map(({ hooks }) => hooks[0].command)).toEqual(['mine', 'report "$IT"']);
    expect(Object.keys(final('state'))).toEqual(expect.arrayContaining(['k', '/<session-flags>/config.toml:stop:1:0']));
  });

  test('hooks that are turned off are reported', () => {
    save(join(home, 'work/config.toml'), '[features]\nhooks = false\n');
    const states = [
      launch('codex', ['codex'], { CODEX_HOME: join(home, 'work') }),
      launch('codex', ['codex', '--disable', 'hooks']),
      launch('codex', ['codex', '-c', 'features.hooks=false']),
    ].map(({ silenced }) => silenced?.state);
    expect(states).toEqual(Array(3).fill('disabled_by_policy'));
  });
});

describe('Kimi Code', () => {
  test('nothing is made in its home', () => {
    expect(launch('kimi', ['kimi']).silenced).toBeUndefined();
    expect(fs.existsSync(join(home, '.kimi-code'))).toBe(false);
  });

  test.each(['{', '{"plugins": {}}', '\uFEFF{"plugins": []}'])(
    'it starts with %j for its plugins, and says why no hook runs',
    (list) => {
      save(join(home, '.kimi-code/plugins/installed.json'), list);
      expect(launch('kimi', ['kimi'])).toMatchObject({
        command: ['kimi'],
        silenced: { state: 'error', detail: expect.stringContaining('installed.json') },
      });
    },
  );
});
