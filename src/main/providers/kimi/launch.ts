/** Adds our hooks to Kimi Code as a plugin in an overlay of the user's home, since no flag adds hooks. */
import { join } from 'node:path';
import { CommandLine } from '../command-line.ts';
import { agentHome, HOOK_TIMEOUT_SECONDS, writeJson } from '../hook-setup.ts';
import type { Launch, LaunchContext } from '../provider.ts';
import { overlayWith } from './home.ts';
import { HOOKS } from './hooks.ts';

/** `--help` leaves out the last three, which are aliases. */
export const SWITCHES = ['-c', '--continue', '-y', '--yolo', '--auto', '--plan', '-C', '--yes', '--auto-approve'];

export function converses(command: readonly string[]): boolean {
  const line = new CommandLine(command, 'kimi');
  const printsAndExits = line.has('-p', '--prompt', '-V', '--version', '-h', '--help');
  // Kimi takes no prompt as an operand, so any operand is a subcommand.
  return !printsAndExits && line.firstOperand(SWITCHES) === undefined;
}

/** The user's own. */
export function homeOf(context: Pick<LaunchContext, 'cwd' | 'env'>): string {
  return agentHome(context, 'KIMI_CODE_HOME', '.kimi-code');
}

export function launch(context: LaunchContext): Launch {
  const plugin = { id: 'interlock', root: join(context.scratch, 'plugin') };
  // Its tools get a dumb terminal. A Kimi among them loads the plugin too, and must not speak for the pane.
  const command = `[ "$TERM" = dumb ] || ${context.hookCommand}`;
  writeJson(join(plugin.root, 'kimi.plugin.json'), {
    name: plugin.id,
    version: '1.0.0',
    description: 'Tells Interlock what this session is doing',
    hooks: HOOKS.map((event) => ({ event, command, timeout: HOOK_TIMEOUT_SECONDS })),
  });
  const path = join(context.scratch, 'home');
  const overlay = overlayWith(plugin, path, homeOf(context));
  return {
    command: context.command,
    // Kimi reports that it is busy only to terminals that it knows to show progress.
    env: { KIMI_CODE_HOME: path, ConEmuANSI: 'ON' },
    finish: () => overlay.close(),
  };
}
