/** Hooks that have reached this machine's kernel or this process, and that their pane has not heard yet. */
import type { IncomingMessage, Server } from 'node:http';
import type { Socket } from 'node:net';
import { descriptorOf, hasInput } from '../terminal/kernel.ts';

export class Arrivals {
  readonly #server: Server;
  /** Connections with no request under way. Whatever they have to read could be any pane's hook. */
  readonly #idle = new Set<Socket>();
  /** Hooks whose payload is still being read, or waits for its slice of the thread. */
  readonly #reading = new Set<IncomingMessage>();

  constructor(server: Server) {
    this.#server = server;
    server.on('connection', (socket: Socket) => {
      this.#idle.add(socket.once('close', () => this.#idle.delete(socket)));
    });
    server.on('upgrade', ({ socket }) => this.#idle.delete(socket));
    server.on('request', (request, response) => {
      const { socket } = request;
      this.#idle.delete(socket);
      response.once('close', () => socket.destroyed || this.#idle.add(socket));
      if (!request.url?.startsWith('/v1/hooks/')) return;
      this.#reading.add(request);
      response.once('close', () => this.#reading.delete(request));
    });
  }

  /** Call as the request's operation begins. A pane hears a hook within that turn of the event loop. */
  called(request: IncomingMessage): void {
    if (this.#reading.has(request)) setImmediate(() => this.#reading.delete(request));
  }

  /** Whether a hook of the pane with this token may be waiting. */
  mayHaveHook(token: string): boolean {
    if (this.#reading.values().some(({ headers }) => headers.authorization?.endsWith(token))) return true;
    return hasInput([this.#server, ...this.#idle].map(descriptorOf));
  }
}
