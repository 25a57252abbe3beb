/** The loopback listener, and the file that tells scripts where it is. */
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { renameSync, rmSync, writeFileSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { Refusal } from '../../shared/refusal.ts';
import type { HookListener, Registry } from '../agents/registry.ts';
import type { Api } from '../api/api.ts';
import { Arrivals } from './arrivals.ts';

// An import would read every export, and the getter of `WebSocket` loads all of Node's fetch classes.
const { createServer } = process.getBuiltinModule('node:http');

/** With Node's 5 s, a stall that long resets the connections on which requests have arrived meanwhile. */
const KEEP_ALIVE_MS = 120_000;

export interface Gateway extends HookListener {
  /**
   * Starts answering, and publishes gateway.json. The port comes first, since the panes need its URL.
   * Returns the way to load the routes, which is otherwise left to the first request.
   */
  serve(api: Api, agents: Registry): () => Promise<unknown>;
  close(): Promise<void>;
}

export async function listen(dataDir: string): Promise<Gateway> {
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const file = join(dataDir, 'gateway.json');
  const arrivals = new Arrivals(server);

  return {
    url,
    mayHaveHook: (token) => arrivals.mayHaveHook(token),
    serve(api: Api, agents: Registry): () => Promise<unknown> {
      const token = randomBytes(32).toString('hex');
      let listener: Promise<RequestListener> | undefined;
      const load = (): Promise<RequestListener> =>
        (listener ??= import('./app.ts').then(({ createListener }) => createListener(api, agents, token)));
      server.on('request', async (request, response) => {
        const answer = await load();
        if (!response.destroyed) answer(request, response);
      });
      try {
        // Renamed into place, so that a script that waits for the file never reads half of it.
        writeFileSync(`${file}.new`, `${JSON.stringify({ url, token, pid: process.pid })}\n`, { mode: 0o600 });
        renameSync(`${file}.new`, file);
      } catch (error) {
        throw new Refusal('unavailable', `Cannot write ${file}: ${(error as Error).message}`);
      }
      return load;
    },
    async close(): Promise<void> {
      rmSync(file, { force: true });
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}
