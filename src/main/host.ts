/**
 * The process around a core. It takes the panes over from a background core, runs until it is told to go, and then ends
 * them or leaves them running. If a core that was to follow it fails, it starts its own again and carries on.
 */
import type { ChildProcess } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import manifest from '../../package.json' with { type: 'json' };
import type { CoreView } from '../shared/core.ts';
import { Refusal } from '../shared/refusal.ts';
import type { CoreHost } from './api/table/core.ts';
import { type Core, type CoreOptions, startCore } from './core.ts';
import { readAddress } from './gateway/address.ts';
import { causeIn, lengthOf, logOf, readLog, startDetached } from './keeper/background.ts';
import { CLI } from './keeper/commands.ts';
import { FolderInUse } from './store/claim.ts';
import { orElse } from './terminal/or-else.ts';
import { isRunning } from './terminal/processes.ts';

/** How long one core waits for another to go, or to come. */
const PATIENCE_MS = 60_000;
/** Nothing tells a process that a stranger has exited, or that a lock is free. */
const LOOK_EVERY_MS = 10;
/** Electron says this of an app that it cannot load, and then waits for somebody to close a message box. */
const LOAD_FAILURE = /App threw an error during load[\s\S]*^\w*Error\b/m;
const LOOK_AT_LOG_MS = 250;
/** How long a core that was started on demand waits for its caller. */
const EXPECTED_WITHIN_MS = 30_000;

export interface HostOptions extends Omit<CoreOptions, 'host' | 'onlyToAdopt'> {
  /** The keeper starts a `stand-in`, `restart` a `successor`, and `attach` an `on-demand` core, all in the background. */
  readonly role: 'window' | 'serve' | 'successor' | 'stand-in' | 'on-demand';
  /** Called as a successor is started. */
  stepAside?(): void;
  /** Called if that successor has failed, with what it said. */
  stepBack?(detail: string): void;
}

/** How a host's life has ended. With a `successor`, that process has the panes. */
export type Ending =
  { readonly kind: 'stopped' | 'left' } | { readonly kind: 'handed_over'; readonly successor: number };

export class Host implements CoreHost {
  readonly #options: HostOptions;
  #core: Core | undefined;
  #order = Promise.withResolvers<Ending>();
  /** The core that `restart` has started, and how long the log was before that. */
  #successor: { readonly pid: number; readonly child: ChildProcess; readonly logLength: number } | null = null;
  #failedSuccessor: CoreView['failed_successor'] = null;
  #isStopping = false;
  /** The core is letting go of its panes, which is not the same as having none. */
  #isGoing = false;
  /** How many windows and commands are attached. */
  #attendants = 0;

  constructor(options: HostOptions) {
    this.#options = options;
  }

  /** `use` is called with each core that this process starts, and gives the way to let go of it. */
  async run(use: (core: Core) => () => void): Promise<Ending> {
    for (;;) {
      const core = await this.#start();
      [this.#core, this.#isGoing] = [core, false];
      this.#stopOnceIdle(core);
      const letGo = use(core);
      const ending = await this.#order.promise;
      this.#isGoing = true;
      letGo();
      if (ending.kind === 'stopped') {
        // It would find the data folder free, and start every pane again.
        this.#successor?.child.kill('SIGKILL');
        await core.close();
        return ending;
      }
      await core.leave(ending.kind === 'left' ? 'leaving' : 'handing_over');
      if (ending.kind !== 'handed_over' && !this.#isStopping) return ending;
      if (ending.kind === 'handed_over' && (await this.#hasTakenOver(ending.successor))) {
        if (this.#isStopping) process.kill(ending.successor, 'SIGTERM');
        return ending;
      }
      this.#order = Promise.withResolvers();
      if (this.#isStopping) this.stop();
    }
  }

  async describe(): Promise<CoreView> {
    await this.#core?.keeper.isReady();
    return {
      pid: process.pid,
      version: manifest.version,
      kind: this.#kind,
      keeper_pid: this.#core?.keeper.pid ?? null,
      panes: this.#core?.agents.list().length ?? 0,
      failed_successor: this.#failedSuccessor,
    };
  }

  stop(): void {
    this.#isStopping = true;
    // An operation's reply goes out first.
    setImmediate(() => this.#order.resolve({ kind: 'stopped' }));
  }

  /** Leaves the panes to a background core. Refuses if there is no keeper to hold them meanwhile. */
  async leave(): Promise<void> {
    await this.#requireKeeper();
    this.#order.resolve({ kind: 'left' });
  }

  async restart(cli: readonly string[] = CLI): Promise<number> {
    await this.#requireKeeper();
    if (this.#isStopping) throw new Refusal('unavailable', 'Interlock is shutting down.');
    if (this.#successor) return this.#successor.pid;
    const { dataDir, role, stepAside } = this.#options;
    const logLength = lengthOf(logOf(dataDir));
    const command = role === 'window' ? ['open'] : ['serve', '--as', 'successor'];
    const child = startDetached([...cli, ...command, '--data-dir', dataDir], dataDir).on('error', () => {});
    const { pid } = child;
    if (!pid) throw new Refusal('unavailable', `${cli[0]} cannot be run, so this core carries on.`);
    stepAside?.();
    this.#successor = { pid, child, logLength };
    const deadline = performance.now() + PATIENCE_MS;
    const watch = setInterval(() => {
      if (performance.now() > deadline || LOAD_FAILURE.test(readLog(logOf(dataDir), logLength))) child.kill('SIGKILL');
    }, LOOK_AT_LOG_MS).unref();
    child.once('exit', () => {
      clearInterval(watch);
      this.#noteFailure(pid);
    });
    return pid;
  }

  async handOverTo(pid: number): Promise<void> {
    // Our own request, which waited for the next core.
    if (pid === process.pid) return;
    if (this.#kind !== 'background' && pid !== this.#successor?.pid) throw new FolderInUse(this.#options.dataDir);
    await this.#requireKeeper();
    this.#order.resolve({ kind: 'handed_over', successor: pid });
  }

  attend(until: AbortSignal): CoreView['kind'] | null {
    if (this.#isStopping || this.#isGoing) return null;
    this.#attendants++;
    until.addEventListener('abort', () => {
      this.#attendants--;
      this.#stopIfIdle();
    });
    return this.#kind;
  }

  get #kind(): CoreView['kind'] {
    const { role } = this.#options;
    return role === 'window' || role === 'serve' ? role : 'background';
  }

  async #requireKeeper(): Promise<void> {
    if (await this.#core?.keeper.isReady()) return;
    throw new Refusal('unavailable', 'No keeper runs, so the panes cannot outlast this core.');
  }

  /** The core that has the data folder may be going already, and never answer. So the folder is tried meanwhile. */
  async #start(): Promise<Core> {
    const { dataDir, role } = this.#options;
    const deadline = performance.now() + PATIENCE_MS;
    let request: { answer?: Answer } | null = null;
    for (; ; await sleep(LOOK_EVERY_MS)) {
      try {
        return await startCore({ ...this.#options, host: this, onlyToAdopt: role === 'stand-in' });
      } catch (error) {
        const mayGetIt =
          role !== 'stand-in' && role !== 'on-demand' && request?.answer !== 'refused' && performance.now() < deadline;
        if (!(error instanceof FolderInUse) || !mayGetIt) throw error;
      }
      if (request && request.answer !== 'cut_off') continue;
      const made: { answer?: Answer } = {};
      void askToHandOver(dataDir).then((answer) => Object.assign(made, { answer }));
      request = made;
    }
  }

  /** Nobody is looking at a background core, so it must not stay for nothing. A restart may leave one with no panes. */
  #stopOnceIdle({ agents, supervisor, store }: Core): void {
    for (const news of [agents.closed, supervisor.changed]) news.on(() => store.news.afterwards(this.#stopIfIdle));
    if (this.#options.role === 'stand-in') this.#stopIfIdle();
    if (this.#options.role === 'on-demand') setTimeout(this.#stopIfIdle, EXPECTED_WITHIN_MS).unref();
  }

  readonly #stopIfIdle = (): void => {
    const [core, isAlone] = [this.#core, this.#kind === 'background' && this.#attendants === 0 && !this.#isGoing];
    if (isAlone && core?.agents.list().length === 0 && core.supervisor.records.unfinished.length === 0) this.stop();
  };

  async #hasTakenOver(successor: number): Promise<boolean> {
    const publisher = (): number | null => orElse(() => readAddress(this.#options.dataDir).pid, null);
    const hasPublished = (): boolean => ![null, process.pid].includes(publisher());
    const deadline = performance.now() + PATIENCE_MS;
    while (!hasPublished() && isRunning(successor) && performance.now() < deadline) await sleep(LOOK_EVERY_MS);
    if (!hasPublished()) this.#noteFailure(successor);
    return hasPublished();
  }

  #noteFailure(pid: number): void {
    if (this.#successor?.pid !== pid || this.#isStopping) return;
    this.#failedSuccessor = { pid, detail: causeIn(logOf(this.#options.dataDir), this.#successor.logLength) };
    this.#successor = null;
    this.#options.stepBack?.(this.#failedSuccessor.detail);
  }
}

type Answer = 'agreed' | 'refused' | 'cut_off';

/** Asks the core that has the data folder to free it. */
async function askToHandOver(dataDir: string): Promise<Answer> {
  const address = orElse(() => readAddress(dataDir), null);
  if (!address) return 'refused';
  // Not `fetch`, which can be made to send the token through a proxy.
  const { request } = process.getBuiltinModule('node:http');
  const headers = { authorization: `Bearer ${address.token}` };
  return new Promise((answered) => {
    request(`${address.url}/v1/operations/core.hand_over`, { method: 'POST', headers, agent: false })
      .on('response', (response) => answered(response.resume().statusCode === 200 ? 'agreed' : 'refused'))
      .on('error', ({ code }: NodeJS.ErrnoException) => answered(code === 'ECONNREFUSED' ? 'refused' : 'cut_off'))
      .on('socket', (socket) => socket.unref())
      .end(JSON.stringify({ pid: process.pid }));
  });
}

/** SIGTERM and Ctrl+C end everything. A hang-up only means that the terminal which started Interlock has closed. */
export function obeySignals(host: Host): void {
  // The listeners stay: Ctrl+C under npm arrives more than once, and a repeat must not cut the closing short.
  for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => host.stop());
  process.on('SIGHUP', () => host.leave().catch(() => host.stop()));
}
