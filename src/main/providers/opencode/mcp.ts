/** Adds Interlock's MCP server to opencode, which by default asks about no MCP tool. The user's rules are left to decide. */
import { applyEdits, modify } from 'jsonc-parser';
import { z } from 'zod';
import { MCP_SERVER_NAME } from '../../../shared/mcp.ts';
import { parseJsonc } from '../agent-files.ts';
import type { McpServer } from '../provider.ts';

const Config = z.object({ mcp: z.record(z.string(), z.unknown()).default({}) });

/**
 * `config` is the text of `OPENCODE_CONFIG_CONTENT`. opencode merges our server into one of the same name in the user's
 * files, so their `enabled: false` still holds.
 */
export function withMcpServer(config: string, server: McpServer | undefined): string {
  const { data } = Config.safeParse(parseJsonc(config));
  if (!server || !data || MCP_SERVER_NAME in data.mcp) return config;
  const entry = { type: 'local', command: [server.command, ...server.args] };
  return applyEdits(config, modify(config, ['mcp', MCP_SERVER_NAME], entry, {}));
}
