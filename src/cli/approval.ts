/** Asks the person at the terminal before something that came with a project is run. */
import { createInterface } from 'node:readline/promises';
import { Failure } from './failure.ts';
import { note, type OutputOptions } from './output.ts';

interface Question {
  /** All that would be run. */
  readonly shown: string;
  /** What it is, as in "recipe". */
  readonly what: string;
  readonly digest: string;
  /** For a script, which is told how to approve. */
  readonly details: object;
}

/** Gives the digest once they agree. */
export async function askApproval({ shown, what, digest, details }: Question, options: OutputOptions): Promise<string> {
  note(options, `${shown}\n`);
  if (options.json || !process.stdin.isTTY) {
    const words = `This project's ${what} is not approved. Once you have read it, run it with --approve ${digest}`;
    throw new Failure('error', words, details, 'needs_approval');
  }
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl+C and Ctrl+D reject the question.
  const answer = await terminal.question(`This ${what} came with the project. Run it? [y/N] `).catch(() => 'no');
  terminal.close();
  if (/^y(es)?$/i.test(answer.trim())) return digest;
  throw new Failure('error', `The ${what} was not run.`);
}
