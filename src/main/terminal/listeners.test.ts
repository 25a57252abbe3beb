import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { fromLsof, listeners, socketsOf } from './listeners.ts';

const LSOF = ['/usr/sbin/lsof', '/usr/bin/lsof'].find(existsSync) ?? '';

async function listen(address: string) {
  const server = createServer().listen(0, address);
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return server.address().port;
}

test.runIf(process.platform === 'linux')('a server on one address is not said to be at localhost', async () => {
  const [own, other] = [await listen('127.0.0.1'), await listen('127.0.0.2')];
  // Another server may have the same port on another address.
  const held = socketsOf(process.pid);
  const found = (await listeners()).filter(({ id }) => held.includes(id)).map(({ host, port }) => `${host}:${port}`);
  expect(found.sort()).toEqual([`127.0.0.2:${other}`, `localhost:${own}`]);
});

test('a server that names no address, and so has IPv6 where there is any, is at localhost', async () => {
  const port = await listen('');
  expect(await listeners()).toContainEqual(expect.objectContaining({ port, host: 'localhost' }));
});

test.runIf(LSOF)('lsof, which macOS is asked with, gives a port and its process', async () => {
  const port = await listen('127.0.0.1');
  expect(await fromLsof(LSOF)).toContainEqual(expect.objectContaining({ port, host: 'localhost', pid: process.pid }));
});
