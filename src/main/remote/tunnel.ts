/**
 * One ssh connection that others share, so that the user signs in once for the link, uploads and forwarded ports. It
 * lasts while this process holds its input open, and so does not outlive a crash.
 */
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { devNull, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Refusal } from '../../shared/refusal.ts';
import { type Ask, askThrough } from './askpass.ts';
import { NoLink } from './far-side.ts';
import { readLines } from './lines.ts';
import { DATA_ONLY, type Destination, options, SSH_FAILED, Ssh, STEADY } from './ssh.ts';

const READY = 'interlock-ready';

export interface Opening {
  readonly signal: AbortSignal;
  /** Takes ssh's questions, where there is no terminal. `appRoot` holds the program that brings them here. */
  readonly questions?: { readonly appRoot: string; readonly ask: Ask };
  /** Not for a user who is there, since the limit would count the time that they take to answer a jump host. */
  readonly timeoutSeconds?: number;
  /** Hears all that ssh has said so far, such as a banner with an address to visit. */
  heard?(said: string): void;
}

export class Tunnel implements Disposable {
  readonly host: string;
  readonly #destination: Destination;
  /** Private, and short enough for a socket's path. */
  readonly #folder = mkdtempSync(join(tmpdir(), 'interlock-ssh-'));
  readonly #life = new AbortController();
  readonly #running = new Set<Ssh>();

  /** Throws a `NoLink`, or the signal's reason. */
  static async open(destination: Destination, opening: Opening): Promise<Tunnel> {
    opening.signal.throwIfAborted();
    const tunnel = new Tunnel(destination);
    opening.signal.addEventListener('abort', () => tunnel.#close(opening.signal.reason), { signal: tunnel.closed });
    await tunnel.#signIn(opening).catch((error) => tunnel.#close(error));
    tunnel.closed.throwIfAborted();
    return tunnel;
  }

  private constructor(destination: Destination) {
    this.host = destination.host;
    this.#destination = destination;
  }

  /** Its reason says why. */
  get closed(): AbortSignal {
    return this.#life.signal;
  }

  run(script: string): Ssh {
    return this.#start([...DATA_ONLY, ...this.#shared('no'), ...options({ BatchMode: 'yes' })], script);
  }

  /** Has a port of this machine's loopback lead to an address as the far side sees it. Gives that port. */
  async forward(to: string, wanted = 0): Promise<number> {
    const port = await freePort(wanted).catch(() => freePort(0));
    // With no config, since ssh would ask for the forwards in it as well.
    const ssh = this.#start(['-F', devNull, ...this.#shared('no'), '-O', 'forward', '-L', `127.0.0.1:${port}:${to}`]);
    ssh.process.stdout.resume();
    if ((await ssh.ended) === 0) return port;
    throw new Refusal('unavailable', `${to} on ${this.host} cannot be forwarded. ${ssh.said}`);
  }

  [Symbol.dispose](): void {
    this.#close(new NoLink('ssh', `The connection to ${this.host} is closed.`));
  }

  async #signIn({ questions, timeoutSeconds, heard }: Opening): Promise<void> {
    const asking = questions && askThrough(join(this.#folder, 'ask'), questions.appRoot, questions.ask, this.closed);
    const limit = timeoutSeconds ? options({ ConnectTimeout: String(timeoutSeconds) }) : [];
    const flags = [...DATA_ONLY, ...STEADY, ...this.#shared('yes'), ...options({ ControlPersist: 'no' }), ...limit];
    const master = this.#start(flags, `echo; echo ${READY}; while read -r line; do :; done`, asking);
    const ready = Promise.withResolvers<void>();
    readLines(master.process.stdout, (line) => line === READY && ready.resolve());
    const tell = (): void => heard?.(master.said);
    master.process.stderr.on('data', tell);
    const ended = master.ended.then((status) => {
      const said = master.said || `The connection to ${this.host} was lost.`;
      this.#close(new NoLink(status === SSH_FAILED ? 'ssh' : 'core', said));
    });
    await Promise.race([ready.promise, ended]);
    master.process.stderr.off('data', tell);
  }

  #shared(isMaster: 'yes' | 'no'): string[] {
    return [...options({ ControlMaster: isMaster }), '-S', join(this.#folder, 'control').replaceAll('%', '%%')];
  }

  #start(flags: string[], script?: string, env?: NodeJS.ProcessEnv): Ssh {
    this.closed.throwIfAborted();
    const ssh = new Ssh({ ...this.#destination, env: { ...this.#destination.env, ...env } }, flags, script);
    this.#running.add(ssh);
    void ssh.ended.then(() => this.#running.delete(ssh));
    return ssh;
  }

  #close(reason: unknown): void {
    if (this.closed.aborted) return;
    this.#life.abort(reason);
    for (const ssh of this.#running) ssh.end();
    rmSync(this.#folder, { recursive: true, force: true });
  }
}

async function freePort(wanted: number): Promise<number> {
  const server = createServer().listen(wanted, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
