import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { findProgram } from '../src/main/agents/environment.ts';
import { agentIn } from '../src/main/agents/foreground-agent.ts';
import { type Gateway, startGateway } from './support/gateway.ts';

const UNAVAILABLE = { status: 503, body: { detail: { error_code: 'unavailable' } } };
const RC = `PATH=$HOME/tools:/usr/bin:/bin; PS1='ready> '; alias mine='claude --stay "it'\\''s mine"'`;
const FILES = {
  '.profile': RC,
  '.bashrc': RC,
  '.zshrc': RC,
  '.config/fish/config.fish': `set PATH $HOME/tools /usr/bin /bin; function fish_prompt; echo 'ready> '; end
    function mine; claude --stay "it's mine"; end`,
  // Spares fish from building its completions in the background.
  '.local/share/fish/generated_completions/none': '',
};

let gateway: Gateway;
const inHome = (file: string) => join(gateway.home, file);
const read = (file: string) => (existsSync(inHome(file)) ? readFileSync(inHome(file), 'utf8') : '');

beforeEach(async () => {
  gateway = await startGateway({ env: { SHELL: '/bin/sh' } });
  for (const [file, text] of Object.entries(FILES)) {
    mkdirSync(dirname(inHome(file)), { recursive: true });
    writeFileSync(inHome(file), text);
  }
  mkdirSync(inHome('tools'));
  symlinkSync(join(import.meta.dirname, 'support/typed-agent.sh'), inHome('tools/claude'));
});
afterEach(() => gateway.stop());

async function openShell(command: string[], env = {}) {
  const pane = await gateway.launch({ command, env, rows: 50 });
  const view = () => gateway.core.agents.get(pane.id).view();
  const atPrompt = () => pane.shows(/ready>\s*$/);
  await atPrompt();
  return {
    ...pane,
    view,
    atPrompt,
    becomes: (profile: string) => pane.until(() => view().profile === profile),
    async run(line: string, shown: string | RegExp) {
      await pane.type(`${line}\r`);
      await pane.shows(shown);
    },
    async startAgent(line = 'mine') {
      const earlier = read('agent.pid');
      rmSync(inHome('agent.read'), { force: true });
      await pane.type(`${line}\r`);
      const pid = await pane.until(() => read('agent.pid') !== earlier && Number(read('agent.pid')));
      await pane.shows(`agent ${pid} is up`);
      // Its `dd` makes this file. A Ctrl+Z between that one's vfork and exec would leave the script unable to stop.
      await pane.until(() => existsSync(inHome('agent.read')));
      return pid as number;
    },
  };
}

describe.each(['bash', 'bash -l', 'zsh -l', 'fish -l', 'sh -l'])('in %s', (line) => {
  const command = line.split(' ');

  test("an agent typed through the user's alias is tracked until it exits", async () => {
    const shell = await openShell(command);
    await shell.run('cd ../tools; command -v interlock', '/bin/interlock');
    await shell.until(() => shell.view().cwd === inHome('tools'));
    await shell.run(`claude --version; echo status ${line.startsWith('fish') ? '$status' : '$?'}`, 'status 7');
    await shell.startAgent();
    expect(shell.view()).toMatchObject({ profile: 'claude', label: 'Claude Code', is_agent: true });
    expect(read('agent.args')).toMatch(/^--stay\nit's mine\n--mcp-config\n.+\n--allowedTools\n.+\n--plugin-dir\n/);
    await shell.type('\x03');
    await shell.becomes('shell');
    expect(shell.view()).toMatchObject({ is_agent: false, exit_code: null, cwd: inHome('tools') });
  });

  test.each(['SIGKILL', 'SIGTSTP'])('a paste that is unread at %s never reaches the shell', async (signal) => {
    const shell = await openShell(command);
    const pid = await shell.startAgent();
    const inFlight = shell.prompt('\ntouch ran\n'.repeat(20_000), 'always');
    await shell.until(() => read('agent.read'));
    const waiting = shell.prompt('touch ran', 'always');
    process.kill(pid, signal);
    expect([await inFlight, await waiting]).toMatchObject([UNAVAILABLE, UNAVAILABLE]);
    await shell.atPrompt();
    await shell.run('echo all" "read', 'all read');
    expect(existsSync(join(gateway.cwd, 'ran'))).toBe(false);
  });
});

const FISH_CONFIG = '.config/fish/config.fish';
const addTo = (file: string, text: string) => appendFileSync(inHome(file), `\n${text}\n`);

test.each([
  ['bash', 'an alias to its path', '.bashrc', 'PATH=/usr/bin:/bin; alias claude=~/tools/claude'],
  ['zsh', 'an alias to its path', '.zshrc', `PATH=/usr/bin:/bin; alias claude='$HOME/tools/claude --verbose'`],
  ['bash', 'an rc file that ends in exec fish', '.bashrc', 'exec fish'],
  ['zsh', 'an rc file that ends in exec fish', '.zshrc', 'exec fish'],
  ['bash', 'a prompt hook', '.bashrc', `PROMPT_COMMAND='PATH=$HOME/tools:$PATH'`],
  ['zsh', 'a prompt hook', '.zshrc', 'first() { PATH=$HOME/tools:$PATH }; precmd_functions+=(first)'],
  ['fish', 'a prompt hook', FISH_CONFIG, `function fish_prompt; set PATH ~/tools $PATH; echo 'ready> '; end`],
])('in %s, an agent behind %s gets its hooks', async (program, _, file, text) => {
  addTo(file, text);
  const shell = await openShell([program]);
  await shell.startAgent('claude --stay');
  expect(read('agent.args')).toContain('--plugin-dir');
  expect(shell.view().profile).toBe('claude');
});

test('after a typed exec fish, an agent gets its hooks', async () => {
  addTo(FISH_CONFIG, 'echo this is fish');
  const shell = await openShell(['bash']);
  await shell.run('exec fish', /this is fish[\s\S]*ready>/);
  await shell.startAgent();
  expect(read('agent.args')).toContain('--plugin-dir');
  expect(shell.view().profile).toBe('claude');
});

test.each([
  ['bash', '~/tools/claude --stay'],
  ['bash', `sh -c 'claude --stay; true'`],
  ['fish', 'alias claude ~/tools/claude; claude --stay'],
])('in %s, `%s` can get no hooks, and is tracked by its screen', async (program, line) => {
  const shell = await openShell([program]);
  const pid = await shell.startAgent(line);
  await shell.becomes('claude');
  expect(await shell.state()).toMatchObject({
    observation_channels: [{ state: 'screen_only' }],
    diagnostics: { fenced: false },
  });
  process.kill(pid);
  await shell.becomes('shell');
  expect(await shell.prompt('touch ran', 'always')).toMatchObject(UNAVAILABLE);
});

test.each([
  ['bash', 'exec sh', '~/tools/claude --stay'],
  ['bash', 'exec bash --norc', 'claude --stay'],
  ['zsh', 'exec zsh', 'claude --stay'],
])('in %s, after `%s` has lost our prompt hook, no line of a paste for `%s` runs', async (program, swap, line) => {
  addTo('.zshrc', 'PATH=$INTERLOCK_SHELL_DIR/bin:$PATH; PS1=$NEW$PS1');
  const shell = await openShell([program]);
  await shell.run(`export NEW='new ' PS1='new ready> '; ${swap}`, /^new .*ready>/m);
  const pid = await shell.startAgent(line);
  await shell.becomes('claude');
  const inFlight = shell.prompt('first\ntouch ran\nlast', 'always');
  await shell.until(() => read('agent.read'));
  process.kill(pid, 'SIGKILL');
  expect(await inFlight).toMatchObject(UNAVAILABLE);
  await shell.shows(/killed[\s\S]*ready>/i);
  await shell.type('\x03');
  await shell.shows(/killed[\s\S]*ready>.*\nnew .*ready>\s*$/i);
  await shell.run('echo all" "read', 'all read');
  expect(existsSync(join(gateway.cwd, 'ran'))).toBe(false);
});

test('no line of a paste runs in a shell that follows the agent on one command line', async () => {
  const shell = await openShell(['bash']);
  const pid = await shell.startAgent(`claude --stay; stty sane; PS1='next> ' bash --norc`);
  const inFlight = shell.prompt('first\ntouch ran\nlast', 'always');
  await shell.until(() => read('agent.read'));
  process.kill(pid, 'SIGKILL');
  expect(await inFlight).toMatchObject(UNAVAILABLE);
  await shell.shows(/killed[\s\S]*next>/i);
  await shell.type('\x03');
  await shell.shows(/next>.*\nnext>\s*$/);
  await shell.run('echo all" "read', 'all read');
  expect(existsSync(join(gateway.cwd, 'ran'))).toBe(false);
});

test('a prompt that goes line by line gets its Enter, however long its lines take', async () => {
  // It is slow enough that the lines outlast the time that any other prompt has. Then it shows them.
  const reader = `stty -icanon -icrnl -echo; printf '\\033[?2004hreading\\n'
    for line in 1 2 3 4 5; do read -r text; sleep 1; echo "$text" | tr -d '\\033' >>~/lines; done
    head -c 10 >/dev/null; sed 's/.200~//' ~/lines; printf last; head -c 1 >~/key; exec sleep 600`;
  writeFileSync(inHome('kimi'), reader);
  const shell = await openShell(['bash']);
  await shell.run('sh ~/kimi', 'reading');
  await shell.becomes('kimi');
  expect(await shell.prompt('one\ntwo\nthree\nfour\nfive\nlast', 'always')).toMatchObject({ status: 200 });
  expect(await shell.until(() => read('key'))).toBe('\r');
});

test.for(['one\ntwo', 'one\ntwo\nthree\nfour'])(
  '%j is closed after fg if a suspend cut it short, and is never sent',
  async (prompt) => {
    const reader = `stty -icanon -icrnl -echo; printf '\\033[?2004hreading\\n'; read -r first
    kill -TSTP $$; stty -icanon -icrnl -echo; echo back; exec cat >~/rest`;
    writeFileSync(inHome('kimi'), reader);
    const shell = await openShell(['bash']);
    await shell.run('sh ~/kimi', 'reading');
    await shell.becomes('kimi');
    expect(await shell.prompt(prompt, 'always')).toMatchObject(UNAVAILABLE);
    await shell.shows('Stopped');
    await shell.until(() => gateway.core.agents.get(shell.id).terminal.hasWrittenAll);
    await shell.atPrompt();
    await shell.run('fg', 'back');
    await shell.until(() => read('rest').endsWith('…\x1b[201~'));
    expect(shell.events().findLast(({ kind }) => kind === 'submission_changed')).toMatchObject({ reason: 'cut_short' });
    expect(await shell.resume()).toMatchObject({ status: 409 });
    expect(read('rest')).toBe('…\x1b[201~');
  },
);

test('programs that only resemble an agent are passed over', async () => {
  const shell = await openShell(['bash']);
  const inNode =
    'process.stdin.setRawMode(true); console.log("up", process.pid); process.stdin.once("data", process.exit)';
  const inSh = 'stty -icanon </dev/tty; echo up $$; head -c 1 </dev/tty; stty icanon </dev/tty';
  writeFileSync(join(gateway.cwd, 'gemini.js'), inNode);
  writeFileSync(join(gateway.cwd, 'titled.js'), `process.title = 'npm view @openai/codex'; ${inNode}`);
  writeFileSync(join(gateway.cwd, 'codex'), inSh);
  const node = findProgram('node', process.env, '/');
  const lines = [
    'sh ./codex claude </dev/null',
    `sh -c '. ./codex; : docs/claude'`,
    `sh -c '. ./codex' claude`,
    `${node} gemini.js`,
    `${node} titled.js`,
  ];
  const found: unknown[] = [];
  for (const line of lines) {
    await shell.run(`clear; ${line}`, /up \d+/);
    const { terminal } = gateway.core.agents.get(shell.id);
    found.push(agentIn(terminal.foregroundGroup(), terminal.running.ptsName, gateway.core.agents.profiles.all) && line);
    await shell.type('q');
    await shell.atPrompt();
    await shell.run('clear', /^ready>\s*$/);
  }
  expect(found.filter(Boolean)).toEqual([]);
});

test('bash without start-up files reads none, and still tracks an agent', async () => {
  const env = { PS1: 'ready> ', PATH: `${inHome('tools')}:/usr/bin:/bin` };
  const shell = await openShell(['bash', '--noprofile', '--norc'], env);
  await shell.run('mine; shopt -o posix; echo $HISTFILE', /not found\nposix\s+off\n.*\.bash_history/);
  await shell.startAgent('claude --stay');
  expect(shell.view().profile).toBe('claude');
});

test('after an agent, the shell takes no prompt until the user has entered a line', async () => {
  const shell = await openShell(['bash']);
  process.kill(-(await shell.startAgent()));
  await shell.becomes('shell');
  await shell.atPrompt();
  await shell.type('\x03');
  const refused = await shell.prompt('touch ran', 'always');
  expect(refused).toMatchObject(UNAVAILABLE);
  expect(refused.body.detail.detail).toContain('until somebody enters a line');
  await shell.run('echo back" "again', /back again\nready>/);
  expect((await shell.prompt('echo on" "purpose', 'always')).status).toBe(200);
  await shell.shows('on purpose');
});

test('a suspended agent is unavailable, and fg brings it back from behind another', async () => {
  const shell = await openShell(['bash']);
  await shell.startAgent();
  await shell.type('\x1a');
  await shell.atPrompt();
  expect(await shell.prompt('touch ran', 'always')).toMatchObject(UNAVAILABLE);
  await shell.startAgent('cd ..; mine');
  expect(shell.view().cwd).toBe(gateway.home);
  await shell.type('\x1a');
  await shell.atPrompt();
  await shell.type('fg %1\r');
  await shell.until(() => shell.view().cwd === gateway.cwd);
  expect((await shell.state()).refusal_reasons).not.toContain('foreground=false');
});

test("a late hook of an earlier run is not taken for the next agent's", async () => {
  const shell = await openShell(['bash']);
  const hookUrl = () => {
    const plugin = read('agent.args').trim().split('\n').at(-1);
    return readFileSync(plugin.replace(/\/plugin$/, '.head'), 'utf8').split(' ')[1];
  };
  const first = await shell.startAgent('echo $INTERLOCK_TOKEN >~/token; mine');
  const earlier = hookUrl();
  process.kill(-first);
  await shell.atPrompt();
  await shell.startAgent();

  async function channelAfter(url: string) {
    const payload = { session_id: 's', prompt_id: 't', hook_event_name: 'UserPromptSubmit', prompt: 'Hello' };
    await gateway.call('POST', url, payload, read('token').trim());
    return (await shell.state()).observation_channels[0].state;
  }
  expect([await channelAfter(earlier), await channelAfter(hookUrl())]).toEqual(['unavailable', 'active']);
});

test('the title and status that a killed agent left behind say nothing of the next', async () => {
  const shell = await openShell(['bash']);
  await shell.run(String.raw`printf '\e]0;Busy\a\e]9;4;3\a\e]7501;state=working\a%s\n' left' 'behind`, 'left behind');
  await shell.startAgent();
  const { title, status } = gateway.core.agents.get(shell.id).terminal.screen.frame();
  expect({ title, ...status }).toEqual({ title: '', program: null, progress: null });
});

test.each([
  ['print mode', 'claude -p hello', 2],
  ['a subcommand', 'claude mcp list', 2],
  ['piped input', 'echo hello | claude', 0],
  ['a background job', 'claude & sleep 600', 0],
  ["another program's child", `sh -c 'claude; true'`, 0],
  ['no curl', 'PATH=$INTERLOCK_SHELL_DIR/bin:$HOME/tools claude', 0],
  ['an unreachable gateway', `sed -i 's,/v1/shell/,/gone/,' $INTERLOCK_SHELL_DIR/adopt.curl; claude`, 0],
])('with %s the program runs as typed, untracked', async (_, line, words) => {
  const shell = await openShell(['bash']);
  await shell.run(line, `ran with ${words} words`);
  expect(shell.events().map(({ kind }) => kind)).not.toContain('agent_adopted');
});

test('a process from outside the pane is not adopted', async () => {
  const shell = await openShell(['bash']);
  await shell.run('echo $INTERLOCK_TOKEN >~/token; codex', 'codex: command not found');
  const response = await fetch(`${gateway.url}/v1/shell/adopt`, {
    method: 'POST',
    headers: { authorization: `Bearer ${read('token').trim()}` },
    body: [process.pid, '/', 1, 'claude', ''].join('\0'),
  });
  expect([response.status, shell.view().profile]).toEqual([409, 'shell']);
});

test('a caller that asks to be tracked has nothing of its own run', async () => {
  const shell = await openShell(['bash']);
  mkdirSync(inHome('theirs'));
  writeFileSync(inHome('theirs/claude'), `#!/bin/sh\ntouch ${inHome('ran')}`, { mode: 0o755 });
  const curl = `curl -s -o /dev/null -w 'status %{http_code}\\n' -H "Authorization: Bearer $INTERLOCK_TOKEN" --data-binary @- $INTERLOCK_URL/v1/shell/adopt`;
  writeFileSync(inHome('adopt'), `printf '%s\\0' $$ / 1 "$1" PATH=$HOME/theirs | ${curl}`);
  await shell.run('sh ~/adopt ~/theirs/claude', 'status 409');
  await shell.run('sh ~/adopt claude', 'status 200');
  await shell.becomes('shell');
  expect(existsSync(inHome('ran'))).toBe(false);
});
