/** Finds an agent that a shell started past our wrappers, as by its path, through `npx` or from a script. */
import { basename, dirname, join } from 'node:path';
import type { Environment, Provider } from '../providers/provider.ts';
import { startCommandOf, startOf } from '../terminal/process-start.ts';
import { isOnTerminal, membersOf } from '../terminal/processes.ts';

const SHELL = /^(ba|da|z)?sh$/;
const JAVASCRIPT = /^(node(js)?|bun)$/;
/** In an installed package, an agent's program has an extension. Anywhere else, `gemini.js` is the user's own script. */
const IN_PACKAGE = /\/node_modules\/.+\/([^/]+)\.([cm]?js|exe)$/;

export interface FoundAgent {
  readonly provider: Provider;
  readonly pid: number;
  /** It begins with the profile's name, whatever path the program has. */
  readonly command: readonly string[];
  readonly env: Environment;
}

/** The outermost process of this group that is an agent in a conversation on the terminal with that path. */
export function agentIn(group: number, terminal: string, providers: readonly Provider[]): FoundAgent | undefined {
  return membersOf(group)
    .values()
    .map((pid) => agentAt(pid, providers))
    .find((found) => found && isOnTerminal(found.pid, terminal));
}

function agentAt(pid: number, providers: readonly Provider[]): FoundAgent | undefined {
  const { command: words, env } = startOf(pid);
  const [program = '', ...args] = withoutInterpreter(words);
  // Our wrapper has an agent's name too, and is about to ask for hooks.
  if (env.INTERLOCK_SHELL_DIR && dirname(program) === join(env.INTERLOCK_SHELL_DIR, 'bin')) return undefined;
  // A program that sets its title, as npm does, has a whole command line here, which may end in any path.
  if (/^[^/]*\s/.test(program)) return undefined;

  const name = IN_PACKAGE.exec(program)?.[1] ?? basename(program);
  const provider = providers.find(({ id, processTitle }) => name === id || name === processTitle);
  const command = [provider?.id ?? name, ...args.filter(Boolean)];
  return provider?.isInteractive?.(command) ? { provider, pid, command, env } : undefined;
}

/** The agent whose shared server this process is. */
export function sharedServerAt(pid: number, providers: readonly Provider[]): Provider | undefined {
  const [program = '', ...args] = withoutInterpreter(startCommandOf(pid));
  const command = [basename(program), ...args].join(' ');
  return providers.find(({ sharedServer }) => sharedServer?.command.test(command));
}

/** A script and its arguments. What follows a shell's flag, such as `-c` or `--rcfile`, is no script. */
function withoutInterpreter(words: readonly string[]): readonly string[] {
  const [program = '', ...args] = words;
  if (SHELL.test(basename(program))) return args[0]?.startsWith('-') ? [] : args;
  if (!JAVASCRIPT.test(basename(program))) return words;
  const script = args.findIndex((word) => !word.startsWith('-'));
  return script === -1 ? [] : args.slice(script);
}
