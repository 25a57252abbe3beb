/**
 * Adds our hooks to Gemini CLI as an extension in an overlay of the user's home. No flag adds hooks, and a settings
 * file that a variable names is read only if root owns it.
 */
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { CommandLine } from '../command-line.ts';
import { agentHome, HOOK_TIMEOUT_SECONDS, PERMISSION_TIMEOUT_SECONDS, silencedBy, writeJson } from '../hook-setup.ts';
import { type Layout, OverlayHome } from '../overlay-home.ts';
import type { Launch, LaunchContext } from '../provider.ts';
import { HOOKS } from './hooks.ts';
import { SYNTAX } from './resume.ts';
import { HOOK_NAME, obstacle } from './settings.ts';

const EXTENSION = 'interlock-hooks';
const SUBCOMMANDS = ['mcp', 'extensions', 'extension', 'skills', 'skill', 'hooks', 'hook', 'gemma', 'models'];
const PRINTS_AND_EXITS = `-p --prompt -v --version -h --help -l --list-extensions --list-models --list-sessions
  --delete-session --acp --experimental-acp`.split(/\s+/);

/** Gemini's variable moves its idea of `~` too, so the overlay is of the whole home folder. */
const LAYOUT: Layout = {
  opened: ['.gemini', '.gemini/extensions'],
  folders: ['.gemini/history', '.gemini/policies', '.gemini/tmp'],
};

export function converses(command: readonly string[]): boolean {
  const line = new CommandLine(command, 'gemini');
  return !line.has(...PRINTS_AND_EXITS) && !isSubcommand(line);
}

export function launch(context: LaunchContext): Launch {
  const { command, scratch, env } = context;
  const line = new CommandLine(command, 'gemini');
  if (isSubcommand(line)) return { command, env: {} };
  const home = agentHome(context, 'GEMINI_CLI_HOME', '');
  const silenced = silencedBy(obstacle(line, context, home));
  if (silenced) return { command, env: {}, silenced };

  const [extension, path] = [join(scratch, 'extension'), join(scratch, 'home')];
  // Its tools get this variable. A Gemini among them loads the extension too, and must not speak for the pane.
  writeExtension(extension, `[ -n "$GEMINI_CLI" ] || ${context.hookCommand}`);
  const overlay = new OverlayHome(path, home, LAYOUT);
  // An overlay copies no link back, so the user's home never gets this.
  symlinkSync(extension, join(path, '.gemini/extensions', EXTENSION));
  return {
    // With this flag, only the extensions that it names are loaded.
    command: line.has('-e', '--extensions') ? line.with(['--extensions', EXTENSION]) : command,
    env: {
      GEMINI_CLI_HOME: path,
      // Every pane adds to the one list, under Gemini's own lock.
      GEMINI_CLI_TRUSTED_FOLDERS_PATH: env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(home, '.gemini/trustedFolders.json'),
    },
    finish: () => overlay.close(),
  };
}

function isSubcommand(line: CommandLine): boolean {
  return SUBCOMMANDS.includes(line.firstOperand(SYNTAX.switches) ?? '');
}

function writeExtension(folder: string, command: string): void {
  const hookFor = (event: (typeof HOOKS)[number]): object => {
    const seconds = event === 'Notification' ? PERMISSION_TIMEOUT_SECONDS : HOOK_TIMEOUT_SECONDS;
    return { type: 'command', name: HOOK_NAME, command, timeout: seconds * 1000 };
  };
  writeJson(join(folder, 'gemini-extension.json'), {
    name: EXTENSION,
    version: '1.0.0',
    description: 'Tells Interlock what this session is doing',
  });
  writeJson(join(folder, 'hooks/hooks.json'), {
    hooks: Object.fromEntries(HOOKS.map((event) => [event, [{ hooks: [hookFor(event)] }]])),
  });
}
