/** How Interlock's processes end, and what happens when the next core cannot start. */
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isGone } from '../src/main/terminal/processes.ts';
import { CLI, COMMAND } from './support/cli.ts';
import { until } from './support/gateway.ts';
import { type Kept, startKept } from './support/kept.ts';
import { program } from './support/program.ts';
import { processesWith, serve } from './support/server.ts';

const onLinux = test.runIf(process.platform === 'linux');

/** A terminal's program and a headless turn, both deaf to signals. */
async function startStubborn(kept: Kept) {
  const command = program(kept.home, 'trap "" HUP TERM; MARK=$HOME sleep 1000; exit');
  await kept.launch({ command });
  await (await kept.launch({ command, profile: 'claude', headless: true })).enqueue('hello');
  await until(() => processesWith(`MARK=${kept.home}`).length === 2);
}

const leftOver = ({ home }: Kept) => processesWith(`HOME=${home}`);

/** A folder in the way of its file keeps every core from coming to run, after it has adopted the panes. */
function breakStarts({ dataDir }: Kept) {
  const obstacle = join(dataDir, 'gateway.json.new');
  mkdirSync(obstacle);
  return () => rmSync(obstacle, { recursive: true });
}

onLinux('`stop` ends the core, the keeper and every pane, adopted ones too', async () => {
  const kept = await startKept();
  await startStubborn(kept);
  await kept.changeCore('kill -9');
  expect(await kept.cli('stop')).toMatchObject({ status: 0, stdout: 'Interlock has stopped.\n' });
  expect(leftOver(kept)).toEqual([]);
  expect(readdirSync(kept.dataDir).filter((name) => /gateway|keeper/.test(name))).toEqual([]);
  expect(await kept.cli('stop')).toMatchObject({ status: 0, stdout: 'Interlock was not running.\n' });
});

onLinux('SIGTERM ends everything, even if the core is killed while it does so', async () => {
  const kept = await startKept();
  await startStubborn(kept);
  const { pid } = await kept.core();
  process.kill(pid, 'SIGTERM');
  await until(async () => (await kept.views()).length === 0);
  process.kill(pid, 'SIGKILL');
  await until(() => leftOver(kept).length === 0);
});

onLinux('with no panes, nothing stays after a crash, or once a background core’s last pane is closed', async () => {
  const empty = await startKept();
  await empty.core();
  await empty.first.kill('SIGKILL');
  await until(() => leftOver(empty).length === 0);

  const kept = await startKept();
  const pane = await kept.launch({ command: ['cat'] });
  await kept.changeCore('kill -9');
  expect((await pane.close()).status).toBe(200);
  await until(() => leftOver(kept).length === 0);
});

onLinux('a pane that was being closed at a crash is ended by the next core', async () => {
  const kept = await startKept();
  await kept.launch({ command: ['cat'] });
  const pane = await kept.launch({ command: program(kept.home, 'trap "" HUP TERM; MARK=$HOME sleep 1000; exit') });
  await until(() => processesWith(`MARK=${kept.home}`).length === 1);
  const closing = pane.close().catch(() => {});
  await until(async () => (await kept.views()).length === 1);
  await kept.changeCore('kill -9');
  await closing;
  await until(() => processesWith(`MARK=${kept.home}`).length === 0);
  expect(await kept.views()).toHaveLength(1);
});

test('`doctor` shows the core, the keeper and each pane', async () => {
  const kept = await startKept();
  await kept.launch({ name: 'logs', command: ['cat'] });
  const { pid, keeper_pid } = await kept.changeCore('kill -9');
  const { stdout } = await kept.cli('doctor');
  expect(stdout).toContain(`Running in the background, as process ${pid}.`);
  expect(stdout).toMatch(new RegExp(`keeper +Process ${keeper_pid} `));
  expect(stdout).toMatch(new RegExp(`pane logs .*process ${(await kept.views())[0].pid}`));
});

test.for([
  ['before it asks for the panes', 'throw new Error("It is broken.")', 'It is broken.'],
  [
    'after it has adopted them',
    `const fs = require('node:fs');
     const write = fs.writeFileSync;
     fs.writeFileSync = (file, ...rest) => { if (/gateway.json/.test(file)) throw new Error('No room.'); write(file, ...rest); };
     require('node:module').syncBuiltinESMExports();`,
    'No room.',
  ],
])('if the new core fails %s, the old one keeps the panes', async ([, fault, words]) => {
  const kept = await startKept();
  const pane = await kept.launch({ command: ['cat'] });
  const [before, [{ pid }]] = [await kept.core(), await kept.views()];
  writeFileSync(join(kept.home, 'fault.cjs'), fault);
  const cli = [process.execPath, '--no-warnings', '--require', join(kept.home, 'fault.cjs'), CLI];
  const successor = (await kept.call('POST', '/v1/core/restart', { cli })).body.pid;

  const core = await until(async () => {
    const now = await kept.core();
    return now.failed_successor && now;
  });
  expect(core).toMatchObject({
    pid: before.pid,
    kind: 'serve',
    failed_successor: { pid: successor, detail: expect.stringContaining(words) },
  });
  await pane.type('still here\r');
  await pane.shows('still here\nstill here');
  expect(await kept.views()).toMatchObject([{ pid }]);
});

test('a keeper whose cores never start gives up and kills nothing, and gives no pane the terminals', {
  timeout: 180_000,
}, async () => {
  const kept = await startKept();
  const ask = `until [ -e go ]; do sleep 0.05; done; env -u INTERLOCK_URL "${process.execPath}" "${CLI}" serve --data-dir "${kept.dataDir}" >said 2>&1; touch asked; cat`;
  await kept.launch({ command: ['sh', '-c', ask], env: { ELECTRON_RUN_AS_NODE: '1' } });
  const [{ keeper_pid }, [{ pid }]] = [await kept.core(), await kept.views()];
  const mend = breakStarts(kept);
  await kept.first.kill('SIGKILL');
  expect(await kept.cli('list')).toMatchObject({ status: 7 });

  const log = join(kept.dataDir, 'core.log');
  expect(readFileSync(log, 'utf8').match(/Cannot write/g)).toHaveLength(8);
  expect(statSync(log).mode & 0o777).toBe(0o600);
  expect((await kept.cli('doctor')).stdout).toContain(`Process ${keeper_pid} still holds panes (1)`);
  mend();
  writeFileSync(join(kept.cwd, 'go'), '');
  await until(() => existsSync(join(kept.cwd, 'asked')));
  expect(readFileSync(join(kept.cwd, 'said'), 'utf8')).toContain('It answers no program that runs in one of them.');
  await serve(kept.home);
  expect(await kept.views()).toMatchObject([{ pid }]);
  await until(() => isGone(keeper_pid));
});

onLinux('`stop` ends the panes of a keeper whose cores do not start', async () => {
  const kept = await startKept();
  await startStubborn(kept);
  await kept.core();
  breakStarts(kept);
  await kept.first.kill('SIGKILL');
  expect(await kept.cli('stop')).toMatchObject({ status: 0, stdout: 'Interlock has stopped.\n' });
  await until(() => leftOver(kept).length === 0);
});

onLinux('a keeper whose data folder has been deleted ends the panes once its core has gone', async () => {
  const kept = await startKept();
  await startStubborn(kept);
  await kept.core();
  rmSync(kept.dataDir, { recursive: true });
  await kept.first.kill('SIGKILL');
  await until(() => leftOver(kept).length === 0);
});

test('a call that was given up while no core ran is not carried out by the next', async () => {
  const kept = await startKept();
  await kept.launch({ profile: 'practice', command: program(kept.home, 'cat') });
  const { pid, keeper_pid } = await kept.core();
  process.kill(keeper_pid, 'SIGSTOP');
  process.kill(pid, 'SIGKILL');
  await until(() => isGone(pid));
  const { hostname, port, host } = new URL(kept.url);
  const caller = connect(Number(port), hostname);
  const head = `POST /v1/core/stop HTTP/1.1\r\nHost: ${host}\r\nAuthorization: Bearer ${kept.token}\r\nContent-Length: 0`;
  await new Promise((written) => caller.write(`${head}\r\n\r\n`, written));
  await once(caller.destroy(), 'close');
  process.kill(keeper_pid, 'SIGCONT');

  await kept.core();
  await kept.changeCore('restart');
  expect(await kept.views()).toMatchObject([{ exit_code: null }]);
});

test('a stop that the keeper never answered is not obeyed at the next crash', async () => {
  const kept = await startKept();
  await kept.launch({ command: ['cat'] });
  const [, [{ pid }]] = [await kept.core(), await kept.views()];
  const caller = connect(join(kept.dataDir, 'keeper.sock'));
  await new Promise((written) => caller.write('{"kind":"stop","files":[]}'.padEnd(512), written));
  await once(caller.destroy(), 'close');
  await kept.changeCore('kill -9');
  expect(await kept.views()).toMatchObject([{ pid }]);
  expect(statSync(join(kept.dataDir, 'keeper.sock')).mode & 0o777).toBe(0o600);
});

onLinux('a stop during a restart ends the core that was to follow too', async () => {
  const kept = await startKept();
  await kept.launch({ command: ['cat'] });
  await kept.core();
  // The next core is held back, so that it cannot have taken over before the stop.
  const cli = [...program(kept.home, 'until [ -e "$HOME/go" ]; do sleep 0.05; done; exec "$@"'), ...COMMAND];
  const { pid } = (await kept.call('POST', '/v1/core/restart', { cli })).body;
  await kept.first.kill('SIGTERM');
  writeFileSync(join(kept.home, 'go'), '');
  await until(() => isGone(pid) && leftOver(kept).length === 0);
});

onLinux('`stop` ends what a pane that exited under an earlier core left running', async () => {
  const kept = await startKept();
  await kept.launch({ command: program(kept.home, 'trap "" HUP; MARK=$HOME sleep 1000 &') });
  await until(async () => (await kept.views())[0].exit_code === 0);
  await until(() => processesWith(`MARK=${kept.home}`).length === 1);
  await kept.changeCore('kill -9');
  expect(processesWith(`MARK=${kept.home}`)).toHaveLength(1);
  await kept.cli('stop');
  expect(leftOver(kept)).toEqual([]);
});

test('a background core stays for a task that waits for its place', async () => {
  const kept = await startKept();
  const task = { objective: 'Wait', agent: { profile: 'practice', command: program(kept.home, 'cat') } };
  writeFileSync(join(kept.dataDir, 'settings.jsonc'), '{ "tasks": { "at_once": 1 } }');
  await kept.changeCore('restart');
  for (const objective of ['First', 'Second']) await kept.call('POST', '/v1/tasks', { ...task, objective });
  const [first] = await kept.views();
  await kept.attach(first).close();
  await until(async () => (await kept.views()).some(({ id }) => id !== first.id));
  expect((await kept.call('GET', '/v1/core')).body).toMatchObject({ panes: 1 });
});
