/**
 * opencode 2 has the command of opencode 1 and much the same screen, but loads no plugin of opencode 1's. All its
 * terminals share one background server, which keeps the environment of whichever started it. If that were a pane, every
 * later conversation would run its tools, and our MCP server, with that pane's token.
 */
import { basename } from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import { CommandLine, type Syntax, words } from '../command-line.ts';
import type { Launch, LaunchContext, SharedServer } from '../provider.ts';
import { withMcpServer } from './mcp.ts';
import { SYNTAX as FIRST } from './syntax.ts';

/** To opencode 1, each of the subcommands that are new is a project's folder. */
const SYNTAX: Syntax = {
  ...FIRST,
  subcommands: words(
    'acp api auth debug mcp models pair plugin reload run serve service session stats uninstall update upgrade',
  ),
};

/** Its other command, and its package as `npx` is given it. */
const OWN_NAMES = /^(?:opencode2|@opencode\/cli(?:@.*)?)$/;
const NO_TOKEN = { INTERLOCK_URL: '', INTERLOCK_TOKEN: '', INTERLOCK_AGENT: '' };
/** Its full interface takes these as settings only, and exits at the flags. */
const SETTINGS = { model: ['--model', '-m'], default_agent: ['--agent'] };

const SCREEN_ONLY = {
  state: 'screen_only',
  detail:
    'Interlock can only watch the screen of opencode 2, which does not load its plugin. ' +
    'Prompts wait until it is idle, it cannot be put on hold, and a restart opens a new conversation.',
} as const;

export const sharedServer: SharedServer = {
  command: /^opencode2?(?:\.exe)? serve --service(?: |$)/,
  avoidedBy: '--standalone',
  // Both versions are built with Bun, which keeps this flag near the end of the file.
  byVersion: { stamp: /--user-agent=opencode\/(?:[a-z]+\/)?(\d+\.\d+\.\d+(?:-[\w.]+)?)/, avoid: apartFromServer },
};

function apartFromServer(command: readonly string[], version: string | null): Launch | null {
  if (!command.some(isOwnName) && !(Number.parseInt(version ?? '', 10) >= 2)) return null;
  const line = new CommandLine(command, SYNTAX);
  // A command such as `auth login` runs no tools, but may start the shared server all the same.
  if (!line.isInteractive && line.operand !== 'run') return { command, env: NO_TOKEN };
  return { command: line.has('--standalone', '--server') ? command : line.with(['--standalone']), env: {} };
}

function isOwnName(word: string): boolean {
  return OWN_NAMES.test(word.startsWith('@') ? word : basename(word));
}

/** opencode 2, which a command's choice of server gives away, takes no flag before its subcommand. */
export function withSubcommand(command: readonly string[], subcommand: string): string[] {
  const program = command.findIndex((word) => isOwnName(word) || basename(word) === SYNTAX.program);
  const isSecond = new CommandLine(command, SYNTAX).has('--standalone', '--server');
  return command.toSpliced(isSecond ? Math.max(program, 0) + 1 : command.length, 0, subcommand);
}

/** Null for opencode 1. */
export function launchVersion2({ command, version, env, mcpServer }: LaunchContext): Launch | null {
  const apart = apartFromServer(command, version ?? null);
  if (!apart) return null;
  let line = new CommandLine(apart.command, SYNTAX);
  if (!line.isInteractive) return apart;
  // A server that the user names has its own settings.
  if (line.has('--server')) return { ...apart, silenced: SCREEN_ONLY };

  let config = withMcpServer(env.OPENCODE_CONFIG_CONTENT || '{}', mcpServer);
  for (const [setting, flags] of Object.entries(SETTINGS)) {
    const value = line.values(...flags).at(-1);
    if (value === undefined) continue;
    config = applyEdits(config, modify(config, [setting], value, {}));
    line = new CommandLine(line.without(flags), SYNTAX);
  }
  return { command: line.with([]), env: { OPENCODE_CONFIG_CONTENT: config }, silenced: SCREEN_ONLY };
}
