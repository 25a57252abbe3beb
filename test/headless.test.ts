/** Headless turns, played by scripts that print what an agent would. */
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Gateway, startGateway } from './support/gateway.ts';
import { program } from './support/program.ts';

let gateway: Gateway;
beforeAll(async () => {
  gateway = await startGateway();
});
afterAll(() => gateway.stop());

const printing = (line: object, end = '\n') => `printf %s '${JSON.stringify(line)}${end}'`;
const saying = (text: string) => ({ type: 'assistant', message: { content: [{ text }] } });

async function takeTurn(script: string, result: string) {
  const agent = await gateway.launch({ profile: 'claude', command: program(gateway.home, script), headless: true });
  await agent.prompt('go');
  await agent.ready();
  expect((await agent.state()).last_turn.result).toBe(result);
  return agent;
}

test.each([
  ['Unicode line separators', 'one\u2028two\u2029three', '\n'],
  ['more than one read of wide characters', '語🙂'.repeat(15_000), '\r\n'],
  ['no line end after it', 'done', ''],
])('a reply with %s arrives whole', async (_, text, end) => {
  const agent = await takeTurn(printing(saying(text), end), 'success');
  expect(gateway.core.agents.get(agent.id).lastMessage() === text).toBe(true);
});

test.each([
  ['its result', printing({ type: 'result', is_error: true, result: 'No credit' }), 'No credit'],
  ['its list of errors', printing({ type: 'result', is_error: true, errors: ['No conversation'] }), 'No conversation'],
  ['its kind of result', printing({ type: 'result', is_error: true, subtype: 'error_max_turns' }), 'error_max_turns'],
  ['its standard error', 'echo Unknown option >&2; exit 2', 'Unknown option'],
  ['its exit code', 'exit 3', 'It exited with code 3.'],
  ['the signal that ended it', 'kill -KILL $$', 'It was ended by SIGKILL.'],
])('a failed turn is explained by %s', async (_, script, words) => {
  const agent = await takeTurn(script, 'known_failure');
  expect(await agent.screen()).toContain(words);
});

test("a reply that comes in fragments is one message, from the last tool's call on", async () => {
  const fragment = (content: string) => printing({ type: 'message', role: 'assistant', content, delta: true });
  const call = printing({ type: 'tool_use', tool_name: 'glob', parameters: {} });
  const command = program(
    gateway.home,
    [fragment('Let me look.'), call, fragment('All '), fragment('done.')].join('\n'),
  );
  const agent = await gateway.launch({ profile: 'gemini', command, headless: true });
  await agent.prompt('go');
  await agent.ready();
  expect(gateway.core.agents.get(agent.id).lastMessage()).toBe('All done.');
});
