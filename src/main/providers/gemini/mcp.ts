/** Adds Interlock's MCP server to our extension. Gemini merges it with a server of the same name in the user's settings. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { MCP_SERVER_NAME, UNASKED_TOOLS } from '../../../shared/mcp.ts';
import type { McpServer } from '../provider.ts';

/** Just above the rules by which Gemini's plan mode denies or asks, since a planning worker must report too. */
const PRIORITY = 51;

/** For the extension's manifest. Gemini holds back any variable whose name has TOKEN in it, unless it is named here. */
export function mcpServers(server: McpServer): object {
  return { [MCP_SERVER_NAME]: { ...server, env: { INTERLOCK_TOKEN: '$INTERLOCK_TOKEN' } } };
}

/**
 * The preload lists this file among Gemini's built-in policies, which every rule of the user's outranks. An extension's
 * own policies may allow nothing, and `--allowed-tools` and `--policy` would replace the user's.
 */
export function writePolicy(folder: string): void {
  // The names are given whole. Beside an `mcpName`, Gemini would warn that `read_mail` may be a slip for `read_file`.
  const toolName = UNASKED_TOOLS.map((tool) => `mcp_${MCP_SERVER_NAME}_${tool}`);
  const rule = [{ toolName, decision: 'allow', priority: PRIORITY }];
  writeFileSync(join(folder, 'unasked-tools.toml'), stringify({ rule }));
}
