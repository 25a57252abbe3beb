/**
 * Adds Interlock's MCP server to Codex. No flag approves a tool: Codex goes by the hints that the server gives for each,
 * unless the user's settings say otherwise.
 */
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { z } from 'zod';
import { MCP_SERVER_NAME } from '../../../shared/mcp.ts';
import { agentHome, peekSettings, upwardsFrom } from '../agent-files.ts';
import type { CommandLine } from '../command-line.ts';
import { SERVER_VARIABLES } from '../mcp-server.ts';
import type { Invocation, McpServer } from '../provider.ts';
import { inlineToml } from './toml.ts';

const KEY = `mcp_servers.${MCP_SERVER_NAME}`;
const GRACE = 'mcp_optional_startup_grace_ms';
const Config = z.object({ mcp_servers: z.object({ [MCP_SERVER_NAME]: z.object({ url: z.string().optional() }) }) });

export function mcpFlags(line: CommandLine, invocation: Invocation, server: McpServer | undefined): string[] {
  if (!server || hasOwnServer(line, invocation)) return [];
  // Codex would otherwise keep the tools behind its tool search, and the model would not see that it has them.
  // `--strict-config` refuses that setting in a version that does not know it.
  const inView = line.has('--strict-config') ? {} : { omit_tools_from: ['deferred'] };
  const table = { ...server, env_vars: SERVER_VARIABLES, ...inView };
  return ['-c', `${KEY}=${inlineToml(table)}`];
}

/** Codex waits only briefly for a server to start, and a headless turn starts it anew, so it could go without the tools. */
export function headlessMcpFlags(line: CommandLine, invocation: Invocation, server: McpServer): string[] {
  const flags = mcpFlags(line, invocation, server);
  const isLeftAlone =
    line.has('--strict-config') || line.values('-c', '--config').some((flag) => flag.startsWith(GRACE));
  return flags.length === 0 || isLeftAlone ? flags : [...flags, '-c', `${GRACE}=10000`];
}

/**
 * Codex merges our flag into a server of the same name in its files, and the rest of the user's table still applies. But
 * it refuses to start with both a `url` and a `command`, and our flag would replace a flag of the user's.
 */
function hasOwnServer(line: CommandLine, invocation: Invocation): boolean {
  const isAboutOurs = (flag: string): boolean => flag.startsWith('mcp_servers') && flag.includes(MCP_SERVER_NAME);
  if (line.values('-c', '--config').some(isAboutOurs)) return true;
  const projects = upwardsFrom(invocation.cwd).map((folder) => join(folder, '.codex'));
  return [agentHome(invocation, 'CODEX_HOME', '.codex'), ...projects].some((folder) =>
    peekSettings(join(folder, 'config.toml'), (text) => Config.parse(parse(text)).mcp_servers[MCP_SERVER_NAME].url),
  );
}
