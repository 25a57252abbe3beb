/**
 * Starts Qwen Code. No flag adds hooks, but a variable names its file of system defaults, whose hooks run beside those of
 * every other file. Ours is a copy of the file that it would have read, with our hooks and our MCP server added.
 */
import { join } from 'node:path';
import { MCP_SERVER_NAME } from '../../../shared/mcp.ts';
import { CommandLine, type Syntax, words } from '../command-line.ts';
import { commandHook, silencedBy, writeJson } from '../hook-setup.ts';
import { unaskedToolsOf } from '../mcp-server.ts';
import { readMessageLine } from '../message-stream.ts';
import type { Headless, HeadlessCommand, Invocation, Launch, LaunchContext, McpServer } from '../provider.ts';
import type { StartOptions } from '../start-options.ts';
import { HOOKS } from './hooks.ts';
import { DEFAULTS_VARIABLE, ownDefaults, setting } from './settings.ts';

const HOOK_NAME = 'Interlock';

export const SYNTAX: Syntax = {
  program: 'qwen',
  subcommands: words('auth board channel extensions hooks mcp review sandbox serve sessions update'),
  exiting: words('-p --prompt -v --version -h --help -l --list-extensions --acp --experimental-acp'),
  resumeWith: '--resume',
  switches: words(`-d --debug --bare --safe-mode --insecure --chat-recording -s --sandbox --no-sandbox -y --yolo
    --telemetry --telemetry-log-prompts --experimental-lsp --restore-ask-user-question --openai-logging --screen-reader
    --include-partial-messages -c --continue --fork-session`),
  lists: words(`--fallback-model --allowed-mcp-server-names --allowed-tools -e --extensions --include-directories
    --add-dir --core-tools --exclude-tools --disabled-slash-commands`),
  once: words('-c --continue -r --resume --session-id --fork-session -i --prompt-interactive'),
};

export const startOptions: StartOptions = {
  syntax: SYNTAX,
  modelFlags: ['--model', '-m'],
  models: [],
  modelHint: "a model's name at its provider",
  permissionFlags: ['--approval-mode', '-y', '--yolo'],
  modes: {
    plan: { flags: ['--approval-mode', 'plan'], effect: 'reads and makes a plan, and asks before it carries that out' },
    ask: { flags: ['--approval-mode', 'default'], effect: 'asks before it edits a file or runs a command' },
    edits: { flags: ['--approval-mode', 'auto-edit'], effect: 'edits files without asking, and asks before a command' },
    auto: { flags: ['--approval-mode', 'auto'], effect: 'has a model allow what looks safe, and block what does not' },
    skip: { flags: ['--approval-mode', 'yolo'], effect: 'will run any command and change any file without asking you' },
  },
};

export const headless: Headless = {
  runsToolsUnasked: false,
  turn(command, conversation, prompt): HeadlessCommand {
    const flags = new CommandLine(command, SYNTAX).forRestart(conversation);
    return { command: [...flags, '--output-format', 'stream-json'], input: prompt };
  },
  withMcpServer(invocation, server): Launch {
    const { command } = invocation;
    const line = new CommandLine(command, SYNTAX);
    const config = JSON.stringify({ mcpServers: serversWith(server) });
    const flags = ['--mcp-config', config, '--allowed-tools', unaskedToolsOf().join(',')];
    // Qwen takes only one such configuration, and the user's goes first. In its sandbox for tools, one stops it starting.
    const hasNoRoom = line.has('--mcp-config') || setting(invocation, (file) => file.tools?.executionSandbox);
    return { command: hasNoRoom ? command : line.with(flags), env: {} };
  },
  read: readMessageLine,
};

/** A prompt with no flag before it is answered once, with no interface. */
export function isInteractive(command: readonly string[]): boolean {
  const line = new CommandLine(command, SYNTAX);
  return line.isInteractive && !/\s/.test(line.operand ?? '');
}

export function launch(context: LaunchContext): Launch {
  const { command, mcpServer, scratch } = context;
  const line = new CommandLine(command, SYNTAX);
  if (line.isSubcommand) return { command, env: {} };
  const own = ownDefaults(context);
  const hooks = HOOKS.map((event) => [event, [...withoutOurs(own.hooks[event]), hookFor(event, context)]]);
  const file = join(scratch, 'system-defaults.json');
  writeJson(file, {
    ...own,
    hooks: { ...own.hooks, ...Object.fromEntries(hooks) },
    ...(mcpServer && {
      mcpServers: { ...serversWith(mcpServer), ...own.mcpServers },
      permissions: { ...own.permissions, allow: [...own.permissions.allow, ...unaskedToolsOf()] },
    }),
  });
  return { command, env: { [DEFAULTS_VARIABLE]: file }, silenced: silencedBy(silencingCause(line, context)) };
}

function hookFor(event: (typeof HOOKS)[number], context: LaunchContext): object {
  const { command, timeout } = commandHook(context, event === 'PreToolUse');
  // Qwen sets this variable for its tools. A Qwen that runs as one of them reads our file too, and must not report.
  return { hooks: [{ type: 'command', name: HOOK_NAME, command: `[ -n "$QWEN_CODE" ] || exec ${command}`, timeout }] };
}

/** An Interlock that was started from inside a pane inherits that pane's file. */
function withoutOurs(groups: unknown): unknown[] {
  return Array.isArray(groups) ? groups.filter((group) => group?.hooks?.[0]?.name !== HOOK_NAME) : [];
}

/** Without `alwaysLoadTools`, the model would have to search for our tools. */
function serversWith(server: McpServer): object {
  return { [MCP_SERVER_NAME]: { ...server, alwaysLoadTools: true } };
}

function silencingCause(line: CommandLine, invocation: Invocation): string | undefined {
  const isOn = (name: string): boolean => /^(?:1|true|yes|on)$/i.test(invocation.env[name] ?? '');
  return (
    ['--bare', '--safe-mode'].find((flag) => line.has(flag)) ??
    ['QWEN_CODE_SIMPLE', 'QWEN_CODE_SAFE_MODE'].find(isOn) ??
    (setting(invocation, (file) => file.disableAllHooks) ? 'disableAllHooks' : undefined)
  );
}
