/** One fault stays in one pane. */
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, onTestFinished, test, vi } from 'vitest';
import { claude } from '../src/main/providers/claude/index.ts';
import { startGateway, until } from './support/gateway.ts';
import { scratchHome, scribe, serve, takenIn } from './support/server.ts';
import { startStandIn } from './support/stand-in.ts';

test('a screen rule that throws makes that screen unknown, and nothing else', async () => {
  const gateway = await startGateway();
  onTestFinished(gateway.stop);
  const [agent, other] = await Promise.all([startStandIn(gateway), startStandIn(gateway)]);
  const { read } = claude;
  const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
  vi.spyOn(claude, 'read').mockImplementation((frame) => (frame.lines.includes('boom') ? null.boom : read(frame)));
  onTestFinished(() => vi.restoreAllMocks());

  agent.draw({ transcript: ['boom'] });
  await agent.until(async () => (await agent.state()).turn.phase === 'unknown');
  expect((await other.prompt('hello')).status).toBe(200);
  agent.draw({ transcript: [] });
  await agent.ready();
  expect(logged).toHaveBeenCalledOnce();
});

test('a stored pane with an unknown profile fails, says why, and keeps its record', async () => {
  const home = scratchHome();
  const first = await serve(home);
  for (const name of ['odd', 'sound']) await first.call('POST', '/v1/agents', { name, ...scribe(home) });
  await first.kill('SIGTERM');
  using database = new DatabaseSync(join(home, 'data/interlock.db'));
  const odd = "body ->> '$.spec.name' = 'odd'";
  database.exec(`UPDATE records SET body = json_set(body, '$.spec.profile', 'future') WHERE ${odd}`);

  const second = await serve(home);
  expect((await second.get('/v1/agents')).agents).toMatchObject([
    { name: 'odd', exit_code: 1, failure: expect.stringContaining('no profile named "future"') },
    { name: 'sound', exit_code: null },
  ]);
  expect((await second.call('POST', '/v1/agents/odd/restart')).body.detail.detail).toContain('"future"');
  await second.kill('SIGTERM');
  expect(database.prepare(`SELECT body ->> '$.spec.profile' AS profile FROM records WHERE ${odd}`).get()).toEqual({
    profile: 'future',
  });
});

test.runIf(process.platform === 'linux')(
  'with no descriptors left, a start is refused and the rest goes on',
  async () => {
    const home = scratchHome();
    const server = await serve(home);
    await server.call('POST', '/v1/agents', { name: 'sound', ...scribe(home) });
    await server.call('POST', '/v1/agents', { name: 'quiet', profile: 'claude', command: ['true'], headless: true });
    await until(async () => (await server.get('/v1/agents/sound/state')).submit_ready);
    const limit = (soft: number) => execFileSync('prlimit', ['--pid', String(server.pid), `--nofile=${soft}:`]);

    // Room for the connection and for a launch's files, one at a time, but not for a terminal or for pipes.
    const open = new Set(readdirSync(`/proc/${server.pid}/fd`).map(Number));
    limit(Array.from({ length: 1024 }, (_, descriptor) => descriptor).filter((descriptor) => !open.has(descriptor))[1]);
    const refusals = [
      await server.call('POST', '/v1/agents', { name: 'late', ...scribe(home) }),
      await server.call('POST', '/v1/agents/quiet/control/prompt', { prompt: 'hello' }),
    ];
    limit(1024);

    expect(refusals.map(({ status, body }) => [status, body.detail.detail])).toEqual(
      Array(2).fill([503, expect.stringContaining('could not be started')]),
    );
    await server.enqueue('sound', 'still');
    await until(() => takenIn(home).includes('still'));
  },
);
