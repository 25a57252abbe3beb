import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { qwen } from './index.ts';

const AUDIT = { hooks: [{ type: 'command', command: 'audit' }] };
const POLICY = {
  hooks: { Stop: [AUDIT] },
  permissions: { allow: ['glob'], deny: ['web_fetch'] },
  ui: { theme: 'Ayu' },
};

let home: string;
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'qwen-'));
});
afterEach(() => rmSync(home, { recursive: true }));

function put(name: string, text: string): string {
  const file = join(home, name);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
  return file;
}

function launch(variables = {}, flags: string[] = []) {
  const env = { HOME: home, QWEN_CODE_SYSTEM_SETTINGS_PATH: join(home, 'etc/settings.json'), ...variables };
  const ours = { appRoot: '/app', hookUrl: '', hookCommand: 'post', mcpServer: { command: 'serve', args: [] } };
  return qwen.launch({
    command: ['qwen', ...flags],
    cwd: home,
    env,
    scratch: mkdtempSync(join(home, 'run-')),
    ...ours,
  });
}

const defaultsOf = ({ env }: ReturnType<typeof launch>) =>
  JSON.parse(readFileSync(env.QWEN_CODE_SYSTEM_DEFAULTS_PATH ?? '', 'utf8'));

test.for<[string, (text: string) => unknown]>([
  ['beside the system settings', (text) => void put('etc/system-defaults.json', text)],
  ['named by the variable', (text) => ({ QWEN_CODE_SYSTEM_DEFAULTS_PATH: put('mine.json', text) })],
  ['named in a .env', (text) => void put('.qwen/.env', `QWEN_CODE_SYSTEM_DEFAULTS_PATH=${put('mine.json', text)}`)],
])('system defaults %s still take effect', ([, place]) => {
  expect(defaultsOf(launch(place(`// Ours.\n${JSON.stringify(POLICY)}`) as object))).toMatchObject({
    hooks: { Stop: [AUDIT, { hooks: [{ name: 'Interlock' }] }] },
    permissions: { allow: expect.arrayContaining(['glob', 'mcp__interlock__report_task']), deny: ['web_fetch'] },
    ui: { theme: 'Ayu' },
  });
});

test('broken system defaults are left for Qwen to complain about', () => {
  put('etc/system-defaults.json', '{"permissions": ');
  const { env, silenced } = launch();
  expect([env, silenced?.detail]).toEqual([{}, expect.stringContaining('system-defaults.json is not a valid')]);
});

test("another pane's hooks are not inherited", () => {
  expect(defaultsOf(launch(launch().env)).hooks.Stop).toHaveLength(1);
});

test('the pane says what has turned hooks off', () => {
  expect([launch().silenced, launch({}, ['--bare']).silenced?.detail]).toEqual([
    undefined,
    'Hooks are turned off by --bare',
  ]);
  put('.qwen/settings.json', '{"disableAllHooks": true}');
  expect(launch().silenced?.detail).toBe('Hooks are turned off by disableAllHooks');
});

test('a restart keeps the flags, and replays no prompt', () => {
  const command = ['qwen', '-c', '-m', 'coder', '-i', 'fix it', '--yolo'];
  expect(qwen.resume?.(command, 'ID')).toEqual(['qwen', '-m', 'coder', '--yolo', '--resume', 'ID']);
});

test('a headless Qwen whose tools are sandboxed gets no MCP flag, which it would refuse to start with', () => {
  const invocation = { command: ['qwen'], cwd: home, env: { HOME: home } };
  const command = () => qwen.headless?.withMcpServer?.(invocation, { command: 'serve', args: [] }).command;
  expect(command()).toContain('--mcp-config');
  put('.qwen/settings.json', '{"tools": {"executionSandbox": {"filesystem": "read-only", "network": "closed"}}}');
  expect(command()).toEqual(['qwen']);
});
