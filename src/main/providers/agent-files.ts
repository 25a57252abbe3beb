/** Reads the files that belong to an agent, such as its user's settings. None of them is ever written. */
import { closeSync, constants, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { type ParseError, parse } from 'jsonc-parser';
import { orElse } from '../terminal/or-else.ts';
import type { Invocation } from './provider.ts';

/** An agent's settings folder: where its own variable points, or its usual place in the home folder. */
export function agentHome({ env, cwd }: Pick<Invocation, 'cwd' | 'env'>, variable: string, usualName: string): string {
  return resolve(cwd, env[variable] || join(env.HOME ?? homedir(), usualName));
}

/** What `read` makes of a settings file. Undefined if it is missing or broken, which is the agent's to complain about. */
export function peekSettings<Settings>(file: string, read: (text: string) => Settings): Settings | undefined {
  return orElse(() => read(new TextDecoder().decode(readFileSync(file))), undefined);
}

/** JSON with comments and trailing commas, or undefined if it has any error. */
export function parseJsonc(text: string): unknown {
  const errors: ParseError[] = [];
  const parsed: unknown = parse(text, errors, { allowTrailingComma: true });
  return errors.length > 0 ? undefined : parsed;
}

/** A folder, its parent and so on, up to the root. */
export function upwardsFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...upwardsFrom(dirname(folder))];
}

/** Up to `length` bytes from the middle of a file that the agent is appending to. */
export function readBytes(file: string, position: number, length: number): Buffer {
  // The path may come from a hook and name a pipe, and a blocking open of that would stall every pane.
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOCTTY);
  try {
    const bytes = Buffer.alloc(length);
    return bytes.subarray(0, readSync(descriptor, bytes, { position }));
  } finally {
    closeSync(descriptor);
  }
}

/** The whole lines that the agent has added to a file past `offset`, and where they end. A missing file has none. */
export function wholeLinesFrom(file: string, offset: number): { text: string; end: number } {
  return orElse(
    () => {
      const { size } = statSync(file);
      if (size <= offset) return { text: '', end: size };
      const bytes = readBytes(file, offset, size - offset);
      const whole = bytes.lastIndexOf('\n') + 1;
      return { text: bytes.toString('utf8', 0, whole), end: offset + whole };
    },
    { text: '', end: offset },
  );
}
