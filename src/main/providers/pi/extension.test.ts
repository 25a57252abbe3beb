/** resources/preload/pi.js in a stand-in for pi, with a gateway that fails. */
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';

vi.mock('@earendil-works/pi-coding-agent', () => ({
  AgentSession: undefined,
  ExtensionRunner: undefined,
  InteractiveMode: undefined,
}));

/** Starts a session. `answer` replies to each post about a tool call, and `call` gives what pi is told to do with one. */
async function start(answer: (reply: ServerResponse) => void) {
  const gateway = createServer(async (post, reply) =>
    (await json(post)).type === 'call_starting' ? answer(reply) : reply.end('{}'),
  );
  await once(gateway.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void gateway.close());
  vi.stubEnv('INTERLOCK_PI', JSON.stringify({ url: `http://127.0.0.1:${gateway.address().port}`, timeoutMs: 5000 }));
  onTestFinished(() => void vi.unstubAllEnvs());

  const handlers = new Map();
  const { default: extension } = await import('../../../../resources/preload/pi.js');
  extension({ on: handlers.set.bind(handlers), getCommands: () => [] });
  const sessionManager = { getSessionFile: () => null, getEntries: () => [] };
  await handlers.get('session_start')({}, { mode: 'tui', ui: {}, sessionManager });
  return { gateway, call: () => handlers.get('tool_call')({ toolCallId: 'one', toolName: 'bash', input: {} }, {}) };
}

test.each([
  ['before its reply', (reply: ServerResponse) => reply.destroy()],
  ['half-way through its reply', (reply: ServerResponse) => reply.write('{"refus', () => reply.destroy())],
])('a call whose post is always cut off %s does not run, since it may be on hold', async (_, answer) => {
  const { call } = await start(answer);
  expect(await call()).toMatchObject({ block: true });
});

test('calls run once Interlock has gone', async () => {
  const { gateway, call } = await start((reply) => reply.end('{}'));
  await once(gateway.close(), 'close');
  expect(await call()).toBeUndefined();
});
