/** A prompt or another long text, from an argument, a file or standard input. */
import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { Failure } from './failure.ts';

export interface TextOptions {
  readonly file?: string;
}

export async function readText(what: string, argument: string | undefined, { file }: TextOptions): Promise<string> {
  if (argument !== undefined && file !== undefined)
    throw new Failure('usage', `Give the ${what} as an argument or with --file, not both.`);
  if (argument === undefined && file === undefined && process.stdin.isTTY)
    throw new Failure('usage', `Give the ${what} as an argument, with --file, or on standard input.`);
  const text = argument === undefined || argument === '-' ? await readSource(file ?? '-') : argument;
  if (text.trim() === '') throw new Failure('usage', `The ${what} is empty.`);
  return text;
}

/** Without a byte-order mark, carriage returns, or the line end that closes a file. */
async function readSource(file: string): Promise<string> {
  try {
    const bytes = await (file === '-' ? buffer(process.stdin) : readFile(file));
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n').replace(/\n$/, '');
  } catch (error) {
    throw new Failure('usage', `Cannot read ${file === '-' ? 'standard input' : file}: ${(error as Error).message}`);
  }
}
