import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { systemClock } from './clock.ts';

test('input that arrives during a stall is read before a timer that fell due in it', async () => {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const client = connect(server.address().port, '127.0.0.1');
  const [[socket]] = await Promise.all([once(server, 'connection'), once(client, 'connect')]);
  onTestFinished(() => {
    client.destroy();
    server.close();
  });
  const order: string[] = [];
  socket.on('data', () => order.push('input'));
  await new Promise(setImmediate);

  await new Promise((done) => {
    systemClock.after(1, () => done(order.push('timer')));
    client.write('hook');
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);
  });
  expect(order).toEqual(['input', 'timer']);
});
