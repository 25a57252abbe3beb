/**
 * Starts Gemini CLI, with our hooks as an extension that a preload shows it. No flag adds hooks, and a
 * settings file that a variable names is read only if root owns it.
 */
import { join } from 'node:path';
import { CommandLine, type Syntax, words } from '../command-line.ts';
import { commandHook, PERMISSION_TIMEOUT_SECONDS, silencedBy, writeJson } from '../hook-setup.ts';
import { MANIFEST, PLUGIN, pluginFolder, preload } from '../preload.ts';
import type { Launch, LaunchContext } from '../provider.ts';
import { HOOKS } from './hooks.ts';
import { mcpServers, writePolicy } from './mcp.ts';
import { HOOK_NAME, silencingCause } from './settings.ts';

export const SYNTAX: Syntax = {
  program: 'gemini',
  subcommands: words('mcp extensions extension skills skill hooks hook gemma models'),
  exiting: words(`-p --prompt -v --version -h --help -l --list-extensions --list-models --list-sessions --delete-session
    --acp --experimental-acp`),
  resumeWith: '--resume',
  switches: words(`-d --debug -s --sandbox --no-sandbox -y --yolo --skip-trust --screen-reader --raw-output
    --accept-raw-output-risk`),
  once: ['-r', '--resume', '--session-file', '--session-id', '-i', '--prompt-interactive'],
  newConversationOnly: ['-w', '--worktree'],
};

export function launch(context: LaunchContext): Launch {
  const { command } = context;
  const line = new CommandLine(command, SYNTAX);
  if (line.isSubcommand) return { command, env: {} };
  writeExtension(pluginFolder(context), context);
  const silenced = silencedBy(silencingCause(line, context));
  return {
    // With this flag, only the extensions that it names are loaded, and Gemini complains of any that it lacks.
    command: line.has('-e', '--extensions') && !silenced ? line.with(['--extensions', PLUGIN]) : command,
    // Even when silenced, since the user can turn hooks back on in the pane.
    env: preload('gemini', context),
    silenced,
  };
}

function writeExtension(folder: string, context: LaunchContext): void {
  const hookFor = (event: (typeof HOOKS)[number]): object => {
    const { command, timeout } = commandHook(context, event === 'BeforeTool');
    const seconds = event === 'Notification' ? PERMISSION_TIMEOUT_SECONDS : timeout;
    return { type: 'command', name: HOOK_NAME, command, timeout: seconds * 1000 };
  };
  const { mcpServer } = context;
  writeJson(join(folder, 'gemini-extension.json'), { ...MANIFEST, mcpServers: mcpServer && mcpServers(mcpServer) });
  if (mcpServer) writePolicy(folder);
  // `security.allowedExtensions` judges an extension by this source, and refuses one that has none.
  writeJson(join(folder, '.gemini-extension-install.json'), { type: 'link', source: folder });
  writeJson(join(folder, 'hooks/hooks.json'), {
    hooks: Object.fromEntries(HOOKS.map((event) => [event, [{ hooks: [hookFor(event)] }]])),
  });
}
