/** opencode 2, played by a script, is told from opencode 1 before it starts, and its shared server gets nothing of a pane's. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { INSTALLABLE } from '../src/main/providers/registry.ts';
import { cliOf } from './support/cli.ts';
import { type Agent, type Gateway, startGateway, until } from './support/gateway.ts';

/** It notes how it was started. Unless it was given a subcommand, it then stays. */
const STARTS = `printf '%s\\n' "$*" "$INTERLOCK_TOKEN" "$OPENCODE_CONFIG_CONTENT" | tr -d ' ' > "$HOME/starting"
mv "$HOME/starting" "$HOME/started"
case " $* " in *" run "* | *" auth "*) ;; *) exec sleep 600 ;; esac`;
/** As a built program has its version. These never answer `--version`, so no start can have waited for that. */
const stamped = (stamp: string) => `[ "$1" = --version ] && exit 1\n${STARTS}\n# --user-agent=opencode/${stamp} --`;
/** As a version manager's script does. */
const answering = (answer: string) => `[ "$1" = --version ] && exec echo '${answer}'\n${STARTS}`;
const SECOND = stamped('latest/2.2.5/cli');
const SCREEN_ONLY = { state: 'screen_only', detail: expect.stringContaining('opencode 2') };

let gateway: Gateway;
beforeEach(async () => {
  gateway = await startGateway({ env: { SHELL: '/bin/sh' } });
});
afterEach(() => gateway.stop());

/** Gives the environment in which that program is found. */
function install(script: string, file = 'tools/opencode') {
  const path = join(gateway.home, file);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return { PATH: `${dirname(path)}:/usr/bin:/bin` };
}

/** Its arguments are run together. */
async function started() {
  const file = join(gateway.home, 'started');
  await until(() => existsSync(file));
  const [args, token, ...config] = readFileSync(file, 'utf8').split('\n');
  return { args, hasToken: token !== '', config: JSON.parse(config.join('') || '{}') };
}

const channelOf = async (agent: Agent) => (await agent.state()).observation_channels[0];

async function typeInShell(line: string, env: Record<string, string>, rc = '') {
  writeFileSync(join(gateway.home, '.bashrc'), `PATH=${env.PATH}; PS1='ready> '; ${rc}`);
  const shell = await gateway.launch({ command: ['bash'], env });
  await shell.shows('ready>');
  await shell.type(`${line}\r`);
  return shell;
}

describe.each([
  ['started by Interlock', (line: string, env) => gateway.launch({ command: line.split(' '), env })],
  ['typed in a shell', typeInShell],
])('%s', (_, start) => {
  test.each([
    ['its file', SECOND],
    ['its answer', answering('opencode v2.2.5')],
  ])('opencode 2, known by %s, has a server of its own and no plugin, and its pane says so', async (_, script) => {
    const agent = await start('opencode', install(script));
    expect(await started()).toEqual({ args: '--standalone', hasToken: true, config: { mcp: expect.anything() } });
    expect(await channelOf(agent)).toMatchObject(SCREEN_ONLY);
  });

  test.each([
    ['its file', stamped('1.19.5')],
    ['its answer', answering('1.19.5')],
  ])('opencode 1, known by %s, gets the plugin', async (_, script) => {
    const agent = await start('opencode', install(script));
    expect(await started()).toMatchObject({ args: '', hasToken: true, config: { plugin: [expect.any(String)] } });
    expect(await channelOf(agent)).toMatchObject({ state: 'unavailable' });
  });

  test.each([
    ['opencode run hello', 'runhello--standalone', true],
    ['opencode auth login', 'authlogin', false],
    ['opencode service start', 'servicestart', false],
    ['opencode --server http://127.0.0.1:1', '--serverhttp://127.0.0.1:1', true],
  ])('`%s` gives the shared server no token', async (line, args, hasToken) => {
    await start(line, install(SECOND));
    expect(await started()).toEqual({ args, hasToken, config: {} });
  });
});

test('an alias is judged by the program that it names', async () => {
  install(SECOND, 'second/opencode');
  await typeInShell('opencode', install(stamped('1.19.5')), 'alias opencode=~/second/opencode');
  expect(await started()).toMatchObject({ args: '--standalone' });
});

test.each(['opencode2', 'npx @opencode/cli@latest'])('`%s` is known by its name', async (line) => {
  const command = line.split(' ');
  const agent = await gateway.launch({ profile: 'opencode', command, env: install(STARTS, `tools/${command[0]}`) });
  expect((await started()).args).toMatch(/--standalone$/);
  expect(await channelOf(agent)).toMatchObject(SCREEN_ONLY);
});

test('typed as `opencode2`, it is watched', async () => {
  const shell = await typeInShell('opencode2', install('stty -icanon; echo up; read -r _', 'tools/opencode2'));
  await shell.until(() => gateway.core.agents.get(shell.id).view().profile === 'opencode');
});

test('a model and the plan mode become settings, since it has no flags for them', async () => {
  await gateway.launch({ profile: 'opencode', env: install(SECOND), model: 'rig/other', permission_mode: 'plan' });
  expect(await started()).toMatchObject({
    args: '--standalone',
    config: { model: 'rig/other', default_agent: 'plan' },
  });
});

test('a headless turn has a server of its own', async () => {
  const spec = { profile: 'opencode', env: install(SECOND), headless: true, allow_unasked_tools: true };
  await (await gateway.launch(spec)).prompt('Go.');
  expect((await started()).args).toBe('run--standalone--formatjson');
});

test('doctor warns of it', async () => {
  const { home, cwd } = gateway;
  const dataDir = join(home, 'unused');
  install(answering('opencode v2.2.5'));
  const agents = Object.fromEntries(INSTALLABLE.map(({ id }) => [id, { command: [join(home, 'tools', id)] }]));
  mkdirSync(dataDir);
  writeFileSync(join(dataDir, 'settings.jsonc'), JSON.stringify({ agents }));
  const doctor = cliOf({ dataDir, home, cwd }, { DBUS_SESSION_BUS_ADDRESS: `unix:path=${home}/no-bus` });
  const { checks } = await doctor('doctor', '--json').json();
  expect(checks.filter(({ name }) => name.startsWith('opencode'))).toMatchObject([
    { status: 'warn', detail: expect.stringMatching(/^2\.2\.5 /) },
    { status: 'warn', detail: SCREEN_ONLY.detail },
  ]);
});
