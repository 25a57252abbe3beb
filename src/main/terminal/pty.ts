/** A program on a pseudo-terminal. */
import { closeSync, constants, openSync, writeSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { type IPty, spawn } from 'node-pty';
import { endProcessTree } from './end-processes.ts';
import { closeOnExec, foregroundGroup, hasInput, isInLineMode } from './kernel.ts';
import { isRunning, readersOf } from './processes.ts';
import { readOutput } from './reader.ts';
import { endOnCrash } from './watchdog.ts';

/** A program that runs as another user may outlive every signal of ours. */
const EXIT_REPORT_MS = 5000;

export interface Program {
  readonly command: readonly string[];
  readonly cwd: string;
  readonly env: Record<string, string>;
  readonly cols: number;
  readonly rows: number;
}

/** What node-pty has on POSIX beyond its published types. */
interface PosixPty extends IPty {
  readonly fd: number;
  /** The path of the program's end. */
  readonly ptsName: string;
  readonly _socket: Readable;
}

export class Pty {
  readonly #pty: PosixPty;
  readonly #exitReport = Promise.withResolvers<void>();
  #exited = false;
  /** Reads a piece of the output that is waiting, and says whether there was any. */
  readonly readNow: () => boolean;

  constructor(program: Program, on: { output(data: string): void; exit(code: number): void }) {
    const { command, ...options } = program;
    const [file = '', ...args] = command;
    this.#pty = spawn(file, args, { ...options, name: program.env.TERM }) as PosixPty;
    // node-pty leaves it to be inherited, and whoever holds it can type into this pane.
    closeOnExec(this.#pty.fd);
    this.readNow = readOutput(this.#pty.fd, this.#pty._socket, on.output);
    this.#pty.onExit(endOnCrash(this.pid));
    this.#pty.onExit(({ exitCode, signal }) => {
      this.#exited = true;
      this.#exitReport.resolve();
      on.exit(signal ? 128 + signal : exitCode);
    });
  }

  get pid(): number {
    return this.#pty.pid;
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
    if (!this.#closed) this.#pty.resize(cols, rows);
  }

  /** Waits for node-pty to report the exit too: a report that comes while our process is exiting aborts it. */
  async end({ isShell }: { isShell: boolean }): Promise<void> {
    await endProcessTree(this.pid, { exited: this.#exited, isShell });
    const giveUp = new AbortController();
    await Promise.race([this.#exitReport.promise, sleep(EXIT_REPORT_MS, undefined, { signal: giveUp.signal })]);
    giveUp.abort();
  }

  /** The descriptor closes before the exit is reported, and its number may be another pane's by then. */
  get #closed(): boolean {
    return this.#exited || this.#pty._socket.destroyed;
  }
}
