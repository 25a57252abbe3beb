/** A program on a pseudo-terminal. */
import { writeSync } from 'node:fs';
import { type IPty, spawn } from 'node-pty';
import { endProcessTree, foregroundGroup } from './processes.ts';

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
  readonly _socket: { readonly destroyed: boolean };
}

export class Pty {
  readonly #pty: PosixPty;
  #exited = false;

  constructor(program: Program, on: { output(data: string): void; exit(code: number): void }) {
    const { command, ...options } = program;
    const [file = '', ...args] = command;
    this.#pty = spawn(file, args, { ...options, name: program.env.TERM }) as PosixPty;
    this.#pty.onData(on.output);
    this.#pty.onExit(({ exitCode, signal }) => {
      this.#exited = true;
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
    return this.#exited ? null : foregroundGroup(this.pid);
  }

  resize(cols: number, rows: number): void {
    if (!this.#closed) this.#pty.resize(cols, rows);
  }

  setPaused(paused: boolean): void {
    if (paused) this.#pty.pause();
    else this.#pty.resume();
  }

  end({ isShell }: { isShell: boolean }): Promise<void> {
    this.setPaused(false);
    return endProcessTree(this.pid, { exited: this.#exited, isShell });
  }

  /** The descriptor closes before the exit is reported, and its number may be another pane's by then. */
  get #closed(): boolean {
    return this.#exited || this.#pty._socket.destroyed;
  }
}
