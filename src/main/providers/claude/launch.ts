/** Starts Claude Code, with our hooks as a plugin for one session: a second `--settings` would replace the user's. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CommandLine, type Syntax, words } from '../command-line.ts';
import { commandHook, PERMISSION_TIMEOUT_SECONDS, silencedBy, writeJson } from '../hook-setup.ts';
import type { Launch, LaunchContext } from '../provider.ts';
import { HOOKS } from './hooks.ts';
import { mcpFlags } from './mcp.ts';
import { managedSettings, ownSettings, type Source } from './settings.ts';

/** The mod reports no call that ends sooner, since its result is proof enough and each report starts a process. */
const LONG_CALL_MS = 100;

export const SYNTAX: Syntax = {
  program: 'claude',
  subcommands: words(`accept-program agents attach auth auto-mode doctor gateway import install kill logs mcp plugin
    plugins purge respawn rm setup-token stop ultrareview update upgrade`),
  // With one of these Claude prints, or hands its conversation elsewhere, and exits.
  exiting: words('-p --print --bg --background --desktop -v -V --version -h --help'),
  resumeWith: '--resume',
  switches: words(`--allow-account-switch --allow-dangerously-skip-permissions --ax-screen-reader --bare --brief
    --chrome -c --continue --dangerously-skip-permissions --disable-slash-commands
    --exclude-dynamic-system-prompt-sections --fork-session --forward-subagent-text --ide --include-hook-events
    --include-partial-messages --no-chrome --no-session-persistence --replay-user-messages --restricted --safe-mode
    --strict-mcp-config --tmux --verbose`),
  lists: words(`--add-dir --allowedTools --allowed-tools --betas --disallowedTools --disallowed-tools --file
    --mcp-config --tools`),
  once: words(
    '-c --continue -r --resume --session-id --fork-session --from-pr --teleport --file --cloud --environment',
  ),
  newConversationOnly: ['-w', '--worktree', '--tmux'],
};

export function launch(context: LaunchContext): Launch {
  const line = new CommandLine(context.command, SYNTAX);
  if (line.isSubcommand) return { command: context.command, env: {} };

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
  const silencingFlag = ['--bare', '--safe-mode'].find((flag) => line.has(flag));
  return {
    command: line.with([...mcpFlags(line, context, context.mcpServer), '--plugin-dir', plugin]),
    env: {},
    silenced: silencedBy(silencingFlag ?? silencingSetting(managed, ownSettings(line, context))),
  };
}

/**
 * Our hooks are commands. HTTP hooks are quicker, but the sandbox asks the user about each, and `allowedHttpHookUrls`
 * or `httpHookAllowedEnvVars` drops them. Those can be switched on during a session, or by a policy that is in no file.
 */
function hookFor(event: (typeof HOOKS)[number], { hookCommand, env }: LaunchContext): object {
  return event === 'PermissionRequest'
    ? { type: 'command', command: `${hookCommand} --print-reply`, timeout: PERMISSION_TIMEOUT_SECONDS }
    : { type: 'command', ...commandHook({ hookCommand, env }, event === 'PreToolUse') };
}

/**
 * The plugin's module, which Claude Code calls a mod. It posts what no hook tells and what the screen may not show: a
 * call is past its permission check, a hook has refused a prompt, and the figures for a status line have changed. It
 * changes nothing that passes through.
 */
function modSource(hookCommand: string): string {
  return `const POST = ['/bin/sh', '-c', ${JSON.stringify(hookCommand)}];

export function register(on) {
  on('tool.run', ($, call, next) => {
    const stdin = JSON.stringify({ hook_event_name: 'ToolRun', tool_use_id: call.tool_use_id });
    const timer = $.clock.after(${LONG_CALL_MS}, () => $.process.run(POST, { stdin }).catch(() => {}));
    return next(call).finally(() => timer.cancel());
  });

  on('prompt.submit', async ($, prompt, next) => {
    const result = await next(prompt);
    // A prompt that was to join a running turn ends no turn.
    if (result.drop === undefined || prompt.turnId) return result;
    const stdin = JSON.stringify({ hook_event_name: 'PromptDropped', reason: result.drop });
    await $.process.run(POST, { stdin }).catch(() => {});
    return result;
  });

  on('session.measure', async ($, measure, next) => {
    const stdin = JSON.stringify({ hook_event_name: 'Measure', measure });
    await $.process.run(POST, { stdin }).catch(() => {});
    return next(measure);
  });
}
`;
}

/** The setting that switches hooks off, if any. The strongest source that has the setting decides. */
function silencingSetting(managed: readonly Source[], own: readonly Source[]): string | undefined {
  const only = managed.find(({ allowManagedHooksOnly }) => allowManagedHooksOnly);
  if (only) return `allowManagedHooksOnly in ${only.place}`;
  const source = [...managed, ...own].find(({ disableAllHooks }) => disableAllHooks !== undefined);
  return source?.disableAllHooks ? `disableAllHooks in ${source.place}` : undefined;
}
