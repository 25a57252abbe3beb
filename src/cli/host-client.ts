/** The table of operations on another machine, for `--host`. The command itself runs here, with this machine's files. */

import { PassThrough } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { interlockThere, linkThrough, NoLink } from '../main/remote/far-side.ts';
import { type Link, LinkBroke } from '../main/remote/link.ts';
import type { Ssh } from '../main/remote/ssh.ts';
import { isRepeatable } from '../shared/connection.ts';
import type { FollowedEvent } from '../shared/events.ts';
import { forScript, Refusal } from '../shared/refusal.ts';
import { RELEASE } from '../shared/release.ts';
import { type Client, type Input, NotRunning, type OperationName, type Reply } from './client.ts';
import { failureOfSsh, howToInstall, runThere } from './ssh.ts';

/** A command whose link has broken tries for this long to make another. */
const PATIENCE_MS = 60_000;
const TRY_AGAIN_MS = 500;
/** The reply of an operation that has nothing else to say, as the gateway gives it. */
const DONE = { status: 'ok' };

export class HostClient implements Client {
  readonly #host: string;
  #link: Promise<Link> | undefined;
  #ssh: Ssh | undefined;
  #isClosed = false;

  constructor(host: string) {
    this.#host = host;
  }

  /** A call that is cut off goes on over a new link, if nothing can come of making it twice. */
  async call<Name extends OperationName>(name: Name, input: Input<Name>, signal?: AbortSignal): Promise<Reply<Name>> {
    for (; ; await sleep(TRY_AGAIN_MS)) {
      const link = await unlessAborted(this.#linked(), signal).catch((error) => withRequestId(error, input));
      try {
        return ((await link.connection.call(name, input, signal)) ?? DONE) as Reply<Name>;
      } catch (error) {
        if (error instanceof Refusal && error.details.handing_over) continue;
        if (!(error instanceof LinkBroke)) throw error instanceof Refusal ? forScript(error) : error;
        if (!isRepeatable(name, input)) throw new NotRunning(error.message);
      }
    }
  }

  async subscribe(after?: number, signal?: AbortSignal): Promise<AsyncGenerator<FollowedEvent, never>> {
    const { last_id } = await this.call('events.get', {}, signal);
    return this.#eventsAfter(Math.min(after ?? last_id, last_id), signal);
  }

  close(): void {
    this.#isClosed = true;
    this.#ssh?.end();
  }

  async *#eventsAfter(first: number, signal?: AbortSignal): AsyncGenerator<FollowedEvent, never> {
    for (let place = first; ; await sleep(TRY_AGAIN_MS)) {
      const link = await unlessAborted(this.#linked(), signal);
      const events = new PassThrough({ objectMode: true, signal }).on('error', () => {});
      const take = (event: unknown): Promise<unknown> => new Promise((taken) => events.write(event, taken));
      link.connection.follow('events.follow', { after: place }, take, signal).catch((error) => {
        if (!(error instanceof LinkBroke)) events.destroy(error);
      });
      void link.ended.then(() => events.end());
      try {
        for await (const event of events as AsyncIterable<FollowedEvent>) {
          if ('id' in event) place = event.id;
          yield event;
        }
      } catch (error) {
        throw signal?.aborted ? signal.reason : error;
      }
    }
  }

  /** All of a command's calls share one link, and one attempt to replace it. */
  #linked(): Promise<Link> {
    this.#link =
      this.#link?.then((link) => (link.isOpen ? link : this.#replace(link))) ?? this.#open().catch(this.#fail);
    return this.#link;
  }

  async #replace(broken: Link): Promise<Link> {
    if ((await broken.ended) === 'stopped') throw new NotRunning('Interlock has stopped.');
    for (const deadline = performance.now() + PATIENCE_MS; !this.#isClosed; await sleep(TRY_AGAIN_MS)) {
      try {
        return await this.#open();
      } catch (error) {
        if (!(error instanceof NoLink) || error.reason !== 'ssh' || performance.now() > deadline) this.#fail(error);
      }
    }
    throw new NotRunning('The command is over.');
  }

  readonly #fail = (error: unknown): never => {
    throw failureOfSsh(this.#host, error);
  };

  async #open(): Promise<Link> {
    this.#ssh = await runThere(this.#host, interlockThere('attach --stdio'));
    if (this.#isClosed) this.#ssh.end();
    const { link, hello } = await linkThrough(this.#ssh, this.#host);
    if (hello.version === RELEASE.version) return link;
    link.close();
    const versions = `${this.#host} has Interlock ${hello.version}, and this is ${RELEASE.version}.`;
    throw new Refusal('conflict', `${versions} ${howToInstall(this.#host)}`);
  }
}

/** An earlier try may have arrived, so the caller is given the way to make sure. */
function withRequestId(error: unknown, input: unknown): never {
  const { client_request_id: id } = input as { client_request_id?: string };
  if (!id || !(error instanceof NotRunning)) throw error;
  throw new NotRunning(`${error.message} With --request-id ${id}, running this again cannot send it twice.`);
}

function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    signal?.addEventListener('abort', () => reject(signal.reason));
    work.then(resolve, reject);
  });
}
