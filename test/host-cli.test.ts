/** `--host`, through the real ssh and sshd. */

import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { quoteForSh } from '../src/shared/shell-words.ts';
import { CLI_ENV, COMMAND, cliOf } from './support/cli.ts';
import { gatewayAt, startGateway, until } from './support/gateway.ts';
import { witnessed } from './support/kept.ts';
import { scratchHome, scribe, takenIn } from './support/server.ts';
import { startFarMachine } from './support/sshd.ts';

async function start(options = {}) {
  const far = await startFarMachine({ command: COMMAND, env: CLI_ENV, ...options });
  onTestFinished(far.stop);
  const home = scratchHome();
  const here = cliOf({ home, cwd: home, dataDir: join(home, 'data') }, far.env);
  return { far, home, there: cliOf({ ...far, cwd: far.home }), afar: (...args) => here('--host', 'box', ...args) };
}

test('a command has the output and the exit code that it has on that machine, and reads its files here', async () => {
  const { far, home, afar, there } = await start();
  mkdirSync(join(far.home, 'my shop'));
  const { command, env } = witnessed(far.home).spec;
  const practice = ['practice', '--', 'env', `WITNESS=${env.WITNESS}`, ...command];
  expect(await afar('start', '--name', 'a:b', '--cwd', 'my shop', ...practice)).toEqual({
    status: 0,
    stdout: 'Started a:b.\n',
    stderr: '',
  });
  writeFileSync(join(home, 'prompt.md'), 'run: echo "$HOME"');
  expect((await afar('send', 'a:b', '--queue', '--file', 'prompt.md')).status).toBe(0);
  const agent = gatewayAt(far.home).attach(await afar('wait', 'a:b', '--until', 'decision', '--json').json());
  const decision = await agent.decision();
  expect(decision.detail).toBe('echo "$HOME"');
  // A refusal lists its facts, which change as the dialog is drawn and as the screen settles.
  await agent.until(async () => {
    const [[{ format }], { diagnostics, stability }] = [await agent.decisions(), await agent.state()];
    return format === 'command' && diagnostics.activity === 'blocked' && stability.stable;
  });

  const statuses = [];
  for (const args of [
    ['decisions'],
    ['read', 'nobody', '--json'],
    ['send', 'a:b', 'Hello'],
    ['wait', 'a:b', '--timeout', '0.1'],
  ]) {
    const [ours, theirs] = await Promise.all([afar(...args), there(...args)]);
    expect(ours, args.join(' ')).toEqual(theirs);
    statuses.push(ours.status);
  }
  expect(statuses).toEqual([0, 1, 3, 5]);
  expect(await afar('decisions', 'answer', decision.id, 'allow', '--json').json()).toEqual({ status: 'ok' });
  expect((await gatewayAt(far.home).call('GET', '/v1/agents')).body.agents[0].cwd).toBe(join(far.home, 'my shop'));

  expect(await afar('stop')).toEqual({ status: 0, stdout: 'Interlock has stopped.\n', stderr: '' });
  expect(await afar('stop', '--json').json()).toEqual({ status: 'ok', was_running: false });
}, 120_000);

test('a wait and the events go on through a cut, and end when Interlock is stopped there', async () => {
  const { far, afar, there } = await start();
  await afar('start', 'shell');
  const agent = await gatewayAt(far.home).launch(scribe(far.home));
  const events = afar('events', '--json', '--since', '0');
  await until(() => events.printed.stdout.includes(agent.id));
  far.link.cut();
  await agent.request(await agent.enqueue('hello'), 'completed');
  await until(() => events.printed.stdout.includes('turn_ended'));

  await there('stop');
  const { status, stdout, stderr } = await events;
  const ids = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).id)
    .filter(Boolean);
  expect([status, stderr, ids]).toEqual([7, '', ids.map((_, index) => index + 1)]);
  expect([takenIn(far.home), existsSync(join(far.dataDir, 'gateway.json'))]).toEqual([['hello'], false]);
});

test('a host that lacks Interlock or cannot be reached is one where it is not running', async () => {
  const { far, afar } = await start({ command: undefined, env: {} });
  expect(await afar('list')).toMatchObject({
    status: 7,
    stderr: expect.stringContaining('`interlock install --host box`'),
  });
  far.link.isUp = false;
  expect(await afar('doctor')).toMatchObject({ status: 7, stderr: expect.stringMatching(/closed|reset/) });
  for (const args of [['serve'], ['list', '--data-dir', 'here']]) expect((await afar(...args)).status).toBe(2);
});

test('an install does not replace a newer Interlock', async () => {
  const hello = JSON.stringify({ kind: 'hello', version: '99.0.0', build: 'next', core: 'background', home: '/' });
  const { far, afar } = await start({ command: ['sh', '-c', `echo '${hello}'; cat >/dev/null`] });
  expect(await afar('install')).toMatchObject({ status: 1, stderr: expect.stringContaining('has Interlock 99.0.0') });
  expect(existsSync(join(far.home, '.local'))).toBe(false);
});

test('an agent is not the operator, by `--host` or by `attach`', async () => {
  const { far } = await start();
  const gateway = await startGateway({ env: { ...CLI_ENV, ...far.env } });
  onTestFinished(gateway.stop);
  const interlock = `ELECTRON_RUN_AS_NODE=1 ${COMMAND.map(quoteForSh).join(' ')}`;
  const call = JSON.stringify({ kind: 'call', id: 1, name: 'hosts.list', input: {} });
  const script = `
    ${interlock} list --host box 2>by-host
    (echo '${call}'; while [ ! -f seen ]; do echo; sleep 0.1; done) | ${interlock} attach --stdio --as window --data-dir ${gateway.dataDir} >by-attach`;
  await gateway.launch({ profile: 'practice', command: ['sh', '-c', script] });
  const written = (file) => existsSync(join(gateway.cwd, file)) && readFileSync(join(gateway.cwd, file), 'utf8');
  await until(() => /"id":1/.test(written('by-attach')), 50_000);
  writeFileSync(join(gateway.cwd, 'seen'), '');
  expect(written('by-attach')).toContain('"code":"forbidden"');
  expect([written('by-host'), far.link.connections]).toEqual([
    'interlock: Only the operator may reach another machine.\n',
    0,
  ]);
});

test('a lasting connection needs the token, and is not for a web page', async () => {
  const gateway = await startGateway();
  onTestFinished(gateway.stop);
  const statusWith = (headers) =>
    new Promise((answered) => {
      request(`${gateway.url}/v1/connection`, { headers: { connection: 'upgrade', upgrade: 'interlock', ...headers } })
        .on('upgrade', (response, socket) => answered(socket.destroy() && response.statusCode))
        .on('response', (response) => answered(response.resume().statusCode))
        .end();
    });
  const authorization = `Bearer ${gateway.token}`;
  const tries = [{}, { authorization, origin: 'null' }, { authorization, upgrade: 'h2c' }, { authorization }];
  expect(await Promise.all(tries.map(statusWith))).toEqual([403, 403, 404, 101]);
});
