/** Adds Interlock's MCP server to Claude Code. Both flags add to the user's own, and a deny or ask rule beats ours. */
import { MCP_SERVER_NAME } from '../../../shared/mcp.ts';
import type { CommandLine } from '../command-line.ts';
import { unaskedToolsOf } from '../mcp-server.ts';
import type { Invocation, McpServer } from '../provider.ts';
import { hasManagedMcpFile, managedSettings, ownSettings, type Source } from './settings.ts';

/** With each of these, the user asks for a session that has nothing but what they name. */
const SPARE_FLAGS = ['--strict-mcp-config', '--bare', '--safe-mode', '--restricted'];
const SPARE_VARIABLES = ['CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE'];

/** A server of the same name in the user's files gives way to this one, so no tool is listed twice. */
export function mcpFlags(line: CommandLine, invocation: Invocation, server: McpServer | undefined): string[] {
  if (!server || isUnwelcome(line, invocation)) return [];
  // With `alwaysLoad`, Claude connects the server before its first turn.
  const config = { mcpServers: { [MCP_SERVER_NAME]: { ...server, alwaysLoad: true } } };
  return ['--mcp-config', JSON.stringify(config), '--allowedTools', unaskedToolsOf().join(',')];
}

/** Under a policy on MCP servers, Claude would exit or warn at every start. */
function isUnwelcome(line: CommandLine, invocation: Invocation): boolean {
  if (line.has(...SPARE_FLAGS) || hasManagedMcpFile()) return true;
  if (SPARE_VARIABLES.some((name) => /^(?:1|true|yes|on)$/i.test(invocation.env[name] ?? ''))) return true;
  const managed = managedSettings(invocation);
  return managed.some(bansOtherServers) || [...managed, ...ownSettings(line, invocation)].some(leavesOursOut);
}

function bansOtherServers(source: Source): boolean {
  const { disableSideloadFlags, allowManagedMcpServersOnly, strictPluginOnlyCustomization: locked } = source;
  const isLocked = Array.isArray(locked) ? locked.includes('mcp') : locked;
  return Boolean(disableSideloadFlags || allowManagedMcpServersOnly || isLocked);
}

/** An allow list that names any command admits a local server by its command alone, which for ours is a private path. */
function leavesOursOut({ allowedMcpServers: allowed, deniedMcpServers: denied = [] }: Source): boolean {
  const isOurs = ({ serverName }: { serverName?: string | undefined }): boolean => serverName === MCP_SERVER_NAME;
  if (denied.some(isOurs)) return true;
  return allowed !== undefined && (!allowed.some(isOurs) || allowed.some(({ serverCommand }) => serverCommand));
}
