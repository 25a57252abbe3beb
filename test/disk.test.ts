/** A real server on a disk that is full, a folder that is read-only, and databases that it cannot use. */
import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, onTestFinished, test } from 'vitest';
import { until } from './support/gateway.ts';
import { program } from './support/program.ts';
import { type Server, scratchHome, scribe, serve, takenIn } from './support/server.ts';

const PATIENCE = { timeout: 120_000 };
const onLinux = test.runIf(process.platform === 'linux');
const DISK_BYTES = 4 * 1024 * 1024;

/** A small tmpfs where one can be mounted. Elsewhere, a limit on the size of the server's files. */
function smallDisk(home: string) {
  const folder = join(home, 'data');
  mkdirSync(folder);
  if (spawnSync('mount', ['-t', 'tmpfs', '-o', `size=${DISK_BYTES}`, 'tmpfs', folder]).status !== 0) {
    const limit = (bytes: string) => (server: Server) =>
      execFileSync('prlimit', [`--pid=${server.pid}`, `--fsize=${bytes}:`]);
    return { fill: limit('1'), free: limit('unlimited'), prefix: ['prlimit', '--fsize=1:'] };
  }
  onTestFinished(() => void execFileSync('umount', ['--lazy', folder]));
  return {
    fill: () => expect(() => writeFileSync(join(folder, 'ballast'), Buffer.alloc(DISK_BYTES))).toThrow('ENOSPC'),
    free: () => rmSync(join(folder, 'ballast')),
    prefix: [],
  };
}

onLinux('a full disk refuses new work, holds the queue, and lets it go on once there is room', PATIENCE, async () => {
  const home = scratchHome();
  const disk = smallDisk(home);
  const server = await serve(home);
  await server.call('POST', '/v1/agents', { name: 'one', ...scribe(home) });
  await until(async () => (await server.get('/v1/state')).submit_ready);
  await server.call('POST', '/v1/input', { data: '\x1b[200~draft\x1b[201~' });
  await until(async () => (await server.get('/v1/screen')).text.includes('draft'));
  await server.enqueue('one', 'held');
  const { body: task } = await server.call('POST', '/v1/tasks', {
    objective: 'Wait',
    agent: { name: 'worker', profile: 'practice', command: program(home, 'read line') },
  });

  disk.fill(server);
  const refusals = [
    await server.enqueue('one', 'refused'),
    await server.call('POST', '/v1/agents', scribe(home)),
    await server.call('POST', '/v1/tasks', { objective: 'refused', agent: scribe(home) }),
    await server.call('DELETE', '/v1/agents/one'),
    await server.call('POST', '/v1/mail/send', { to: 'one', subject: 'Hello', body: '' }),
  ];
  const detail = expect.stringMatching(/could not be saved: .*disk.* Check the free space for .*interlock\.db/);
  expect(refusals).toMatchObject(refusals.map(() => ({ status: 503, body: { detail: { detail } } })));
  await server.call('POST', '/v1/agents/worker/input', { data: '\r' });
  await until(async () => (await server.get('/v1/agents')).agents[1].exit_code === 0);
  await server.call('POST', '/v1/agents/one/input', { data: '\r' });
  await until(async () => (await server.get('/v1/agents/one/requests')).waiting_for?.includes('could not be saved'));
  expect(takenIn(home)).toEqual(['draft']);

  disk.free(server);
  await until(async () => (await server.get('/v1/agents/one/requests')).requests[0].state === 'completed');
  expect(takenIn(home)).toEqual(['draft', 'held']);
  await until(async () => (await server.get(`/v1/tasks/${task.id}`)).status_reason?.reason === 'agent_exited');
  const reports = server.stderr().match(/could not be saved.*/g);
  expect(reports.map((line) => /\w+\.db/.exec(line)?.[0]).sort()).toEqual(['history.db', 'interlock.db']);

  disk.fill(server);
  await server.cutPower();
  await expect(serve(home, disk.prefix)).rejects.toThrow(/interlock: Cannot (open|write) .*(space|disk|too large)/);
});

onLinux('a read-only data folder is refused by name', PATIENCE, async () => {
  const home = scratchHome();
  mkdirSync(join(home, 'data'));
  chmodSync(join(home, 'data'), 0o500);
  const unprivileged = ['setpriv', '--bounding-set=-dac_override', '--inh-caps=-dac_override'];

  await expect(serve(home, process.getuid() === 0 ? unprivileged : [])).rejects.toThrow(
    /^[1-9]: interlock: Cannot use the data folder .*data: EACCES: permission denied.*\n$/,
  );
});

test('a database from a newer version stops the start, and a damaged one is kept aside', PATIENCE, async () => {
  const home = scratchHome();
  const [folder, file] = [join(home, 'data'), join(home, 'data/interlock.db')];
  mkdirSync(folder);
  const database = new DatabaseSync(file);
  database.exec('PRAGMA user_version = 999; CREATE TABLE later (id)');
  await expect(serve(home)).rejects.toThrow(/^[1-9]: interlock: .*a newer Interlock wrote it.*Update Interlock.*\n$/);

  database.exec('PRAGMA user_version = 1');
  database.close();
  const damaged = readFileSync(file).fill(0xff, 4096);
  writeFileSync(file, damaged);
  const server = await serve(home);
  const kept = readdirSync(folder).find((name) => name.includes('damaged'));
  await until(() => server.stderr().includes(`started afresh. It is kept as ${join(folder, kept)}`));
  expect(readFileSync(join(folder, kept))).toEqual(damaged);
});
