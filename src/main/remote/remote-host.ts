/**
 * One other machine: signing in, setting it up, and keeping a link to its core.
 *
 *   connecting ──> connected <──> unreachable ──> needs_sign_in
 *       │ └──> needs_install ──> installing ──> connected
 *       └──> failed
 *
 * Only an attempt that the user has just asked for may put a question to them. Their keys could be on their way to a pane.
 */
import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type AnyTable, type Connection, isRepeatable } from '../../shared/connection.ts';
import { describeOutage, type HostState, type HostView, type SshQuestion } from '../../shared/hosts.ts';
import { newId } from '../../shared/ids.ts';
import { OneAtATime } from '../../shared/one-at-a-time.ts';
import { Refusal } from '../../shared/refusal.ts';
import { RELEASE } from '../../shared/release.ts';
import { interlockThere, linkThrough, NoLink } from './far-side.ts';
import { install, whyNotToInstall } from './install.ts';
import { type Hello, type Link, LinkBroke } from './link.ts';
import { Tunnel } from './tunnel.ts';

/** The wait before another try doubles from the first to the last, until a link has lasted. */
const RETRY_MS = { first: 100, last: 15_000, lasted: 2000 };
/** How long a call that was cut off waits for the next link, while its caller waits too. */
const PATIENCE_MS = 10_000;
const UNATTENDED_TIMEOUT_SECONDS = 20;
/** Trying again would not help with these, and a server may ban whoever does. */
const REFUSED = /Permission denied|Host key verification failed|Too many authentication failures/;

const ATTACH = interlockThere('attach --stdio --as window');

export interface Surroundings {
  readonly appRoot: string;
  readonly environment: Promise<NodeJS.ProcessEnv>;
  changed(host: RemoteHost): void;
}

interface Linked {
  readonly id: string;
  readonly link: Link;
  readonly tunnel: Tunnel;
}

export class RemoteHost {
  readonly name: string;
  readonly #surroundings: Surroundings;
  /** Says `settled` when there is a link again, or none is to be expected. */
  readonly #outage = new EventEmitter().setMaxListeners(0);
  /** The port here for each address there, which a page in the browser keeps using after a reconnect. */
  readonly #forwards = new Map<string, Promise<number>>();
  #status: Pick<HostView, 'state' | 'detail'> = { state: 'disconnected', detail: null };
  #home: string | null;
  #attempt = new AbortController();
  #linked: Linked | null = null;
  #asking: { readonly question: SshQuestion; answer(text: string): void } | null = null;
  #agreeToInstall: (() => void) | null = null;
  #retryMs = RETRY_MS.first;
  readonly #callsApart = new OneAtATime();

  /** `home` is known for a host that has been connected before. */
  constructor(name: string, home: string | null, surroundings: Surroundings) {
    this.name = name;
    this.#home = home;
    this.#surroundings = surroundings;
  }

  get view(): HostView {
    const [question, link] = [this.#asking?.question ?? null, this.#linked?.id ?? null];
    return { name: this.name, ...this.#status, question, link, home: this.#home };
  }

  /** Throws a refusal while there is no link, so nothing is ever kept to be sent later. */
  get connection(): Connection<AnyTable> {
    return this.#requireLink().link.connection;
  }

  connect({ isAttended }: { isAttended: boolean }): void {
    if (this.#linked || this.#status.state === 'installing') return;
    this.#giveUp('connecting');
    void this.#keepConnected(isAttended, this.#attempt.signal);
  }

  disconnect(): void {
    this.#giveUp('disconnected');
  }

  answer(questionId: string, text: string): void {
    if (this.#asking?.question.id !== questionId) throw new Refusal('conflict', 'ssh no longer asks that.');
    this.#asking.answer(text);
  }

  install(): void {
    if (!this.#agreeToInstall) throw new Refusal('conflict', `${this.name} is not waiting for an install.`);
    this.#agreeToInstall();
  }

  /** A call that is cut off goes on over the next link, if nothing can come of making it twice. */
  async call(name: string, input: object, signal?: AbortSignal): Promise<unknown> {
    for (let { link } = this.#requireLink(); ; ) {
      try {
        return await link.connection.call(name, input, signal);
      } catch (error) {
        const isEarly = error instanceof Refusal && error.details.handing_over;
        const next =
          (isEarly || (error instanceof LinkBroke && isRepeatable(name, input))) && (await this.#after(link));
        if (!next) throw error;
        link = next;
      }
    }
  }

  /**
   * For a call with much to send, which would hold up every key behind it on the usual link. These go one at a time, since
   * sshd allows ten sessions on a connection, and ssh would sign in again for each one more.
   */
  callApart(name: string, input: object): Promise<unknown> {
    return this.#callsApart.run(async () => {
      const { link } = await linkThrough(this.#requireLink().tunnel.run(ATTACH), this.name);
      return link.connection.call(name, input).finally(() => link.close());
    });
  }

  /** Gives the port of this machine that leads to `ADDRESS:PORT` there. */
  forward(to: string): Promise<number> {
    const { tunnel } = this.#requireLink();
    return this.#forwards.get(to) ?? this.#noteForward(to, tunnel.forward(to));
  }

  #noteForward(to: string, port: Promise<number>): Promise<number> {
    this.#forwards.set(to, port);
    port.catch(() => this.#forwards.get(to) === port && this.#forwards.delete(to));
    return port;
  }

  get #isTrying(): boolean {
    return this.#status.state === 'connecting' || this.#status.state === 'unreachable';
  }

  #requireLink(): Linked {
    if (this.#linked?.link.isOpen) return this.#linked;
    throw new Refusal(
      'unavailable',
      describeOutage(this.#linked ? { name: this.name, state: 'unreachable' } : this.view),
    );
  }

  async #after(old: Link): Promise<Link | undefined> {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    if (this.#linked?.link === old || this.#isTrying) await once(this.#outage, 'settled', { signal }).catch(() => {});
    return this.#linked?.link === old ? undefined : this.#linked?.link;
  }

  async #keepConnected(isAttended: boolean, signal: AbortSignal): Promise<void> {
    this.#retryMs = RETRY_MS.first;
    for (let mayAsk = isAttended; !signal.aborted; mayAsk = false) {
      try {
        using tunnel = await this.#open(mayAsk, signal);
        for (const [to, port] of this.#forwards)
          this.#noteForward(
            to,
            port.then((old) => tunnel.forward(to, old)),
          );
        while ((await this.#hold(await this.#attach(tunnel))) === 'broke') await this.#rest(tunnel.closed);
        this.#giveUp('disconnected', `Interlock was stopped on ${this.name}.`);
      } catch (error) {
        if (signal.aborted) return;
        const { message } = error as Error;
        const isPassing = error instanceof NoLink && error.reason === 'ssh' && !REFUSED.test(message);
        if (!isPassing || this.#home === null) return this.#giveUp('failed', message);
        this.#show('unreachable', message);
        await this.#rest(signal).catch(() => {});
      }
    }
  }

  async #open(mayAsk: boolean, signal: AbortSignal): Promise<Tunnel> {
    const { appRoot, environment } = this.#surroundings;
    const ask = (question: SshQuestion, withdrawn: AbortSignal): Promise<string> => {
      if (mayAsk) return this.#ask(question, withdrawn);
      this.#giveUp('needs_sign_in');
      return Promise.resolve('');
    };
    return Tunnel.open(
      { host: this.name, env: await environment, hasTerminal: false },
      {
        signal,
        questions: { appRoot, ask },
        timeoutSeconds: mayAsk ? undefined : UNATTENDED_TIMEOUT_SECONDS,
        heard: (said) => this.#status.state === 'connecting' && this.#show('connecting', said),
      },
    );
  }

  async #ask(question: SshQuestion, withdrawn: AbortSignal): Promise<string> {
    const { promise, resolve: answer } = Promise.withResolvers<string>();
    withdrawn.addEventListener('abort', () => answer(''));
    this.#asking = { question, answer };
    this.#surroundings.changed(this);
    await promise;
    if (this.#asking?.question === question) this.#asking = null;
    this.#surroundings.changed(this);
    return promise;
  }

  /** Waits for the user's word on an install, for as long as the far side lacks this release. */
  async #attach(tunnel: Tunnel): Promise<Linked> {
    for (let failure: string | undefined; ; ) {
      const found = await linkThrough(tunnel.run(ATTACH), this.name).catch((error) => {
        tunnel.closed.throwIfAborted();
        if (error instanceof NoLink && error.reason === 'not_installed') return error;
        throw error;
      });
      if (!(found instanceof NoLink) && found.hello.build === RELEASE.build) {
        tunnel.closed.throwIfAborted();
        this.#home = found.hello.home;
        return { id: newId('link'), link: found.link, tunnel };
      }
      const lack = found instanceof NoLink ? found.message : this.#declineRelease(found.link, found.hello);
      failure = await this.#offerInstall(tunnel, failure ?? lack);
    }
  }

  #declineRelease(link: Link, hello: Hello): string {
    link.close();
    const obstacle = whyNotToInstall(this.name, hello);
    if (obstacle) throw new Refusal('conflict', obstacle);
    const release = hello.version === RELEASE.version ? 'another build of this version' : `version ${hello.version}`;
    return `Interlock on ${this.name} is ${release}. Its agents keep running through an upgrade.`;
  }

  /** Gives why the install failed, if it did. */
  async #offerInstall(tunnel: Tunnel, detail: string): Promise<string | undefined> {
    tunnel.closed.throwIfAborted();
    const agreed = new Promise<void>((agree) => {
      this.#agreeToInstall = agree;
    });
    this.#show('needs_install', detail);
    await Promise.race([agreed, once(tunnel.closed, 'abort')]);
    this.#agreeToInstall = null;
    tunnel.closed.throwIfAborted();
    const { appRoot, environment } = this.#surroundings;
    const report = (step: string): void => void (tunnel.closed.aborted || this.#show('installing', step));
    return install(tunnel, { appRoot, env: await environment, report }).then(
      () => undefined,
      (error: Error) => error.message,
    );
  }

  async #hold(linked: Linked): Promise<'stopped' | 'broke'> {
    const since = performance.now();
    this.#linked = linked;
    this.#show('connected');
    const how = await linked.link.ended;
    if (performance.now() - since > RETRY_MS.lasted) this.#retryMs = RETRY_MS.first;
    if (this.#linked !== linked) return 'broke';
    this.#linked = null;
    if (how === 'broke') this.#show('unreachable');
    return how;
  }

  async #rest(signal: AbortSignal): Promise<void> {
    const ms = this.#retryMs;
    this.#retryMs = Math.min(2 * ms, RETRY_MS.last);
    await sleep(ms, undefined, { signal }).catch(() => signal.throwIfAborted());
  }

  /** Ends the attempt that is under way, with its tunnel and its link. */
  #giveUp(state: HostState, detail?: string): void {
    this.#attempt.abort();
    this.#attempt = new AbortController();
    this.#linked?.link.close();
    [this.#linked, this.#asking, this.#agreeToInstall] = [null, null, null];
    this.#show(state, detail);
  }

  #show(state: HostState, detail?: string): void {
    this.#status = { state, detail: detail || null };
    if (!this.#isTrying) this.#outage.emit('settled');
    this.#surroundings.changed(this);
  }
}
