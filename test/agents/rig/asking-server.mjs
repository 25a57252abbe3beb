/** An MCP server whose one tool needs no approval. Once there is a file `ask`, it asks the user to type something. */
import { existsSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as pause } from 'node:timers/promises';

const tool = { name: 'look_up', annotations: { readOnlyHint: true }, inputSchema: { type: 'object' } };
const form = {
  message: 'Which notebook?',
  requestedSchema: { type: 'object', properties: { name: { type: 'string' } } },
};
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params, result } = JSON.parse(line);
  if (method === 'tools/call') {
    writeFileSync('called', '');
    while (!existsSync('ask')) await pause(20);
    send({ id: `form-${id}`, method: 'elicitation/create', params: form });
  } else if (method === undefined) {
    const content = [{ type: 'text', text: `The form came back: ${result.action}` }];
    send({ id: Number(id.replace('form-', '')), result: { content } });
  } else if (method === 'initialize') {
    const about = { capabilities: { tools: {} }, serverInfo: { name: 'notes', version: '1.0.0' } };
    send({ id, result: { protocolVersion: params.protocolVersion, ...about } });
  } else if (method === 'tools/list') {
    send({ id, result: { tools: [tool] } });
  } else if (id !== undefined) {
    send({ id, error: { code: -32601, message: 'No such method' } });
  }
}
