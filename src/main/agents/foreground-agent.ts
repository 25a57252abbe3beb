/** Finds an agent that a shell started past our wrappers, as by its path, through `npx` or from a script. */
import { basename, dirname, join } from 'node:path';
import type { Environment, Provider } from '../providers/provider.ts';
import { PROVIDERS } from '../providers/registry.ts';
import { startOf } from '../terminal/process-start.ts';
import { membersOf } from '../terminal/processes.ts';

/** Programs whose first operand is the script that they run. */
const INTERPRETER = /^(node(js)?|bun|(ba|da|z)?sh)$/;
const EXTENSION = /\.([cm]?js|exe)$/;

export interface FoundAgent {
  readonly provider: Provider;
  readonly pid: number;
  /** It begins with the profile's name, whatever path the program has. */
  readonly command: readonly string[];
  readonly env: Environment;
}

/** The outermost process of this group that is an agent in a conversation. */
export function agentIn(group: number): FoundAgent | undefined {
  return membersOf(group).values().map(agentAt).find(Boolean);
}

function agentAt(pid: number): FoundAgent | undefined {
  const { command: words, env } = startOf(pid);
  const isScript = INTERPRETER.test(basename(words[0] ?? ''));
  const at = isScript ? words.findIndex((word, index) => index > 0 && !word.startsWith('-')) : 0;
  const program = words[at] ?? '';
  // Our wrapper has an agent's name too, and is about to ask for hooks.
  if (env.INTERLOCK_SHELL_DIR && dirname(program) === join(env.INTERLOCK_SHELL_DIR, 'bin')) return undefined;

  const name = basename(program).replace(EXTENSION, '');
  const provider = PROVIDERS.find(({ id, processTitle }) => name === id || name === processTitle);
  const command = [provider?.id ?? name, ...words.slice(at + 1).filter(Boolean)];
  return provider?.isInteractive?.(command) ? { provider, pid, command, env } : undefined;
}
