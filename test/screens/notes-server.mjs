/** An MCP server on standard input and output, with one tool for an agent to ask about. */
import { createInterface } from 'node:readline';

const inputSchema = { type: 'object', properties: { text: { type: 'string' } } };
const RESULTS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'notes', version: '1.0.0' },
  }),
  'tools/call': () => ({ content: [{ type: 'text', text: 'Noted.' }] }),
  'tools/list': () => ({ tools: [{ name: 'add_note', description: 'Adds a note', inputSchema }] }),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: RESULTS[method]?.(params) ?? {} }));
}
