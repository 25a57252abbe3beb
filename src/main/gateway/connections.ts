/**
 * A request that becomes a lasting connection to the whole table, with a line of JSON for each message. It is how a window
 * reaches a core that is not its own, here or through `interlock attach`. `remote/link.ts` is the caller's end.
 */
import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { homedir } from 'node:os';
import { RELEASE } from '../../shared/release.ts';
import type { Service } from '../api/operation.ts';
import { Session } from '../api/session.ts';
import type { CoreHost } from '../api/table/core.ts';
import { lineOf, readLines } from '../remote/lines.ts';
import type { Hello } from '../remote/link.ts';
import { type Caller, WINDOW } from '../rights/caller.ts';
import { requireNoBrowser } from '../rights/rules.ts';
import { descriptorOf, hasInput } from '../terminal/kernel.ts';
import { connectionPath, PROTOCOL } from './dial.ts';

/**
 * How many characters of a paced stream may be on their way. With none, each echo would wait for word of the last. With
 * many, a flood would fill the link ahead of another pane's echo.
 */
const AHEAD = 32 * 1024;

export interface Served {
  /** For a script. */
  readonly api: Service;
  /** For a window, which also reaches its hosts. */
  readonly router: Service;
  readonly host: CoreHost | undefined;
  identify(headers: Headers, socket: Socket): Promise<Caller>;
}

type Admitted = Served & { readonly known: Caller };

export class Connections {
  readonly #served: Promise<Served>;
  readonly #open = new Set<Socket>();

  constructor(served: Promise<Served>) {
    this.#served = served;
  }

  accept(request: IncomingMessage, socket: Socket, early: Buffer): void {
    this.#open.add(socket.on('error', () => {}).once('close', () => this.#open.delete(socket)));
    this.#admit(request, socket).then(
      (admitted) => this.#begin(request, socket, early, admitted),
      () => socket.end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n').destroySoon(),
    );
  }

  /** `isStopping` tells the callers not to start another core. */
  close(isStopping: boolean): void {
    for (const socket of this.#open) {
      if (isStopping) socket.write(lineOf({ kind: 'stopped' }));
      socket.destroy();
    }
  }

  async #admit(request: IncomingMessage, socket: Socket): Promise<Admitted> {
    const served = await this.#served;
    const headers = new Headers(request.headers as Record<string, string>);
    requireNoBrowser(headers);
    return { ...served, known: await served.identify(headers, socket) };
  }

  #begin(request: IncomingMessage, socket: Socket, early: Buffer, { api, router, host, known }: Admitted): void {
    // A caller that has sent its calls already may have gone, and then nothing would show that it was an agent.
    if (socket.destroyed || early.length + socket.readableLength > 0 || hasInput([descriptorOf(socket)])) {
      return void socket.destroy();
    }
    const gone = new AbortController();
    socket.once('close', () => gone.abort()).once('end', () => socket.destroy());
    const core = host ? host.attend(gone.signal) : 'serve';
    if (!core) return void socket.destroy();

    const isWindow = known.role === 'operator' && request.url === connectionPath('window');
    const send = (message: object): void => void socket.write(lineOf(message));
    const session = new Session(isWindow ? router : api, isWindow ? WINDOW : known, send, AHEAD);
    gone.signal.addEventListener('abort', () => session.close());
    socket
      .setNoDelay()
      .write(`HTTP/1.1 101 Switching Protocols\r\nConnection: upgrade\r\nUpgrade: ${PROTOCOL}\r\n\r\n`);
    send({ kind: 'hello', ...RELEASE, core, home: homedir() } satisfies Hello);
    readLines(socket, (line) => {
      try {
        session.receive(JSON.parse(line));
      } catch {
        socket.destroy();
      }
    });
  }
}
