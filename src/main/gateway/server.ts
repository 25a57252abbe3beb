/** The loopback listener, and the file that tells scripts where it is. */
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { getRequestListener } from '@hono/node-server';
import { Refusal } from '../../shared/refusal.ts';
import type { Services } from '../orchestration/services.ts';
import { createApp } from './app.ts';

/** With Node's 5 s, a stall that long resets the connections on which requests have arrived meanwhile. */
const KEEP_ALIVE_MS = 120_000;

export interface Gateway {
  readonly url: string;
  /** Starts answering, and publishes gateway.json. The services come later than the port since they need its URL. */
  serve(services: Services): void;
  close(): Promise<void>;
}

export async function listen(dataDir: string): Promise<Gateway> {
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const file = join(dataDir, 'gateway.json');

  return {
    url,
    serve(services: Services): void {
      const token = randomBytes(32).toString('hex');
      server.on('request', getRequestListener(createApp(services, token).fetch));
      try {
        // Renamed into place, so that a script that waits for the file never reads half of it.
        writeFileSync(`${file}.new`, `${JSON.stringify({ url, token, pid: process.pid })}\n`, { mode: 0o600 });
        renameSync(`${file}.new`, file);
      } catch (error) {
        throw new Refusal('unavailable', `Cannot write ${file}: ${(error as Error).message}`);
      }
    },
    async close(): Promise<void> {
      rmSync(file, { force: true });
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}
