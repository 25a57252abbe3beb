/** The loopback listener. Its socket and its token go from core to core, so its port is never free for a stranger. */

import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { closeSync } from 'node:fs';
import type { IncomingMessage, RequestListener, Server } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { HookListener, Registry } from '../agents/registry.ts';
import type { Api } from '../api/api.ts';
import type { Service } from '../api/operation.ts';
import type { CoreHost } from '../api/table/core.ts';
import type { Deposit } from '../keeper/deposit.ts';
import { descriptorOf, duplicate } from '../terminal/kernel.ts';
import { Arrivals } from './arrivals.ts';
import { Connections, type Served } from './connections.ts';
import { PROTOCOL } from './dial.ts';
import { identify } from './identify.ts';

// An import would read every export, and the getter of `WebSocket` loads all of Node's fetch classes.
const { createServer } = process.getBuiltinModule('node:http');

/** With Node's 5 s, a stall that long resets the connections on which requests have arrived meanwhile. */
const KEEP_ALIVE_MS = 120_000;
/** How many callers and hooks may wait for the next core. The system may allow fewer. */
const BACKLOG = 4096;
/** A call counts as over once none has been under way for this long, which lets its request come and its reply go. */
const QUIET_MS = 25;
/** Before a hand-over, a call gets this long to end. Making a worktree can take that. */
const LAST_CALLS_MS = 15_000;

export class Gateway implements HookListener {
  readonly url: string;
  readonly token: string;
  /** A copy of the listening socket, for a keeper to hold. It stays open while this core takes no more connections. */
  readonly socket: number;
  readonly #server: Server;
  readonly #arrivals: Arrivals;
  readonly #served = Promise.withResolvers<() => Promise<RequestListener>>();
  readonly #connectable = Promise.withResolvers<Served>();
  readonly #connections = new Connections(this.#connectable.promise);
  #api: Api | undefined;
  #isClosed = false;

  /** The port comes before the routes, since the panes need its URL. Requests wait until `serve`. */
  static async listen(deposit: Deposit): Promise<Gateway> {
    const fd = deposit.take('listener');
    // Some HTTP clients offer to change to HTTP/2 with an ordinary request.
    const shouldUpgradeCallback = ({ headers }: IncomingMessage): boolean => headers.upgrade === PROTOCOL;
    const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS, shouldUpgradeCallback });
    server.listen({ ...(fd === null ? { host: '127.0.0.1', port: 0 } : { fd }), backlog: BACKLOG }, BACKLOG);
    await once(server, 'listening');
    return new Gateway(server, deposit);
  }

  private constructor(server: Server, { memory }: Deposit) {
    this.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    this.token = memory.once('token', () => randomBytes(32).toString('hex'));
    this.socket = duplicate(descriptorOf(server));
    this.#server = server;
    this.#arrivals = new Arrivals(server);
    server.on('upgrade', (request, socket, early) => this.#connections.accept(request, socket as Socket, early));
    server.on('request', async (request, response) => {
      const answer = await (await this.#served.promise)();
      if (!response.destroyed) answer(request, response);
    });
  }

  mayHaveHook(token: string): boolean {
    return this.#arrivals.mayHaveHook(token);
  }

  /** Loading the routes is slow, so it can be done ahead of `serve`, or left to the first request. */
  loadRoutes(): Promise<typeof import('./app.ts')> {
    return import('./app.ts');
  }

  /** `called` is told of the first request. */
  serve(api: Api, router: Service, agents: Registry, host: CoreHost | undefined, called: () => void): void {
    let listener: Promise<RequestListener> | undefined;
    this.#api = api;
    this.#connectable.resolve({
      api,
      router,
      host,
      identify: (...request) => identify(...request, this.token, agents),
    });
    this.#served.resolve(() => {
      if (!listener) called();
      listener ??= this.loadRoutes().then(({ createListener }) =>
        createListener(api, agents, this.token, this.#arrivals),
      );
      return listener;
    });
  }

  /** Leaves new connections to the next core, and lets the calls that are under way reply. Waits and hooks stay open. */
  async drain(): Promise<void> {
    this.#server.close();
    const deadline = performance.now() + LAST_CALLS_MS;
    for (let wasBusy = true; wasBusy && performance.now() < deadline; ) {
      wasBusy = this.#api?.isBusy ?? false;
      await sleep(QUIET_MS);
      wasBusy ||= this.#api?.isBusy ?? false;
      this.#server.closeIdleConnections();
    }
  }

  /** Tells the attached windows and commands that this core was stopped, and that no other will follow it. */
  announceStop(): void {
    this.#connections.close(true);
  }

  /** A hook that is cut off here is posted again, and a wait of the command line's is made again. */
  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#connections.close(false);
    closeSync(this.socket);
    this.#server.close().closeAllConnections();
  }
}
