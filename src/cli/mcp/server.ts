/** The MCP server's tools, which front.ts loads when one is first called. */
import type { Readable } from 'node:stream';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { CallToolResult, ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';
import manifest from '../../../package.json' with { type: 'json' };
import { EVERYDAY_TOOLS, MCP_SERVER_NAME, UNASKED_TOOLS } from '../../shared/mcp.ts';
import { Refusal } from '../../shared/refusal.ts';
import { GatewayClient } from '../client.ts';
import { TOOLS, type Tool } from './tools.ts';

export function createServer(): McpServer {
  const client = new GatewayClient(ownAddress);
  const server = new McpServer({ name: MCP_SERVER_NAME, version: manifest.version });
  for (const [name, tool] of Object.entries(TOOLS)) {
    const config = {
      description: tool.description,
      inputSchema: tool.input,
      annotations: hintsFor(name, tool),
      // Claude Code keeps the other tools behind its tool search, where they take no room in the model's context.
      _meta: { 'anthropic/alwaysLoad': EVERYDAY_TOOLS.includes(name) },
    };
    server.registerTool(name, config, (given, { signal }) => resultOf(tool.run(client, given, signal)));
  }
  return server;
}

/** Answers the messages in `input` on standard output, until it ends. */
export async function serveTools(input: Readable): Promise<void> {
  const server = createServer();
  input.once('end', () => void server.close());
  await server.connect(new StdioServerTransport(input));
}

/** Codex runs a tool unasked if it is said only to read, or to destroy nothing and stay local. So no other tool says so. */
function hintsFor(name: string, { readOnly }: Tool): ToolAnnotations {
  if (!UNASKED_TOOLS.includes(name)) return { readOnlyHint: false };
  return { readOnlyHint: readOnly ?? false, destructiveHint: false, openWorldHint: false };
}

/** Never the operator's token: outside a pane, this server can do nothing. */
function ownAddress(): { url: string; token: string } {
  const { INTERLOCK_URL: url, INTERLOCK_TOKEN: token } = process.env;
  if (url && token) return { url, token };
  throw new Refusal(
    'unauthorized',
    'This server works only inside an Interlock pane, and needs its INTERLOCK_URL and INTERLOCK_TOKEN passed on.',
  );
}

async function resultOf(reply: Promise<unknown>): Promise<CallToolResult> {
  const text = (value: unknown): CallToolResult['content'] => [{ type: 'text', text: JSON.stringify(value) }];
  try {
    return { content: text(await reply) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { isError: true, content: text({ error_code: error.code, detail: error.message, details: error.details }) };
  }
}
