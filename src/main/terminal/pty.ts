/** A program on a pseudo-terminal, which this core started or has adopted from an earlier one. */
import { closeSync, constants, openSync, writeSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { ReadStream } from 'node:tty';
import nodePty from 'node-pty';
import { UNKNOWN_EXIT } from '../../shared/exits.ts';
import { endProcessTree } from './end-processes.ts';
import { closeOnExec, foregroundGroup, hasInput, isInLineMode } from './kernel.ts';
import { isRunning, readersOf } from './processes.ts';
import { readOutput } from './reader.ts';

/** A program that runs as another user may outlive every signal of ours. */
const EXIT_REPORT_MS = 5000;
/** An adopted program's exit closes its terminal, unless it leaves a process behind. For that case we look this often. */
const LOOK_FOR_EXIT_MS = 1000;

export interface Program {
  readonly command: readonly string[];
  readonly cwd: string;
  readonly env: Record<string, string>;
  readonly cols: number;
  readonly rows: number;
}

/** A program that runs, and our end of its terminal. */
export interface Running {
  readonly fd: number;
  readonly pid: number;
  /** The path of the program's end. */
  readonly ptsName: string;
}

interface Connection extends Running {
  readonly stream: Readable;
}

/** What node-pty has on POSIX beyond its published types. */
type PosixPty = nodePty.IPty & Running & { readonly _socket: Readable };
const { native } = nodePty as unknown as {
  native: { resize(fd: number, cols: number, rows: number, width: number, height: number): void };
};

export class Pty {
  readonly #pty: Connection;
  readonly #exitReport = Promise.withResolvers<void>();
  #state: 'running' | 'exited' | 'released' = 'running';
  /** Reads a piece of the output that is waiting, and says whether there was any. */
  readonly readNow: () => boolean;

  constructor(source: Program | Running, on: { output(piece: Buffer): void; exit(code: number): void }) {
    const exited = (code: number): void => {
      if (this.#state === 'released') return;
      this.#state = 'exited';
      this.#exitReport.resolve();
      on.exit(code);
    };
    this.#pty = 'fd' in source ? adopt(source, exited) : start(source, exited);
    this.readNow = readOutput(this.#pty.fd, this.#pty.stream, on.output);
  }

  get pid(): number {
    return this.#pty.pid;
  }

  /** What another core would adopt. Null once the terminal has closed. */
  get running(): Running | null {
    const { fd, pid, ptsName } = this.#pty;
    return this.#closed ? null : { fd, pid, ptsName };
  }

  /**
   * Hands bytes to the kernel now, and says how many it took; null once the terminal has closed.
   * node-pty's own `write` only queues, so a key given to it could arrive long after the check that allowed it.
   */
  write(bytes: Uint8Array): number | null {
    if (this.#closed) return null;
    try {
      return writeSync(this.#pty.fd, bytes);
    } catch (error) {
      return (error as NodeJS.ErrnoException).code === 'EAGAIN' ? 0 : null;
    }
  }

  /** The process group that the keyboard goes to. */
  foregroundGroup(): number | null {
    return this.#closed ? null : foregroundGroup(this.#pty.fd);
  }

  /** Whether input waits that the program has not read. Only the program's end of the terminal can tell. */
  hasWaitingInput(): boolean {
    if (this.#closed) return false;
    let programEnd: number;
    try {
      programEnd = openSync(this.#pty.ptsName, constants.O_RDONLY | constants.O_NOCTTY | constants.O_NONBLOCK);
    } catch {
      // A program may claim its terminal for itself. The screen is then the only witness.
      return false;
    }
    const isWaiting = hasInput([programEnd]);
    closeSync(programEnd);
    return isWaiting;
  }

  isInLineMode(): boolean {
    return !this.#closed && isInLineMode(this.#pty.fd);
  }

  watchReaders(): () => boolean {
    const readers = readersOf(this.#pty.ptsName, this.foregroundGroup());
    const tookLines = this.isInLineMode();
    return () => readers.every(isRunning) && (tookLines || !this.isInLineMode());
  }

  resize(cols: number, rows: number): void {
    if (!this.#closed) native.resize(this.#pty.fd, cols, rows, 0, 0);
  }

  /** Waits for node-pty to report the exit too: a report that comes while our process is exiting aborts it. */
  async end({ isShell }: { isShell: boolean }): Promise<void> {
    if (this.#state === 'released') return;
    await endProcessTree(this.pid, { exited: this.#state === 'exited', isShell });
    const giveUp = new AbortController();
    await Promise.race([this.#exitReport.promise, sleep(EXIT_REPORT_MS, undefined, { signal: giveUp.signal })]);
    giveUp.abort();
  }

  /** Closes our copy of the terminal. The program notices nothing as long as the keeper has one. */
  release(): void {
    this.#pty.stream.destroy();
    this.#state = 'released';
  }

  /** The descriptor closes before the exit is reported, and its number may be another pane's by then. */
  get #closed(): boolean {
    return this.#state !== 'running' || this.#pty.stream.destroyed;
  }
}

function start({ command: [file = '', ...args], ...options }: Program, exited: (code: number) => void): Connection {
  const pty = nodePty.spawn(file, args, { ...options, name: options.env.TERM }) as PosixPty;
  // node-pty leaves it to be inherited, and whoever holds it can type into this pane.
  closeOnExec(pty.fd);
  pty.onExit(({ exitCode, signal }) => exited(signal ? 128 + signal : exitCode));
  return { fd: pty.fd, pid: pty.pid, ptsName: pty.ptsName, stream: pty._socket };
}

/** Only a program's parent is told how it exited. Anybody can see that its terminal no longer has a session. */
function adopt({ fd, pid, ptsName }: Running, exited: (code: number) => void): Connection {
  const stream = new ReadStream(fd);
  const look = setInterval(() => foregroundGroup(fd) === null && stream.destroy(), LOOK_FOR_EXIT_MS).unref();
  // Reading a terminal that its program has closed is an error, and the stream then closes.
  stream.on('error', () => {});
  stream.on('close', () => {
    clearInterval(look);
    exited(UNKNOWN_EXIT);
  });
  return { fd, pid, ptsName, stream };
}
