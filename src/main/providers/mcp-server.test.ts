/** How each launch adds the MCP server. test/agents/mcp.test.ts shows that the real agents take it so. */
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parse } from 'smol-toml';
import { beforeEach, describe, expect, test } from 'vitest';
import { mcpServerIn } from './mcp-server.ts';
import { providerById } from './registry.ts';

const TOKEN = 'the-token-of-the-pane';
const AGENTS = ['claude', 'codex', 'copilot', 'gemini', 'kimi', 'opencode'];

let home: string;
let appRoot: string;
beforeEach(() => {
  home = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'interlock-mcp-')));
  appRoot = join(home, "Ann's Apps");
  put("Ann's Apps/bin/interlock", '#!/bin/sh\necho "interlock $* in $PWD"\n');
  return () => fs.rmSync(home, { recursive: true });
});

function put(file: string, text: string) {
  fs.mkdirSync(dirname(join(home, file)), { recursive: true });
  fs.writeFileSync(join(home, file), text, { mode: 0o700 });
}

function launch(command: string[], env = {}, more = {}) {
  const scratch = fs.mkdtempSync(join(home, 'scratch $x-'));
  const context = { command, cwd: home, env: { HOME: home, INTERLOCK_TOKEN: TOKEN, ...env }, scratch, appRoot };
  const hooks = { hookUrl: 'http://127.0.0.1:1/', hookCommand: 'post' };
  const launched = providerById(command[0]).launch({ ...context, ...hooks, mcpServer: mcpServerIn(appRoot), ...more });
  const files = fs.readdirSync(scratch, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const texts = files.map(({ parentPath, name }) => fs.readFileSync(join(parentPath, name), 'utf8'));
  return { ...launched, plugin: join(scratch, 'interlock-hooks'), all: [JSON.stringify(launched), ...texts].join() };
}

test.each(AGENTS)('%s is given the server unless it is turned off, and never the token', (agent) => {
  expect(launch([agent]).all).toContain('Apps/bin/interlock');
  expect(launch([agent]).all).not.toContain(TOKEN);
  expect(launch([agent], {}, { mcpServer: undefined }).all).not.toMatch(/bin\/interlock|report_task/);
});

describe('Claude Code', () => {
  test('only the tools that report, mail, list or wait are allowed', () => {
    const { command } = launch(['claude']);
    const allowed = command[command.indexOf('--allowedTools') + 1].replaceAll('mcp__interlock__', '');
    expect(allowed).toBe(
      'report_task,send_mail,read_mail,list_agents,agent_state,list_decisions,wait_for_reply,wait_for_task',
    );
  });

  test.each(['--strict-mcp-config', '--bare', '--safe-mode', '--restricted'])('%s leaves the server out', (flag) => {
    expect(launch(['claude', flag]).command).toEqual(['claude', flag, '--plugin-dir', expect.any(String)]);
  });

  test.each([
    [{ disableSideloadFlags: true }, false],
    [{ allowManagedMcpServersOnly: true }, false],
    [{ strictPluginOnlyCustomization: ['mcp'] }, false],
    [{ strictPluginOnlyCustomization: ['skills'] }, true],
    [{ allowedMcpServers: [] }, false],
    [{ allowedMcpServers: [{ serverName: 'interlock' }] }, true],
    [{ allowedMcpServers: [{ serverName: 'interlock' }, { serverCommand: ['notes'] }] }, false],
    [{ deniedMcpServers: [{ serverName: 'interlock' }] }, false],
    [{ deniedMcpServers: [{ serverName: 'notes' }] }, true],
  ])('whether the policy %j admits the server: %s', (policy, expected) => {
    put('.claude/remote-settings.json', JSON.stringify(policy));
    expect(launch(['claude']).command.includes('--mcp-config')).toBe(expected);
  });
});

describe('Codex', () => {
  const servers = (command: string[]) => launch(command).command.filter((word) => word.startsWith('mcp_servers'));

  test('the variables that the server needs are passed on by name', () => {
    expect(parse(servers(['codex'])[0]).mcp_servers.interlock.env_vars).toEqual(
      expect.arrayContaining(['INTERLOCK_URL', 'INTERLOCK_TOKEN', 'INTERLOCK_AGENT', 'INTERLOCK_ELECTRON']),
    );
  });

  test("a server of that name in the user's flags, or at an address, is left alone", () => {
    const theirs = 'mcp_servers.interlock={command="mine"}';
    expect(servers(['codex', '-c', theirs])).toEqual([theirs]);
    put('.codex/config.toml', '[mcp_servers.interlock]\nurl = "http://127.0.0.1:1/"\n');
    expect(servers(['codex'])).toEqual([]);
  });

  test("a login shell that sets PATH anew finds `interlock`, and still reads the user's BASH_ENV", () => {
    put('.bash_profile', 'PATH=/usr/bin:/bin\n');
    put('my env', 'GREETING=hello\n');
    const env = { HOME: home, PATH: process.env.PATH, ...launch(['codex'], { BASH_ENV: '$HOME/my env' }).env };
    const printed = execFileSync('bash', ['-lc', 'interlock $GREETING'], { cwd: home, env, encoding: 'utf8' });
    expect(printed).toContain(`interlock hello in ${home}`);
  });
});

describe('Kimi Code', () => {
  const unasked = () => JSON.parse(fs.readFileSync(join(launch(['kimi']).plugin, 'unasked-tools.json'), 'utf8'));

  test("the server runs in the agent's folder, though Kimi starts it in the plugin's", () => {
    const { plugin } = launch(['kimi']);
    expect(execFileSync('./serve-mcp', { cwd: plugin, encoding: 'utf8' })).toBe(`interlock mcp in ${home}\n`);
  });

  test("the user's own server takes the place of ours", () => {
    put('.kimi-code/mcp.json', '{"mcpServers": {"interlock": {"command": "interlock", "args": ["mcp"]}}}');
    expect(launch(['kimi']).all).not.toContain('serve-mcp');
    expect(unasked()).toContain('mcp__interlock__report_task');
  });

  test.each([
    '[[permission.rules]]\ndecision = "deny"\npattern = "mcp__interlock__send_mail"',
    '[[permission.ask]]\ntool = "*send_mail"',
  ])('the rule %j keeps its tool from running unasked', (rule) => {
    put('.kimi-code/config.toml', rule);
    expect(unasked().filter((tool) => tool.endsWith('_mail'))).toEqual([expect.stringMatching(/__read_mail$/)]);
  });
});

test("opencode keeps the servers in the user's variable", () => {
  const servers = (mcp: object) =>
    JSON.parse(launch(['opencode'], { OPENCODE_CONFIG_CONTENT: JSON.stringify({ mcp }) }).env.OPENCODE_CONFIG_CONTENT)
      .mcp;
  expect(Object.keys(servers({ notes: {} }))).toEqual(['notes', 'interlock']);
  expect(servers({ interlock: { enabled: false } })).toEqual({ interlock: { enabled: false } });
});
