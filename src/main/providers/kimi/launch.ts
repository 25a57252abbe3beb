/** Starts Kimi Code, with our hooks as a plugin that a preload shows it, since no flag or variable adds hooks. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { orElse } from '../../terminal/or-else.ts';
import { CommandLine, type Syntax } from '../command-line.ts';
import { commandHook, writeJson } from '../hook-setup.ts';
import { MANIFEST, pluginFolder, preload } from '../preload.ts';
import type { Launch, LaunchContext } from '../provider.ts';
import { HOOKS } from './hooks.ts';
import { addMcpServer } from './mcp.ts';
import { homeOf } from './wire.ts';

export const SYNTAX: Syntax = {
  program: 'kimi',
  exiting: ['-p', '--prompt', '-V', '--version', '-h', '--help'],
  resumeWith: '-S',
  // `--help` leaves out the last three, which are aliases.
  switches: ['-c', '--continue', '-y', '--yolo', '--auto', '--plan', '-C', '--yes', '--auto-approve'],
  once: ['-S', '--session', '-r', '--resume', '-c', '-C', '--continue'],
  newConversationOnly: ['--agent', '--agent-file'],
};

export function isInteractive(command: readonly string[]): boolean {
  const line = new CommandLine(command, SYNTAX);
  // Kimi takes no prompt as an operand, so any operand is a subcommand.
  return line.isInteractive && line.operand === undefined;
}

export function launch(context: LaunchContext): Launch {
  writeJson(join(pluginFolder(context), 'kimi.plugin.json'), {
    ...MANIFEST,
    mcpServers: context.mcpServer && addMcpServer(context, context.mcpServer),
    hooks: HOOKS.map((event) => ({ event, ...commandHook(context, event === 'PreToolUse') })),
  });
  const list = join(homeOf(context), 'plugins/installed.json');
  const detail = `Kimi Code loads no plugin, and so none of our hooks, while it cannot read ${list}`;
  return {
    command: context.command,
    // Kimi reports that it is busy only to terminals that it knows to show progress.
    env: { ...preload('kimi', context), ConEmuANSI: 'ON' },
    silenced: isBroken(list) ? { state: 'error', detail } : undefined,
  };
}

/** Whether Kimi would fail to read its list of plugins. It is strict: even a byte order mark breaks the list. */
function isBroken(list: string): boolean {
  return orElse(() => existsSync(list) && !Array.isArray(JSON.parse(readFileSync(list, 'utf8')).plugins), true);
}
