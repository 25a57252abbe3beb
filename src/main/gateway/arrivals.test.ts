import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { Arrivals } from './arrivals.ts';

test('a hook that has been read to its end still counts as waiting, until its pane hears it', async () => {
  const server = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  const arrivals = new Arrivals(server);
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}/v1/hooks/claude`;
  request(url, { method: 'POST', agent: false, headers: { authorization: 'Bearer made-up' } })
    .on('error', () => {})
    .end('{}');
  const [incoming] = await once(server, 'request');
  await incoming.toArray();
  await nextTurn();
  await nextTurn();
  expect(arrivals.mayHaveHook('made-up')).toBe(true);
  arrivals.called(incoming);
  await nextTurn();
  expect(arrivals.mayHaveHook('made-up')).toBe(false);
});
