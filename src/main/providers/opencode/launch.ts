/** Starts opencode, with our plugin in the settings in its environment, whose plugins join those in the user's files. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { applyEdits, modify } from 'jsonc-parser';
import { z } from 'zod';
import { parseJsonc } from '../agent-files.ts';
import { CommandLine } from '../command-line.ts';
import { hookLimits, silencedBy } from '../hook-setup.ts';
import type { Environment, Launch, LaunchContext } from '../provider.ts';
import { withMcpServer } from './mcp.ts';
import { pluginSource } from './plugin.ts';
import { SYNTAX } from './syntax.ts';
import { launchVersion2 } from './version-2.ts';

const OWNER_VARIABLE = 'INTERLOCK_OPENCODE_PID';

const Config = z.object({ plugin: z.array(z.unknown()).optional() });

/** A pane gives each character its own width. opencode would assume otherwise, and leave Thai or Hindi behind on screen. */
const TERMINAL = { OPENTUI_FORCE_WCWIDTH: '1' };

export function launch(context: LaunchContext): Launch {
  const second = launchVersion2(context);
  if (second) return { ...second, env: { ...TERMINAL, ...second.env } };
  const { command, env, scratch, hookUrl, hookCommand } = context;
  const line = new CommandLine(command, SYNTAX);
  if (!line.isInteractive) return { command, env: {} };
  const cause = silencingCause(line, env);
  if (cause) return { command, env: {}, silenced: silencedBy(cause) };

  const file = join(scratch, 'interlock.js');
  const settings = {
    url: hookUrl,
    command: hookCommand,
    timeoutMs: hookLimits(env).timeoutSeconds * 1000,
    ownerVariable: OWNER_VARIABLE,
  };
  writeFileSync(file, pluginSource(settings));
  const hooked = withPlugin(env.OPENCODE_CONFIG_CONTENT || '{}', pathToFileURL(file).href);
  const config = withMcpServer(hooked, context.mcpServer);
  return {
    command,
    env: { ...TERMINAL, OPENCODE_CONFIG_CONTENT: config, [OWNER_VARIABLE]: '', ...bypassProxy(context) },
  };
}

/** An attached terminal only shows a server that runs elsewhere, with that server's plugins. */
function silencingCause(line: CommandLine, env: Environment): string | undefined {
  if (line.operand === 'attach') return 'opencode attach';
  if (line.has('--pure')) return '--pure';
  return /^(?:1|true)$/i.test(env.OPENCODE_PURE ?? '') ? 'OPENCODE_PURE' : undefined;
}

/** Keeps the plugin's posts away from any proxy. Set even with none in sight, since opencode's settings can name one. */
function bypassProxy({ env, hookUrl }: LaunchContext): Environment {
  const { hostname } = new URL(hookUrl);
  const extend = (hosts?: string): string => (hosts === '*' ? hosts : [hosts, hostname].filter(Boolean).join(','));
  return { NO_PROXY: extend(env.NO_PROXY || env.no_proxy), no_proxy: extend(env.no_proxy || env.NO_PROXY) };
}

function withPlugin(config: string, plugin: string): string {
  const { data } = Config.safeParse(parseJsonc(config));
  if (!data) throw new Error('OPENCODE_CONFIG_CONTENT is not a JSON object of settings.');
  return applyEdits(config, modify(config, ['plugin'], [...(data.plugin ?? []), plugin], {}));
}

export function resume(command: readonly string[], conversation: string | null): string[] {
  const { flags, place } = restartOf(command, conversation);
  return [...flags, ...place];
}

/** opencode's operands are no prompt, so a restart keeps them as `place`: a folder, or `attach` and an address. */
export function restartOf(
  command: readonly string[],
  conversation: string | null,
): { flags: string[]; place: string[] } {
  const line = new CommandLine(command, SYNTAX);
  const flags = line.forRestart(conversation);
  const { operand } = line;
  // A pull request is checked out once. Behind a wrapper, the operands have been kept along with the flags.
  const isKept = new CommandLine(flags, SYNTAX).operand !== undefined;
  if (operand === undefined || operand === 'pr' || isKept) return { flags, place: [] };
  if (operand !== 'attach') return { flags, place: [operand] };
  const rest = new CommandLine(command.toSpliced(command.indexOf(operand), 1), SYNTAX);
  return { flags, place: [operand, rest.operand ?? ''] };
}

/** The project's folder as the command names it, which may be relative. */
export function folderOf(command: readonly string[]): string {
  const [folder = '.', address] = restartOf(command, null).place;
  return address === undefined ? folder : '.';
}
