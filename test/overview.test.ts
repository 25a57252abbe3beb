import { expect } from 'vitest';
import { cliOf } from './support/cli.ts';
import { test } from './support/fixtures.ts';
import { until } from './support/gateway.ts';
import { pasted, startStandIn } from './support/stand-in.ts';

const QUESTION = '3 tests fail.\nShould I fix them or revert?';

test('the overview puts who needs you first, and a turn leaves the inbox once it is seen', async ({ gateway }) => {
  const agents = [];
  for (const name of ['idle', 'done', 'broken', 'asking']) agents.push(await startStandIn(gateway, { name }));
  const [, done, broken, asking] = agents;
  await gateway.launch({ name: 'plain', profile: 'shell' });
  for (const agent of [done, broken, asking]) await agent.takePrompt();
  await done.finish(QUESTION);
  await broken.hook('StopFailure', { error: 'server_error' });
  broken.draw({ working: false });
  const { decision } = await asking.ask('make');
  await Promise.all([done.ready(), broken.ready(), asking.decision()]);

  const overview = async () => (await gateway.call('GET', '/v1/overview')).body.agents;
  expect(await overview()).toMatchObject([
    { name: 'asking', urgency: 'needs_you', unseen_turn: null },
    { name: 'broken', urgency: 'failed', unseen_turn: { result: 'known_failure' } },
    { name: 'done', urgency: 'new_reply', unseen_turn: { result: 'success' }, reply: QUESTION },
    { name: 'idle', urgency: 'idle', unseen_turn: null, reply: null },
  ]);

  await gateway.call('POST', '/v1/agents/done/seen', { turn_id: 'an earlier one' });
  const { stdout } = await cliOf(gateway)('overview', '--inbox', '--mark-seen');
  expect(stdout.replaceAll(` (Claude Code in ${gateway.cwd})`, '').split('\n')).toEqual([
    'asking: needs you',
    `  Asks (${decision.id}): make`,
    '',
    'broken: turn failed',
    '  The turn failed (server_error).',
    '',
    'done: new reply',
    '    3 tests fail.',
    '    Should I fix them or revert?',
    '',
  ]);
  expect((await overview()).map(({ urgency, unseen_turn }) => unseen_turn ?? urgency)).toEqual([
    'needs_you',
    'failed',
    'idle',
    'idle',
  ]);
}, 120_000);

test('a reply is kept with its refusal until it gets through, and never goes to a shell', async ({
  gateway,
  agent,
}) => {
  const call = async (name, input = {}) => (await gateway.call('POST', `/v1/operations/${name}`, input)).body;
  const send = (to) => call('replies.send', { agent: to.id, text: 'Revert', mode: 'ready_only' });
  agent.draw({ composer: 'half a draft' });
  await until(async () => (await agent.state()).surface.editing_input === 'yes');
  const receipt = await send(agent);
  expect(receipt).toMatchObject({ outcome: 'refused', message: expect.stringMatching(/^Not sent\. .*holds a draft/) });
  expect((await call('replies.drafts')).drafts).toEqual([{ id: agent.id, text: 'Revert', receipt }]);

  agent.draw({ composer: '' });
  await agent.ready();
  expect(await send(agent)).toMatchObject({ outcome: 'sent' });
  expect((await call('replies.drafts')).drafts).toEqual([]);
  expect(await agent.received()).toBe(`${pasted('Revert')}\r`);
  expect(JSON.stringify(await send(await gateway.launch({ profile: 'shell' })))).toContain('would run the text');
});
