/** What the MCP server says of its tools, kept in a file so that it can start without loading them. */
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { SUPPORTED_PROTOCOL_VERSIONS } from '@modelcontextprotocol/sdk/types.js';
import { createServer } from '../../src/cli/mcp/server.ts';

export const LISTING_FILE = join(import.meta.dirname, '../../src/cli/mcp/listing.json');

export async function mcpListing(): Promise<string> {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: 'reference', version: '0' });
  await Promise.all([createServer().connect(far), client.connect(near)]);
  const { tools } = await client.listTools();
  await client.close();
  return `${JSON.stringify({ protocolVersions: SUPPORTED_PROTOCOL_VERSIONS, tools }, null, 2)}\n`;
}
