import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, type TestContext } from 'vitest';
import { CLI, CLI_ENV } from './support/cli.ts';
import { test } from './support/fixtures.ts';
import { pasted, startStandIn } from './support/stand-in.ts';

/** Starts `interlock mcp`, and gives a way to call its tools. */
async function connect(env: Record<string, string>, onTestFinished: TestContext['onTestFinished']) {
  const client = new Client({ name: 'test', version: '0' });
  const args = [CLI, 'mcp'];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env: { ...CLI_ENV, ...env } }));
  onTestFinished(() => client.close());
  return async (name: string, input = {}) => {
    const [{ text }] = (await client.callTool({ name, arguments: input })).content;
    return text.startsWith('MCP error') ? text : JSON.parse(text);
  };
}

test("an agent queues a prompt for another and gets that turn's reply", async ({ gateway, agent, onTestFinished }) => {
  const lead = await startStandIn(gateway, { name: 'lead' });
  const use = await connect(
    { INTERLOCK_URL: gateway.url, INTERLOCK_TOKEN: lead.token, INTERLOCK_AGENT: lead.id },
    onTestFinished,
  );
  expect(await use('list_agents')).toMatchObject([
    { id: agent.id, self: false },
    { name: 'lead', self: true, phase: 'ready' },
  ]);

  const { request_id } = await use('queue_prompt', { agent: agent.name, prompt: 'Count the tests.' });
  await agent.request(request_id, 'running');
  expect((await use('wait_for_reply', { agent: agent.name, request_id, timeout_seconds: 0 })).state).toBe('running');
  const reply = use('wait_for_reply', { agent: agent.name, request_id });
  await agent.finish('Forty-two.');

  expect(await reply).toMatchObject({ state: 'completed', reply: 'Forty-two.' });
  expect(agent.taken).toEqual(['[From the agent lead] Count the tests.']);
  await use('send_mail', { to: 'lead', subject: 'Note', body: 'To self.' });
  expect((await use('read_mail')).messages).toMatchObject([{ from: 'lead', body: 'To self.' }]);
});

test('a permission between paste and Enter stays unanswered, and the sender cannot answer it', async ({
  gateway,
  agent,
  onTestFinished,
}) => {
  const lead = await startStandIn(gateway, { name: 'lead' });
  const use = await connect({ INTERLOCK_URL: gateway.url, INTERLOCK_TOKEN: lead.token }, onTestFinished);
  agent.onPaste = async (text) => {
    await agent.ask('rm -rf build');
    agent.draw({ composer: text });
  };

  const { error_code, details } = await use('send_prompt', {
    agent: agent.name,
    prompt: 'go',
    admission_policy: 'always',
  });
  expect(error_code).toBe('AGENT_BUSY');
  expect((await use('answer_decision', { decision_id: details.decision_id, option_id: 'allow' })).error_code).toBe(
    'forbidden',
  );
  expect([await agent.received(), (await agent.decisions()).length]).toEqual([pasted('[From the agent lead] go'), 1]);
});

test("outside a pane it does not fall back on the operator's token", async ({ gateway, onTestFinished }) => {
  const use = await connect({ INTERLOCK_DATA_DIR: gateway.dataDir }, onTestFinished);
  expect((await use('list_agents')).detail).toMatch(/only inside an Interlock pane/);
});

test('a misplaced branch is refused, and starts nothing', async ({ gateway, agent, onTestFinished }) => {
  const use = await connect({ INTERLOCK_URL: gateway.url, INTERLOCK_TOKEN: agent.token }, onTestFinished);
  expect(await use('start_agent', { profile: 'practice', branch: 'fix' })).toMatch(/Unrecognized key.*branch/s);
  expect(gateway.core.agents.list()).toHaveLength(1);
});
