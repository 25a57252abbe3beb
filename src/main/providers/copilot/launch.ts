/** Starts Copilot CLI, with our hooks as one more plugin and our MCP server as one more server. */
import { join } from 'node:path';
import { MCP_SERVER_NAME, UNASKED_TOOLS } from '../../../shared/mcp.ts';
import { CommandLine, type Syntax, words } from '../command-line.ts';
import { commandHook, silencedBy, writeJson } from '../hook-setup.ts';
import { MANIFEST, pluginFolder } from '../preload.ts';
import type { Launch, LaunchContext, McpServer } from '../provider.ts';
import type { StartOptions } from '../start-options.ts';
import { HOOKS } from './hooks.ts';
import { settingOf } from './settings.ts';

export const SYNTAX: Syntax = {
  program: 'copilot',
  exiting: words('-p --prompt -v --version -h --help --acp --server --headless --environment-host'),
  resumeWith: '--resume',
  switches: words(`--allow-all --allow-all-mcp-server-instructions --allow-all-paths --allow-all-tools --allow-all-urls
    --assisted-approval --autopilot --banner --continue --disable-builtin-mcps --disable-client-telemetry
    --disallow-temp-dir --enable-all-github-mcp-tools --enable-memory --experimental --fleet --no-ask-user
    --no-auto-update --no-bash-env --no-color --no-custom-instructions --no-experimental --no-mouse --no-remote
    --no-remote-export --plain-diff --plan --remote --remote-export --screen-reader -s --silent --trust-folder --yolo`),
  lists: words('--allow-tool --deny-tool --available-tools --excluded-tools --secret-env-vars --allow-url --deny-url'),
  once: words('-r --resume --continue --session-id --connect -i --interactive --fleet -n --name'),
  newConversationOnly: ['--mode', '--plan', '--autopilot'],
};

export const startOptions: StartOptions = {
  syntax: SYNTAX,
  modelFlags: ['--model'],
  models: ['auto'],
  modelHint: 'a name from the list that /model shows',
  permissionFlags: words(`--allow-all --allow-all-paths --allow-all-tools --allow-all-urls --assisted-approval
    --autopilot --mode --plan --yolo`),
  modes: {
    plan: { flags: ['--plan'], effect: 'writes a plan, and asks before it carries that out' },
    edits: { flags: ['--allow-tool=write'], effect: 'edits files in its folder, and asks before it runs a command' },
    skip: { flags: ['--allow-all'], effect: 'will run any command and change any file without asking you' },
  },
};

/** Copilot tells its model why a hook refused a call only if the reason comes as JSON. Our reasons need no escaping. */
const REFUSE = `read -r why && printf '{"permissionDecision":"deny","permissionDecisionReason":"%s"}' "$why"`;

export function isInteractive(command: readonly string[]): boolean {
  const line = new CommandLine(command, SYNTAX).without(SYNTAX.lists ?? []);
  const { isInteractive: holdsConversation, operand } = new CommandLine(line, SYNTAX);
  // Copilot takes no prompt as an operand, so any operand is a subcommand.
  return holdsConversation && operand === undefined;
}

export function launch(context: LaunchContext): Launch {
  const folder = pluginFolder(context);
  const hooks = HOOKS.map((event) => {
    const { command, timeout } = commandHook(context, event === 'preToolUse');
    // Most payloads do not name their event, so the command wraps each with that name.
    const bash = `exec ${command} < <(printf '{"hook":"${event}","payload":'; command -p cat; printf '}') 2> >(${REFUSE})`;
    return [event, [{ type: 'command', bash, timeoutSec: timeout }]];
  });
  writeJson(join(folder, 'plugin.json'), MANIFEST);
  writeJson(join(folder, 'hooks.json'), { version: 1, hooks: Object.fromEntries(hooks) });
  const disabled = settingOf(context, 'disableAllHooks');
  return {
    command: new CommandLine(context.command, SYNTAX).with(['--plugin-dir', folder, ...mcpFlags(context.mcpServer)]),
    // Copilot reports that it is busy only to terminals that it knows to show progress.
    env: { ConEmuANSI: 'ON' },
    silenced: silencedBy(disabled?.value === true ? `disableAllHooks in ${disabled.file}` : undefined),
  };
}

/** Both flags add to the user's own, and a `--deny-tool` beats ours. */
export function mcpFlags(server: McpServer | undefined): string[] {
  if (!server) return [];
  const config = { mcpServers: { [MCP_SERVER_NAME]: { ...server, tools: ['*'] } } };
  const allowed = UNASKED_TOOLS.map((tool) => `--allow-tool=${MCP_SERVER_NAME}(${tool})`);
  return ['--additional-mcp-config', JSON.stringify(config), ...allowed];
}
