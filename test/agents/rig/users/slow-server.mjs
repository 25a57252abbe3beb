/** An MCP server with two tools: `wait` never returns, and `ask` has the client ask its user for a name. */
import { createInterface } from 'node:readline';

const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const tools = ['wait', 'ask'].map((name) => ({ name, inputSchema: { type: 'object' } }));
const requestedSchema = { type: 'object', properties: { name: { type: 'string' } } };

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params, result } = JSON.parse(line);
  if (method === 'initialize') {
    const serverInfo = { name: 'slow', version: '1' };
    send({ id, result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } });
  } else if (method === 'tools/list') send({ id, result: { tools } });
  else if (method === 'tools/call') {
    if (params.name === 'ask')
      send({ id, method: 'elicitation/create', params: { message: 'Whose?', requestedSchema } });
  } else if (result) send({ id, result: { content: [{ type: 'text', text: result.action }] } });
  else if (method && id !== undefined) send({ id, error: { code: -32601, message: 'No such method' } });
}
