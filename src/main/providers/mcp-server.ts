/** What the agents' launches share in adding Interlock's MCP server. */
import { join } from 'node:path';
import { MCP_SERVER_NAME, UNASKED_TOOLS } from '../../shared/mcp.ts';
import type { McpServer } from './provider.ts';

/**
 * What the server needs from the pane's environment, for an agent that passes on only the variables that are named. An
 * npm install finds its Electron by the last two.
 */
export const SERVER_VARIABLES = [
  'INTERLOCK_URL',
  'INTERLOCK_TOKEN',
  'INTERLOCK_AGENT',
  'INTERLOCK_ELECTRON',
  'XDG_CACHE_HOME',
];

export function mcpServerIn(appRoot: string): McpServer {
  return { command: join(appRoot, 'bin', 'interlock'), args: ['mcp'] };
}

/** The tools that run with no permission question, as Claude Code and Kimi Code name them. */
export function unaskedToolsOf(server = MCP_SERVER_NAME): string[] {
  return UNASKED_TOOLS.map((tool) => `mcp__${server}__${tool}`);
}
