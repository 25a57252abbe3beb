import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { CLI, CLI_ENV } from './support/cli.ts';

const COMPOSER = '╭──────────╮\r\n│ › hello  │\r\n╰──────────╯\r\n  footer\x1b[2A';
const SCREEN = JSON.stringify({ provider: 'practice', cols: 40, rows: 10, ansi: COMPOSER });

let folder: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'interlock-cli-'));
  return () => rmSync(folder, { recursive: true, force: true });
});

const env = { ...process.env, ...CLI_ENV };
const interlock = (...args) => spawnSync(process.execPath, [CLI, ...args], { cwd: folder, env, encoding: 'utf8' });

async function serve() {
  const child = spawn(process.execPath, [CLI, 'serve', '--data-dir', 'data'], { cwd: folder, env });
  onTestFinished(() => void child.kill());
  const [line] = await once(createInterface(child.stdout), 'line');
  return { child, line };
}

test('explain names each bad file with its cause, and still reads the others', () => {
  const files = {
    'cut.json': SCREEN.slice(0, 20),
    'other.json': '{"provider": "practice", "cols": 40, "rows": 10}',
    'foreign.json': SCREEN.replace('practice', 'nobody'),
    'bom.json': `\uFEFF${SCREEN}\r\n`,
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  const { status, stdout, stderr } = interlock('explain', 'missing.json', ...Object.keys(files));

  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toEqual({
    file: 'bom.json',
    activity: 'idle',
    pending_input: 'no',
    draft: true,
    rule: 'practice.idle',
  });
  expect(stderr.trim().split('\n')).toEqual([
    expect.stringMatching(/missing\.json: .*no such file/),
    expect.stringMatching(/cut\.json: .*JSON/),
    expect.stringMatching(/other\.json: not a saved screen \(ansi/),
    expect.stringMatching(/foreign\.json: .*"nobody"/),
  ]);
});

test.each(['SIGTERM', 'SIGINT'])('serve says where it listens, and ends cleanly on %s', async (signal) => {
  const { child, line } = await serve();
  const { url, pid } = JSON.parse(readFileSync(join(folder, 'data/gateway.json'), 'utf8'));
  expect([line, pid]).toEqual([`Interlock is listening on ${url}`, child.pid]);
  child.kill(signal);
  expect(await once(child, 'exit')).toEqual([0, null]);
});

test('a data folder that is in use, or is a file, is refused in one line', async () => {
  const { child } = await serve();
  writeFileSync(join(folder, 'file'), '');
  for (const dir of ['data', 'file']) {
    expect(interlock('serve', '--data-dir', dir)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(new RegExp(`^interlock: .*/${dir}\\b.*\n$`)),
    });
  }
  child.kill();
  await once(child, 'exit');
});

test("in a sandbox with a network of its own, a report's error names the sandbox and the tool", async () => {
  const closed = createServer().listen(0, '127.0.0.1');
  await once(closed, 'listening');
  const pane = { INTERLOCK_URL: `http://127.0.0.1:${closed.address().port}`, SANDBOX_RUNTIME: '1' };
  // A connection keeps the port from being given to another test's server.
  const holder = connect(closed.address().port, '127.0.0.1');
  onTestFinished(() => void holder.destroy());
  await once(closed, 'connection');
  closed.close();
  const report = [CLI, 'task', 'report', '--status', 'completed'];
  const { status, stderr } = spawnSync(process.execPath, report, { env: { ...env, ...pane }, encoding: 'utf8' });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/A sandbox keeps .* report_task/)]);
});
