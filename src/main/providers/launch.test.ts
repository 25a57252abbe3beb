import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parse } from 'smol-toml';
import { beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { providerById, providerForCommand } from './registry.ts';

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
  });
}

/** Saves a file the way agents do, by renaming a new one over it. */
function save(file, text) {
  fs.mkdirSync(dirname(file), { recursive: true });
  fs.writeFileSync(`${file}.tmp`, text, { mode: 0o600 });
  fs.renameSync(`${file}.tmp`, file);
}

const read = (...parts) => fs.readFileSync(join(...parts), 'utf8');

describe('the registry', () => {
  test("a command's program picks the provider", () => {
    const commands = [['/opt/bin/claude', '-c'], ['kimi'], ['vim', 'codex'], []];
    expect(commands.map((command) => providerForCommand(command).id)).toEqual(['claude', 'kimi', 'shell', 'shell']);
  });

  test('an unknown profile is refused with the known ones', () => {
    expect(() => providerById('gpt')).toThrow(/"gpt".*claude, codex, .*shell/);
  });
});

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

  test("hooks bypass a proxy, and the user's exceptions stay", () => {
    expect(launch('claude', ['claude'], { no_proxy: '.corp' }).env).toEqual({
      NO_PROXY: '.corp,127.0.0.1',
      no_proxy: '.corp,127.0.0.1',
    });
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
    ['codex resume ID', 'codex resume ID --no-daemon'],
    ['codex --no-daemon -m exec', 'codex --no-daemon -m exec'],
    ['codex --search exec hello', 'codex --search exec hello'],
    ['codex -- login', 'codex --no-daemon -- login'],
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
  function start() {
    const { env, finish } = launch('kimi', ['kimi'], { KIMI_CODE_HOME: join(home, 'mine') });
    onTestFinished(finish);
    return { overlay: env.KIMI_CODE_HOME, finish };
  }
  const pluginsIn = (folder) => JSON.parse(read(folder, 'plugins/installed.json')).plugins;

  test("the user's settings and plugins apply, and stay as they were", () => {
    const list = '{"version":1,"plugins":[{"id":"theirs","root":"/p"}]}';
    save(join(home, 'mine/config.toml'), '# mine');
    save(join(home, 'mine/plugins/installed.json'), list);
    const { overlay, finish } = start();
    expect([read(overlay, 'config.toml'), ...pluginsIn(overlay).map(({ id }) => id)]).toEqual([
      '# mine',
      'theirs',
      'interlock',
    ]);
    finish();
    expect([read(home, 'mine/config.toml'), read(home, 'mine/plugins/installed.json')]).toEqual(['# mine', list]);
  });

  test('a login lasts even if the run is never finished', async () => {
    const { overlay } = start();
    save(join(overlay, 'credentials/kimi.json'), 'made-up');
    save(join(overlay, 'config.toml'), '# logged in');
    expect(read(home, 'mine/credentials/kimi.json')).toBe('made-up');
    await expect.poll(() => read(home, 'mine/config.toml'), { timeout: 10_000 }).toBe('# logged in');
    expect(fs.statSync(join(home, 'mine/config.toml')).mode & 0o777).toBe(0o600);
  });

  test('new folders and plugins come home at the end, without ours', () => {
    const { overlay, finish } = start();
    const plugins = [...pluginsIn(overlay), { id: 'new', root: join(overlay, 'plugins/managed/new') }];
    save(join(overlay, 'plugins/installed.json'), JSON.stringify({ version: 1, plugins }));
    save(join(overlay, 'themes/dark.json'), '{}');
    finish();
    expect(read(home, 'mine/themes/dark.json')).toBe('{}');
    expect(pluginsIn(join(home, 'mine'))).toEqual([{ id: 'new', root: join(home, 'mine/plugins/managed/new') }]);
  });

  test("a saved file does not undo the user's later edit, and their link stays a link", async () => {
    save(join(home, 'dotfiles/kimi.toml'), 'first');
    fs.mkdirSync(join(home, 'mine'));
    fs.symlinkSync(join(home, 'dotfiles/kimi.toml'), join(home, 'mine/config.toml'));
    const { overlay, finish } = start();
    save(join(overlay, 'config.toml'), 'second');
    await expect.poll(() => read(home, 'dotfiles/kimi.toml'), { timeout: 10_000 }).toBe('second');
    save(join(home, 'dotfiles/kimi.toml'), 'third');
    finish();
    expect(read(home, 'mine/config.toml')).toBe('third');
  });

  test('a home that cannot be overlaid starts the agent without hooks, and says why', () => {
    save(join(home, '.kimi-code/plugins/installed.json'), '{');
    expect(launch('kimi', ['kimi'])).toMatchObject({
      command: ['kimi'],
      silenced: { state: 'error', detail: expect.stringContaining('installed.json') },
    });
  });
});
