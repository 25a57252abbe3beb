/** One turn of a headless agent: one process, from its prompt to its exit. */
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import type { Readable } from 'node:stream';
import { Refusal } from '../../shared/refusal.ts';
import { failure, INTERRUPTED } from '../providers/conversation.ts';
import type { Headless, HeadlessOutput, Invocation } from '../providers/provider.ts';
import type { Ending } from '../providers/reading.ts';
import { endProcessTree } from '../terminal/end-processes.ts';
import { orElse } from '../terminal/or-else.ts';
import { endOnCrash } from '../terminal/watchdog.ts';

/** Enough of the standard error to say why the process failed. */
const ERROR_TAIL = 2000;
/** A line is held whole until it ends, and can carry a tool's output or a picture. */
const LONGEST_LINE_MIB = 32;

export interface TurnListener {
  /** The process has printed its first line, so it has read its command and its prompt. */
  began(): void;
  said(output: HeadlessOutput): void;
}

export class HeadlessTurn {
  /** Null for a turn that went well. */
  readonly ended: Promise<Ending | null>;
  readonly #process: ChildProcessWithoutNullStreams;
  #stopped = false;

  constructor(
    headless: Headless,
    invocation: Invocation,
    conversation: string | null,
    prompt: string,
    listener: TurnListener,
  ) {
    const { command, input } = headless.turn(invocation.command, conversation, prompt);
    const child = start(command, invocation);
    this.#process = child;
    if (child.pid) child.on('exit', endOnCrash(child.pid));
    // The process may exit without reading its input, and its exit then says why.
    child.stdin.on('error', () => {}).end(input);

    let reported: string | null = null;
    let stderr = '';
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      stderr = (stderr + text).slice(-ERROR_TAIL);
    });
    let fragments = '';
    const endMessage = (): void => {
      if (fragments !== '') listener.said({ kind: 'message', text: fragments });
      fragments = '';
    };
    let begun = false;
    const onLine = (line: string): void => {
      if (!begun) listener.began();
      begun = true;
      for (const output of headless.read(orElse(() => JSON.parse(line), null))) {
        if (output.kind !== 'fragment') endMessage();
        if (output.kind === 'fragment') fragments += output.text;
        else if (output.kind === 'error') reported = output.text;
        else listener.said(output);
      }
    };
    readLines(child.stdout, onLine, () => {
      reported = `It printed a line of more than ${LONGEST_LINE_MIB} MiB, and was stopped.`;
      void this.#endProcesses();
    });

    this.ended = new Promise((resolve) => {
      child.on('error', ({ message }) => {
        reported = message;
      });
      // Something that the process left running could hold its output open for ever.
      child.on('exit', () => void this.#endProcesses());
      child.on('close', (code, signal) => {
        endMessage();
        if (this.#stopped || (code === 0 && reported === null)) return resolve(this.#stopped ? INTERRUPTED : null);
        const text =
          reported || stderr.trim() || (signal ? `It was ended by ${signal}.` : `It exited with code ${code}.`);
        listener.said({ kind: 'error', text });
        resolve(failure(text));
      });
    });
  }

  get pid(): number | undefined {
    return this.#process.pid;
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    await this.#endProcesses();
    for (const output of [this.#process.stdout, this.#process.stderr]) output.destroy();
    await this.ended;
  }

  async #endProcesses(): Promise<void> {
    const { pid, exitCode, signalCode } = this.#process;
    if (pid) await endProcessTree(pid, { exited: exitCode !== null || signalCode !== null, isShell: false });
  }
}

function start([program = '', ...args]: string[], { cwd, env }: Invocation): ChildProcessWithoutNullStreams {
  try {
    // In a session of its own, by which all that it starts can be found.
    const child = spawn(program, args, { cwd, env, detached: true });
    if (child.stdin) return child;
    // With no descriptors left, Node gives a child with no pipes, and reports the cause later.
    child.on('error', () => {});
    throw new Error('too many files are open');
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'E2BIG') throw new Refusal('too_large', "The prompt is too long for this agent's command line.");
    throw new Refusal('unavailable', `The agent could not be started: ${message}`);
  }
}

/** Reads lines until one passes the limit. Node's readline has none, and breaks at U+2028, which JSON leaves unescaped. */
function readLines(stream: Readable, onLine: (text: string) => void, onOverflow: () => void): void {
  let unended = '';
  let bytes = 0;
  stream.setEncoding('utf8').on('data', (text: string) => {
    const ended = text.split('\n');
    const rest = ended.pop() ?? '';
    for (const end of ended) {
      onLine(unended + end);
      [unended, bytes] = ['', 0];
    }
    unended += rest;
    bytes += Buffer.byteLength(rest);
    if (bytes <= LONGEST_LINE_MIB * 2 ** 20) return;
    stream.destroy();
    onOverflow();
  });
  stream.on('end', () => unended && onLine(unended));
}
