/** An install puts itself on a server that has neither Electron nor Node, and upgrades that under a running agent. */
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, readlinkSync, realpathSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { cliOf } from '../support/cli.ts';
import { gatewayAt } from '../support/gateway.ts';
import { scratchHome } from '../support/server.ts';
import { startFarMachine } from '../support/sshd.ts';

/** Stands in for Node's download site. Its `node` leads to the real one that runs the agents. */
async function startMirror(folder: string) {
  const name = `node-${process.version}-linux-${process.arch}`;
  const node = realpathSync(execFileSync('sh', ['-c', 'command -v node'], { encoding: 'utf8' }).trim());
  mkdirSync(join(folder, name, 'bin'), { recursive: true });
  writeFileSync(join(folder, name, 'bin/node'), `#!/bin/sh\nexec '${node}' "$@"\n`, { mode: 0o755 });
  const archive = execFileSync('tar', ['-czf', '-', '-C', folder, name]);
  const mirror = { node, url: '', sum: createHash('sha256').update(archive).digest('hex') };
  const server = createServer(({ url }, response) =>
    response.end(url.endsWith('.txt') ? `${mirror.sum}  ${name}.tar.gz\n` : archive),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return Object.assign(mirror, { url: `http://127.0.0.1:${server.address().port}` });
}

test('it installs itself through ssh, on plain Node, and an upgrade there keeps the agent', async () => {
  const home = scratchHome();
  const [far, mirror] = [await startFarMachine({}), await startMirror(home)];
  onTestFinished(far.stop);
  // The machine that runs this test may have a Node of its own.
  writeFileSync(join(far.bin, 'node'), '#!/bin/sh\necho v20.0.0\n', { mode: 0o755 });
  const here = cliOf({ home, cwd: home, dataDir: join(home, 'data') }, { ...far.env, NODEJS_ORG_MIRROR: mirror.url });
  const afar = (...args) => here('--host', 'box', ...args);

  const { sum } = mirror;
  mirror.sum = sum.replace(/./, 'x');
  expect(await afar('install')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/does not match its checksum\. Run this there.*\n\nmkdir .* curl /),
  });
  expect(existsSync(join(far.home, '.local'))).toBe(false);
  mirror.sum = sum;
  expect(await afar('install')).toMatchObject({ status: 0, stdout: expect.stringContaining('is installed on box') });

  const started = await afar('start', 'practice', '--prompt', 'run: make', '--json').json();
  const there = gatewayAt(far.home);
  const agent = there.attach(started);
  const decision = await agent.decision();
  const before = (await there.call('GET', '/v1/core')).body;
  expect(readlinkSync(`/proc/${before.pid}/exe`)).toBe(mirror.node);

  expect(await afar('install')).toMatchObject({ status: 0, stderr: expect.not.stringContaining('Downloading') });
  const { pid } = (await there.call('GET', '/v1/core')).body;
  const current = realpathSync(join(far.home, '.local/share/interlock-server/current'));
  expect([pid === before.pid, readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(current)]).toEqual([false, true]);
  expect((await afar('decisions', 'answer', decision.id, 'allow')).status).toBe(0);
  await agent.shows('would have run that command');
  expect(realpathSync(join(far.home, '.local/bin/interlock'))).toBe(join(current, 'bin/interlock'));
});
