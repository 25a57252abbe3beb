/** A core's side of the keeper: takes what the last one holds, starts one of its own, and tells that what to hold. */
import type { ChildProcess } from 'node:child_process';
import { renameSync } from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { newId } from '../../shared/ids.ts';
import { type News, Topic } from '../store/news.ts';
import { descriptorOf } from '../terminal/kernel.ts';
import { logOf, startDetached } from './background.ts';
import { KEEPER } from './commands.ts';
import { Deposit, type Depository } from './deposit.ts';
import { CORE_KEY, type Holding } from './holding.ts';
import { closeAll, type Farewell, type Files, type Message, send } from './link.ts';
import { NO_SETBACKS } from './restarts.ts';
import { type Answer, askKeeper, identityOf, listenAt, PATIENCE_MS, SOCKET_NAME } from './socket.ts';

const MOST_FAILED_STARTS = 3;

interface Link {
  readonly socket: Socket;
  readonly pid: number;
  /** Set for a keeper that this core started. */
  readonly process?: ChildProcess;
}

export class Keeper implements Depository {
  /** No keeper can be started, and the user should be told so. */
  readonly failed: Topic<string>;
  /** How the last core went, if its panes were kept. */
  readonly lastCore: 'crashed' | 'handed_over' | null;
  readonly news: News;
  readonly #dataDir: string;
  readonly #inherited: Map<string, Holding>;
  readonly #setbacks: Answer['done']['setbacks'];
  readonly #deposits = new Set<Deposit>();
  /** The keeper that the next core would find. */
  #current: Link | null;
  /** A keeper that is told everything, and takes the current one's place once it runs. */
  #next: Link | null = null;
  #started: Promise<void> | undefined;
  #isClosed = false;

  /** Call with the data folder claimed. */
  static async find(dataDir: string, news: News): Promise<Keeper> {
    return new Keeper(dataDir, news, await askKeeper(dataDir, 'adopt'));
  }

  private constructor(dataDir: string, news: News, found: Answer | null) {
    this.failed = new Topic(news);
    this.lastCore = found && (found.done.crashed ? 'crashed' : 'handed_over');
    this.news = news;
    this.#dataDir = dataDir;
    this.#inherited = found?.holdings ?? new Map();
    this.#setbacks = found?.done.setbacks ?? NO_SETBACKS;
    this.#current = found && { socket: found.socket, pid: found.done.pid };
  }

  get pid(): number | null {
    return this.#current?.pid ?? null;
  }

  /** The core's own deposit, as the last core left it. */
  ownDeposit(): Deposit {
    return this.#deposit(CORE_KEY);
  }

  /** The deposits of the last core's panes. */
  inheritedDeposits(): Deposit[] {
    return [...this.#inherited.keys()].filter((key) => key !== CORE_KEY).map((key) => this.#deposit(key));
  }

  newDeposit(): Deposit {
    return this.#deposit(newId('held'));
  }

  hold(key: string, { leader, files }: Holding): void {
    this.#tell({ kind: 'hold', key, leader }, files);
  }

  release(deposit: Deposit): void {
    this.#deposits.delete(deposit);
    this.#tell({ kind: 'release', key: deposit.key });
  }

  /** Starts a keeper of this version in the place of the last core's, and another whenever that one is lost. */
  start(): Promise<void> {
    if (!this.#started) this.#tell({ kind: 'running' });
    this.#started ??= this.#replace();
    return this.#started;
  }

  /** Whether a keeper runs that has everything. */
  async isReady(): Promise<boolean> {
    await this.start();
    return this.#current !== null;
  }

  /** Says what is to become of the panes once this core has gone. */
  announce(farewell: Farewell): void {
    this.#tell({ kind: 'farewell', farewell });
  }

  /** Call once the data folder is free, since the keeper may start a core at once. */
  close(): void {
    this.#isClosed = true;
    for (const deposit of this.#deposits) deposit.close();
    for (const { files } of this.#inherited.values()) closeAll(files);
    for (const link of [this.#current, this.#next]) link?.socket.destroy();
    [this.#current, this.#next] = [null, null];
  }

  #deposit(key: string): Deposit {
    const deposit = new Deposit(key, this, this.#inherited.get(key));
    this.#inherited.delete(key);
    this.#deposits.add(deposit);
    return deposit;
  }

  #tell(message: Message, files: Files = {}, links = [this.#current, this.#next]): void {
    for (const link of links) {
      if (!link || link.socket.destroyed || send(descriptorOf(link.socket), message, files, PATIENCE_MS)) continue;
      // A keeper that has missed a message must not outlast this core. Its closing has it replaced.
      link.process?.kill('SIGKILL');
      link.socket.destroy();
    }
  }

  async #replace(): Promise<void> {
    for (let attempt = 0; attempt < MOST_FAILED_STARTS && !this.#isClosed; attempt++) {
      if (await this.#startOne().catch((error) => console.error(`interlock: ${error.message}`))) return;
      this.#next?.process?.kill('SIGKILL');
      this.#next?.socket.destroy();
      this.#next = null;
    }
    if (this.#isClosed || this.#current) return;
    this.failed.publish(
      `The keeper cannot be started, so the panes will end when Interlock does. ${logOf(this.#dataDir)} may say why.`,
    );
  }

  async #spawn(socketPath: string): Promise<Link> {
    const listener = await listenAt(socketPath);
    try {
      const command = [...KEEPER, this.#dataDir, identityOf(socketPath) ?? '', JSON.stringify(this.#setbacks)];
      const process = startDetached(command, this.#dataDir, ['pipe', descriptorOf(listener)]).on('error', () => {});
      if (!process.pid) throw new Error(`${command[0]} could not be started.`);
      return { process, pid: process.pid, socket: (process.stdio[3] as Socket).on('error', () => {}) };
    } finally {
      listener.close();
    }
  }

  /** Says whether the new keeper came to run. */
  async #startOne(): Promise<boolean> {
    const draft = join(this.#dataDir, `${SOCKET_NAME}.new`);
    const publish = (): void => renameSync(draft, join(this.#dataDir, SOCKET_NAME));
    const link = await this.#spawn(draft);
    const { socket } = link;
    const ready = new Promise<boolean>((runs) =>
      socket.once('data', () => runs(true)).once('close', () => runs(false)),
    );
    this.#next = link;
    for (const { key, holding } of this.#deposits) {
      if (holding) this.#tell({ kind: 'hold', key, leader: holding.leader }, holding.files, [link]);
    }
    this.#tell({ kind: 'running' }, {}, [link]);
    // The kernel holds what was sent until the keeper reads it, so even one that is still starting is better than none.
    const isFirst = this.#current === null;
    if (isFirst) publish();
    const runs = (await ready) && !this.#isClosed;
    if (!runs) return false;
    if (!isFirst) publish();
    this.#next = null;
    this.#current?.socket.destroy();
    this.#current = link;
    socket.unref().once('close', () => {
      this.#current = null;
      this.#started = this.#replace();
    });
    return true;
  }
}
