/** What only opencode does. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { put } from './rig/homes.ts';
import { type Session, START_MS, testWithSession } from './rig/session.ts';
import { decide, decisionAbout, press, RIGHT, send, sendConfirmed } from './rig/user.ts';

const test = testWithSession('opencode');
const BUSY = { body: { detail: { error_code: 'AGENT_BUSY', details: { paste_delivered: false } } } };

async function secondPane({ gateway, spec }: Session, flag: string, env = {}) {
  const agent = await gateway.launch({ ...spec, command: [...spec.command, flag], env: { ...spec.env, ...env } });
  onTestFinished(() => agent.close());
  await agent.ready(START_MS);
  return agent;
}

test('takes no prompt into its palette', async ({ agent }) => {
  await press(agent, '\x10');
  await agent.shows('Commands');
  expect(await agent.prompt('Exit the app', 'always')).toMatchObject(BUSY);
  await press(agent, '\x1b');
});

test.for(['exit', ':q'])('hears %s as a word, and stays', async (word, { agent, model }) => {
  await sendConfirmed(agent, word);
  await agent.ready();
  expect(model.heard.at(-1)?.trimEnd()).toBe(`A message from me: ${word}`);
});

test('is stopped by one interrupt request', async ({ agent, model, session }) => {
  await send(agent, '[held say]');
  await agent.until(() => model.holding);
  await session.gateway.call('POST', `${agent.base}/requests`, { kind: 'interrupt' });
  await agent.ready();
  model.release();
  expect((await agent.state()).last_turn).toMatchObject({ result: 'interrupted', source: 'hook' });
});

test('keeps its turn open while it waits for a sub-agent, whose request counts', async ({ agent, model, made }) => {
  const ended = () => agent.events().filter(({ kind }) => kind === 'turn_ended').length;
  const before = ended();
  model.answerNext({
    calls: [{ name: 'task', input: { description: 'Errand', prompt: '[shell kid]', subagent_type: 'general' } }],
  });
  await send(agent, 'Delegate it.');
  await decisionAbout(agent, 'touch kid');
  expect(await agent.prompt('Barging in.', 'always')).toMatchObject(BUSY);
  await decide(agent, 'touch kid', 'allow');
  await agent.ready();
  expect([made('kid'), ended() - before, (await agent.state()).work]).toEqual([true, 1, 'clear']);
});

test('has a card for each of the two requests that one call makes', async ({ agent, session }) => {
  const file = join(session.gateway.home, 'outside/notes.txt');
  put(file, 'before\n');
  await send(agent, `[edit ${file}]`);
  expect(await decide(agent, 'outside/*', 'allow')).toMatchObject({ title: 'Work outside the project' });
  await agent.shows('→ Edit');
  await agent.until(async () => (await agent.state()).stability.stable);
  expect(await agent.decisions()).toMatchObject([{ format: 'diff' }]);
  await decide(agent, '+after', 'deny');
  await agent.ready();
  expect([readFileSync(file, 'utf8'), (await agent.state()).last_turn.result]).toEqual(['before\n', 'interrupted']);
});

test('with no plugin, takes exactly the choice on the card by keys', async ({ session, model, made }) => {
  const agent = await secondPane(session, '--pure');
  await send(agent, '[shell keyed]');
  await agent.decision();
  await press(agent, RIGHT);
  await decide(agent, 'touch keyed', 'allow');
  await agent.until(() => made('keyed'));

  // Had that been allowed for good, the same command would not ask again.
  await send(agent, '[subagent refused]');
  await agent.until(() => model.holding);
  model.release();
  await decide(agent, 'touch refused', 'deny');
  await agent.ready();
  expect([made('refused'), await agent.decisions()]).toEqual([false, []]);
});

test('in auto mode runs its calls, and reports them past an HTTP proxy', async ({ session, model, made }) => {
  // The proxy is the scripted model, which knows nothing of hooks.
  const agent = await secondPane(session, '--auto', { HTTP_PROXY: model.url });
  await send(agent, '[shell unasked]');
  await agent.ready();
  expect([made('unasked'), await agent.decisions()]).toEqual([true, []]);
  expect((await agent.state()).last_turn).toMatchObject({ result: 'success', source: 'hook' });
});
