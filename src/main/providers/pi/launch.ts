/** Starts pi with one more extension, resources/preload/pi.js, which takes its settings from the environment. */
import { basename, join } from 'node:path';
import { CommandLine, type Syntax, words } from '../command-line.ts';
import { hookLimits } from '../hook-setup.ts';
import type { Launch, LaunchContext, McpServer } from '../provider.ts';

export const SYNTAX: Syntax = {
  program: 'pi',
  subcommands: words('auth config install list mcp remove uninstall update'),
  exiting: words('-h --help -v --version -p --print --mode --export --list-models'),
  resumeWith: '--session',
  switches: words(`-a --approve -c --continue -na --no-approve -nbt --no-builtin-tools -nc --no-context-files -ne
    --no-extensions --no-mcp -np --no-prompt-templates --no-session -ns --no-skills --no-themes -nt --no-tools --offline
    -r --resume --verbose`),
  once: words('-c --continue -r --resume --session --session-id --fork'),
  newConversationOnly: ['-n', '--name'],
};

interface Settings {
  readonly url?: string;
  readonly timeoutMs?: number;
  readonly server: McpServer | undefined;
}

export function launch({ command, env, appRoot, hookUrl, mcpServer }: LaunchContext): Launch {
  if (!new CommandLine(command, SYNTAX).isInteractive) return { command, env: {} };
  const timeoutMs = hookLimits(env).timeoutSeconds * 1000;
  const extended = withExtension(command, appRoot, { url: hookUrl, timeoutMs, server: mcpServer });
  // An extension can hide the spinner, but not the status escape.
  return { ...extended, env: { ...extended.env, PI_PROGRAM_STATUS: '1' } };
}

/** Extensions hear of a call in the order of their flags, and then come the user's installed ones. Ours must be first. */
export function withExtension(command: readonly string[], appRoot: string, settings: Settings): Launch {
  const flags = ['--extension', join(appRoot, 'resources/preload/pi.js')];
  const program = command.findIndex((word) => basename(word) === SYNTAX.program);
  return {
    command: program < 0 ? new CommandLine(command, SYNTAX).with(flags) : command.toSpliced(program + 1, 0, ...flags),
    env: { INTERLOCK_PI: JSON.stringify(settings) },
  };
}
