/** What a real agent's hooks and files tell of its work, from its prompt to its reply. */
import { readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { mainly } from './rig/homes.ts';
import { startSession } from './rig/session.ts';
import { decide, decisionAbout, send } from './rig/user.ts';

/** It notes its port, and ends at its first connection. */
const SERVER = `const server = require('net').createServer(() => process.exit());
server.listen(0, '127.0.0.1', () => require('fs').writeFileSync('port', String(server.address().port)));`;
/** Long enough to be pasted behind a preface, for an agent that needs one. */
const PROMPT = `Try the preview server.\n\n${'Then look at the tests.\n'.repeat(5)}`;
const REPLY = '**3 tests fail.**\n\nShould I fix them or revert?';

test.each(mainly('codex', 'pi'))('%s shows its subject, its tool and its port, and then its reply', async (name) => {
  const { agent, gateway, model, made, stop } = await startSession(name);
  onTestFinished(stop);
  const view = async () => (await gateway.call('GET', '/v1/agents')).body.agents[0];
  const glance = async () => (await view()).glance;
  const subject = 'Try the preview server.';
  writeFileSync(join(gateway.cwd, 'server.cjs'), SERVER);
  expect(await glance()).toEqual({
    subject: null,
    doing: null,
    last_message: null,
    since: null,
    ports: [],
    urls: [],
  });

  model.answerNext((dialect) => ({ calls: [dialect.shell('node server.cjs')] }), { text: [REPLY] });
  await send(agent, PROMPT);
  await decisionAbout(agent, 'server.cjs');
  const asking = await glance();
  expect(asking).toMatchObject({ subject, doing: null });
  expect((await view()).title).toBe(`${name} (${subject})`);

  await decide(agent, 'server.cjs', 'allow');
  await agent.until(async () => made('port') && (await glance()).ports.length > 0);
  const port = Number(readFileSync(join(gateway.cwd, 'port'), 'utf8'));
  const working = await glance();
  expect(working).toMatchObject({ doing: expect.stringMatching(/^\w+: node server\.cjs$/), ports: [port] });

  connect(port, '127.0.0.1').on('error', () => {});
  await expect.poll(glance).toMatchObject({
    subject,
    doing: null,
    last_message: '**3 tests fail.** Should I fix them or revert?',
    ports: [],
  });
  expect((await gateway.call('GET', `${agent.base}/reply`)).body.reply).toBe(REPLY);
  // The turn began, then the agent asked, and then the turn ended.
  expect([working.since < asking.since, asking.since < (await glance()).since]).toEqual([true, true]);
});
