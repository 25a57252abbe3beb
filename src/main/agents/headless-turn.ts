/**
 * One turn of a headless agent: one process, from its prompt to its exit. It reads and writes files, where pipes would
 * break when a core goes, so the next core can follow the same turn and miss nothing.
 */
import { spawn } from 'node:child_process';
import { closeSync, writeSync } from 'node:fs';
import { constants } from 'node:os';
import { Refusal } from '../../shared/refusal.ts';
import type { Deposit } from '../keeper/deposit.ts';
import type { Holding } from '../keeper/holding.ts';
import { closeAll } from '../keeper/link.ts';
import { failure, INTERRUPTED } from '../providers/conversation.ts';
import type { Headless, HeadlessCommand, HeadlessOutput, Invocation } from '../providers/provider.ts';
import type { Ending } from '../providers/reading.ts';
import type { Memory } from '../store/memory.ts';
import { endProcessTree } from '../terminal/end-processes.ts';
import { readAt, sizeOf } from '../terminal/files.ts';
import { namelessFile } from '../terminal/kernel.ts';
import { orElse } from '../terminal/or-else.ts';
import { isRunning } from '../terminal/processes.ts';

/** Enough of the standard error to say why the process failed. */
const ERROR_TAIL = 2000;
/** A line is held whole until it ends, and can carry a tool's output or a picture. */
const LONGEST_LINE_MIB = 32;
/** The files are in memory until the turn ends. */
const MOST_OUTPUT_MIB = 256;
const MIB = 2 ** 20;
/** Nothing says when a file has grown. */
const LOOK_EVERY_MS = 25;
/** Only a parent learns how a process exited, so a shell stays as that parent, and writes the status to a file. */
const PARENT = ['-c', 'exec 4>&2 2>/dev/null; (exec "$@" 2>&4 3>&- 4>&-); echo $? >&3', 'interlock-turn'];

export interface TurnProcess {
  readonly leader: number;
  readonly files: { readonly output: number; readonly errors: number; readonly status: number };
}

export interface TurnListener {
  /** The process has printed its first line, so it has read its command and its prompt. */
  began(): void;
  said(output: HeadlessOutput): void;
  /** Null for a turn that went well. */
  ended(ending: Ending | null): void;
}

export class HeadlessTurn {
  readonly #over = Promise.withResolvers<void>();
  readonly #process: TurnProcess;
  readonly #headless: Headless;
  readonly #listener: TurnListener;
  readonly #memory: Memory;
  readonly #timer = setInterval(() => this.#look(), LOOK_EVERY_MS);
  /** `offset` is the end of the last whole line that was read. `fragments` are the start of a message. */
  readonly #progress: { offset: number; fragments: string; error: string | null; isStopped: boolean };
  /** How far the output has been searched for the end of a line. */
  #searched: number;
  #isOverflowing = false;
  /** Its processes are being ended, and the turn lasts until they all have. */
  #endings = 0;
  #isOpen = true;

  constructor(process: TurnProcess, headless: Headless, memory: Memory, listener: TurnListener) {
    this.#process = process;
    this.#headless = headless;
    this.#listener = listener;
    this.#memory = memory;
    this.#progress = { offset: 0, fragments: '', error: null, isStopped: false };
    Object.assign(
      this.#progress,
      memory.keep('progress', () => this.#progress),
    );
    this.#searched = this.#progress.offset;
    if (this.#progress.isStopped) void this.stop();
  }

  /** Null once the turn is over. */
  get holding(): Holding | null {
    return this.#isOpen ? this.#process : null;
  }

  async stop(): Promise<void> {
    this.#progress.isStopped = true;
    this.#memory.changed();
    await this.#endProcesses();
    await this.#over.promise;
  }

  /** Stops following the process, which goes on. */
  release(): void {
    clearInterval(this.#timer);
    if (this.#isOpen) closeAll(this.#process.files);
    this.#isOpen = false;
  }

  get #hasExited(): boolean {
    return !this.#isOpen || sizeOf(this.#process.files.status) > 0 || !isRunning(this.#process.leader);
  }

  get #isLineTooLong(): boolean {
    return this.#searched - this.#progress.offset > LONGEST_LINE_MIB * MIB;
  }

  #look(): void {
    const hasExited = this.#hasExited;
    const { output, errors } = this.#process.files;
    const hasReadAll = this.#isOverflowing || this.#readLines();
    if (this.#isLineTooLong) {
      this.#overflow(`It printed a line of more than ${LONGEST_LINE_MIB} MiB, and was stopped.`);
    } else if (sizeOf(output) + sizeOf(errors) > MOST_OUTPUT_MIB * MIB) {
      this.#overflow(`It printed more than ${MOST_OUTPUT_MIB} MiB in one turn, and was stopped.`);
    }
    if (hasExited && hasReadAll && this.#endings === 0) this.#finish();
  }

  /** Reads on by a few megabytes, or further to end a line, and says whether that was all. */
  #readLines(): boolean {
    const { output } = this.#process.files;
    const waiting = sizeOf(output) - this.#searched;
    const piece = readAt(output, this.#searched, Math.min(waiting, 4 * MIB));
    const lineEnd = piece.lastIndexOf('\n');
    if (lineEnd >= 0) this.#hearUpTo(this.#searched + lineEnd + 1);
    this.#searched += piece.length;
    if (piece.length === waiting) return true;
    return lineEnd < 0 && !this.#isLineTooLong && this.#readLines();
  }

  #hearUpTo(end: number): void {
    const progress = this.#progress;
    if (end === progress.offset) return;
    const text = readAt(this.#process.files.output, progress.offset, end - progress.offset).toString();
    if (progress.offset === 0) this.#listener.began();
    progress.offset = end;
    this.#memory.changed();
    for (const line of text.split('\n')) {
      for (const output of this.#headless.read(orElse(() => JSON.parse(line), null))) {
        if (output.kind !== 'fragment') this.#endMessage();
        if (output.kind === 'fragment') progress.fragments += output.text;
        else if (output.kind === 'error') progress.error = output.text;
        else if (output.kind === 'recovered') progress.error = null;
        else this.#listener.said(output);
      }
    }
  }

  #endMessage(): void {
    if (this.#progress.fragments !== '') this.#listener.said({ kind: 'message', text: this.#progress.fragments });
    this.#progress.fragments = '';
  }

  #overflow(error: string): void {
    if (this.#isOverflowing) return;
    this.#isOverflowing = true;
    this.#progress.error = error;
    void this.#endProcesses();
  }

  #finish(): void {
    if (!this.#isOverflowing) this.#hearUpTo(this.#searched);
    this.#endMessage();
    const { errors, status } = this.#process.files;
    const code = Number.parseInt(readAt(status, 0).toString(), 10);
    const stderr = readAt(errors, Math.max(0, sizeOf(errors) - ERROR_TAIL)).toString();
    const { error, isStopped } = this.#progress;
    const text = isStopped || (code === 0 && error === null) ? null : error || stderr.trim() || describeStatus(code);
    if (text !== null) this.#listener.said({ kind: 'error', text });
    this.release();
    this.#listener.ended(isStopped ? INTERRUPTED : text === null ? null : failure(text));
    // Whatever the process left running ends with its turn.
    this.#over.resolve(endLeftovers(this.#process.leader));
  }

  async #endProcesses(): Promise<void> {
    this.#endings++;
    await endProcessTree(this.#process.leader, { exited: this.#hasExited, isShell: false });
    this.#endings--;
  }
}

/** The parent shell exits a moment after it has written the status. Until then its id would pass for a stranger's. */
async function endLeftovers(leader: number): Promise<void> {
  if (isRunning(leader)) await new Promise((later) => setTimeout(later, LOOK_EVERY_MS));
  await endProcessTree(leader, { exited: true, isShell: false });
}

/** A shell gives 128 plus the signal's number for a process that a signal ended. There is no status if it got one too. */
function describeStatus(code: number): string {
  const [signal] = Object.entries(constants.signals).find(([, number]) => number === code - 128) ?? [];
  if (Number.isNaN(code)) return 'It was killed.';
  return signal ? `It was ended by ${signal}.` : `It exited with code ${code}.`;
}

export function startTurn({ command, input }: HeadlessCommand, { cwd, env }: Invocation): TurnProcess {
  const opened: number[] = [];
  try {
    while (opened.length < 4) opened.push(namelessFile());
    const [prompt, output, errors, status] = opened as [number, number, number, number];
    writeSync(prompt, input, 0);
    // In a session of its own, by which all that it starts can be found.
    const child = spawn('/bin/sh', [...PARENT, ...command], { cwd, env, stdio: opened, detached: true });
    child.on('error', () => {}).unref();
    if (!child.pid) throw new Error(`${cwd} has gone, or no more processes can be started.`);
    closeSync(prompt);
    return { leader: child.pid, files: { output, errors, status } };
  } catch (error) {
    for (const file of opened) closeSync(file);
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'E2BIG') throw new Refusal('too_large', "The prompt is too long for this agent's command line.");
    throw new Refusal('unavailable', `The agent could not be started: ${message}`);
  }
}

/** The process of a turn that the last core was following. Null if it crashed before the keeper had the files. */
export function inheritedTurn(leader: number, deposit: Deposit): TurnProcess | null {
  const [output, errors, status] = [deposit.take('output'), deposit.take('errors'), deposit.take('status')];
  return output === null || errors === null || status === null ? null : { leader, files: { output, errors, status } };
}
