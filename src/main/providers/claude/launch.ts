/** Starts Claude Code, with our hooks as a plugin for one session: a second `--settings` would replace the user's. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CommandLine, type Syntax } from '../command-line.ts';
import { HOOK_TIMEOUT_SECONDS, PERMISSION_TIMEOUT_SECONDS, silencedBy, writeJson } from '../hook-setup.ts';
import type { Launch, LaunchContext } from '../provider.ts';
import { HOOKS } from './hooks.ts';
import { modSource } from './mod.ts';
import { managedSettings, ownSettings, type Source } from './settings.ts';

/** These start no conversation of their own. */
const SUBCOMMANDS = `accept-program agents attach auth auto-mode doctor gateway import install kill logs mcp plugin
  plugins purge respawn rm setup-token stop ultrareview update upgrade`.split(/\s+/);

const SWITCHES = `--allow-account-switch --allow-dangerously-skip-permissions --ax-screen-reader --bare --brief
  --chrome -c --continue --dangerously-skip-permissions --disable-slash-commands
  --exclude-dynamic-system-prompt-sections --fork-session --forward-subagent-text --ide --include-hook-events
  --include-partial-messages --no-chrome --no-session-persistence --replay-user-messages --restricted --safe-mode
  --strict-mcp-config --tmux --verbose`.split(/\s+/);

/** With one of these flags Claude prints, or hands its conversation elsewhere, and exits. */
const EXITING = '-p --print --bg --background --desktop -v -V --version -h --help'.split(' ');

export function isInteractive(command: readonly string[]): boolean {
  const line = new CommandLine(command, 'claude');
  return !line.has(...EXITING) && !SUBCOMMANDS.includes(line.firstOperand(SWITCHES) ?? '');
}

export function launch(context: LaunchContext): Launch {
  const line = new CommandLine(context.command, 'claude');
  if (SUBCOMMANDS.includes(line.firstOperand(SWITCHES) ?? '')) return { command: context.command, env: {} };

  const managed = managedSettings(context);
  // Under this policy, Claude exits if it is given a plugin.
  const ban = managed.find(({ disableSideloadFlags }) => disableSideloadFlags);
  if (ban) return { command: context.command, env: {}, silenced: silencedBy(`disableSideloadFlags in ${ban.place}`) };

  const plugin = join(context.scratch, 'plugin');
  const hooks = HOOKS.map((event) => [event, [{ hooks: [hookFor(event, context)] }]]);
  writeJson(join(plugin, '.claude-plugin', 'plugin.json'), {
    name: 'interlock',
    description: 'Tells Interlock what this session is doing',
  });
  writeJson(join(plugin, 'hooks', 'hooks.json'), { hooks: Object.fromEntries(hooks), modules: ['./mod.js'] });
  writeFileSync(join(plugin, 'hooks', 'mod.js'), modSource(context.hookCommand));
  return {
    command: line.with(['--plugin-dir', plugin]),
    env: {},
    silenced: silencedBy(silencingFlag(line) ?? silencingSetting(managed, ownSettings(context))),
  };
}

/**
 * HTTP hooks are quicker, but the sandbox asks the user about each, and `allowedHttpHookUrls` or `httpHookAllowedEnvVars`
 * drops them. Those can be switched on during a session, or by a policy that is in no file.
 */
function hookFor(event: (typeof HOOKS)[number], { hookCommand }: LaunchContext): object {
  return event === 'PermissionRequest'
    ? { type: 'command', command: `${hookCommand} --print-reply`, timeout: PERMISSION_TIMEOUT_SECONDS }
    : { type: 'command', command: hookCommand, timeout: HOOK_TIMEOUT_SECONDS };
}

function silencingFlag(line: CommandLine): string | undefined {
  return ['--bare', '--safe-mode'].find((flag) => line.has(flag));
}

/** The setting that switches hooks off, if any. The strongest source that has the setting decides. */
function silencingSetting(managed: readonly Source[], own: readonly Source[]): string | undefined {
  const only = managed.find(({ allowManagedHooksOnly }) => allowManagedHooksOnly);
  if (only) return `allowManagedHooksOnly in ${only.place}`;
  const source = [...managed, ...own].find(({ disableAllHooks }) => disableAllHooks !== undefined);
  return source?.disableAllHooks ? `disableAllHooks in ${source.place}` : undefined;
}

const SYNTAX: Syntax = {
  switches: SWITCHES,
  lists: `--add-dir --allowedTools --allowed-tools --betas --disallowedTools --disallowed-tools --file --mcp-config
    --tools`.split(/\s+/),
  once: '-c --continue -r --resume --session-id --fork-session --from-pr --teleport --file --cloud --environment'.split(
    ' ',
  ),
  newConversationOnly: ['-w', '--worktree', '--tmux'],
};

export function resume(command: readonly string[], conversation: string | null): string[] {
  return new CommandLine(command, 'claude').forRestart(SYNTAX, conversation ? ['--resume', conversation] : []);
}
