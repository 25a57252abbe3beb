/** Adds our hooks to Claude Code as a plugin for one session, since a second `--settings` would replace the user's. */
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { CommandLine } from '../command-line.ts';
import {
  agentHome,
  bypassProxy,
  HOOK_TIMEOUT_SECONDS,
  PERMISSION_TIMEOUT_SECONDS,
  peekSettings,
  silencedBy,
  writeJson,
} from '../hook-setup.ts';
import type { Launch, LaunchContext } from '../provider.ts';
import { HOOKS } from './hooks.ts';

/** These start no conversation of their own. */
const SUBCOMMANDS = `accept-program agents attach auth auto-mode doctor gateway import install kill logs mcp plugin
  plugins purge respawn rm setup-token stop ultrareview update upgrade`.split(/\s+/);

export const SWITCHES = `--allow-account-switch --allow-dangerously-skip-permissions --ax-screen-reader --bare --brief
  --chrome -c --continue --dangerously-skip-permissions --disable-slash-commands
  --exclude-dynamic-system-prompt-sections --fork-session --forward-subagent-text --ide --include-hook-events
  --include-partial-messages --no-chrome --no-session-persistence --replay-user-messages --restricted --safe-mode
  --strict-mcp-config --tmux --verbose`.split(/\s+/);

/** With one of these it prints, or hands its conversation elsewhere, and exits. */
const EXITING = '-p --print --bg --background --desktop -v -V --version -h --help'.split(' ');

const MANAGED_SETTINGS =
  process.platform === 'darwin'
    ? '/Library/Application Support/ClaudeCode/managed-settings.json'
    : '/etc/claude-code/managed-settings.json';

const Settings = z.object({ disableAllHooks: z.boolean().optional(), allowManagedHooksOnly: z.boolean().optional() });
type Settings = z.infer<typeof Settings>;

export function converses(command: readonly string[]): boolean {
  const line = new CommandLine(command, 'claude');
  return !line.has(...EXITING) && !SUBCOMMANDS.includes(line.firstOperand(SWITCHES) ?? '');
}

export function launch(context: LaunchContext): Launch {
  const line = new CommandLine(context.command, 'claude');
  if (SUBCOMMANDS.includes(line.firstOperand(SWITCHES) ?? '')) return { command: context.command, env: {} };

  const plugin = join(context.scratch, 'plugin');
  const hooks = HOOKS.map((event) => [event, [{ hooks: [hookFor(event, context)] }]]);
  writeJson(join(plugin, '.claude-plugin', 'plugin.json'), {
    name: 'interlock',
    description: 'Tells Interlock what this session is doing',
  });
  writeJson(join(plugin, 'hooks', 'hooks.json'), { hooks: Object.fromEntries(hooks) });
  return {
    command: line.with(['--plugin-dir', plugin]),
    env: bypassProxy(context),
    silenced: silencedBy(silencingFlag(line) ?? silencingSetting(line, context)),
  };
}

function hookFor(event: (typeof HOOKS)[number], { hookUrl, hookCommand }: LaunchContext): object {
  // Claude skips an HTTP hook for this one event.
  if (event === 'SessionStart') return { type: 'command', command: hookCommand, timeout: HOOK_TIMEOUT_SECONDS };
  return {
    type: 'http',
    url: hookUrl,
    headers: { Authorization: 'Bearer $INTERLOCK_TOKEN' },
    allowedEnvVars: ['INTERLOCK_TOKEN'],
    timeout: event === 'PermissionRequest' ? PERMISSION_TIMEOUT_SECONDS : HOOK_TIMEOUT_SECONDS,
  };
}

function silencingFlag(line: CommandLine): string | undefined {
  return ['--bare', '--safe-mode'].find((flag) => line.has(flag));
}

/** The first source that speaks decides, in Claude's order of precedence. */
function silencingSetting(line: CommandLine, context: LaunchContext): string | undefined {
  const parse = (text: string): Settings => Settings.parse(JSON.parse(text));
  const fromFile = (file: string): [string, Settings | undefined] => [file, peekSettings(file, parse)];
  const fromFlag = (value: string): [string, Settings | undefined] =>
    value.trimStart().startsWith('{') ? ['--settings', parse(value)] : fromFile(resolve(context.cwd, value));

  const managed = fromFile(MANAGED_SETTINGS);
  if (managed[1]?.allowManagedHooksOnly) return `allowManagedHooksOnly in ${MANAGED_SETTINGS}`;
  const enabled = line.values('--setting-sources').at(-1) ?? 'local,project,user';
  const files = Object.entries({
    local: join(context.cwd, '.claude', 'settings.local.json'),
    project: join(context.cwd, '.claude', 'settings.json'),
    user: join(agentHome(context, 'CLAUDE_CONFIG_DIR', '.claude'), 'settings.json'),
  }).flatMap(([source, file]) => (enabled.includes(source) ? file : []));
  const sources = [managed, ...line.values('--settings').slice(-1).map(fromFlag), ...files.map(fromFile)];
  const [place, settings] = sources.find(([, found]) => found?.disableAllHooks !== undefined) ?? [];
  return settings?.disableAllHooks ? `disableAllHooks in ${place}` : undefined;
}
