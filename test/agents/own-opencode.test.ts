/** opencode under a heavy user's set-up, in which only some commands need leave. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import type { Agent } from '../support/gateway.ts';
import { put } from './rig/homes.ts';
import { type Session, START_MS, startSession } from './rig/session.ts';
import { decide, decisionAbout, interrupt, send, sendConfirmed } from './rig/user.ts';
import { heavyUser, withPreToolHook } from './rig/users/opencode.ts';

const UNPASTED = { body: { detail: { error_code: 'AGENT_BUSY', details: { paste_delivered: false } } } };
/** While there is a file `hold`, the user's plugin makes the file `held` and waits. */
const HOLDING_HOOK = 'while [ -e hold ]; do touch held; sleep 0.05; done';
const PERMISSION = JSON.stringify({ bash: { '*': 'ask', 'touch free*': 'allow', 'sleep *': 'allow' } });

let session: Session;
let agent: Agent;
let model: Session['model'];

beforeAll(async () => {
  session = await startSession('opencode', (setUp, place) => {
    const { command, env } = withPreToolHook(heavyUser(setUp, place), place, HOLDING_HOOK);
    return { command, env: { ...env, OPENCODE_PERMISSION: PERMISSION } };
  });
  ({ agent, model } = session);
}, 2 * START_MS);
afterAll(() => session?.stop());
beforeEach(() => agent.ready());

const pathOf = (file: string) => join(session.gateway.cwd, file);
const bash = (command: string, rest = {}) => ({ calls: [{ name: 'bash', input: { command, ...rest } }] });

test('takes a prompt and an interrupt during a long command that needed no leave', async () => {
  model.answerNext(bash('touch free; sleep 600'));
  await send(agent, 'Run the long one.');
  await agent.until(() => session.made('free'), START_MS);
  await sendConfirmed(agent, 'Meanwhile.', 'if_no_pending');
  await interrupt(agent);
});

test("pastes nothing while a plugin after ours holds a call, nor between the call's two requests", async () => {
  put(pathOf('hold'), '');
  put(pathOf('../outside/notes.txt'), '');
  model.answerNext(bash('touch ../demo/asked; sleep 600', { workdir: pathOf('../outside') }));
  await send(agent, 'Run it outside.');
  await agent.until(() => session.made('held'));
  expect(await agent.prompt('Too early.', 'if_no_pending')).toMatchObject(UNPASTED);
  rmSync(pathOf('hold'));

  await decide(agent, 'outside/*', 'allow');
  expect(await agent.prompt('Too early.', 'always')).toMatchObject(UNPASTED);
  expect(session.made('asked')).toBe(false);
  await decide(agent, 'touch ../demo/asked', 'allow');
  await agent.until(async () => session.made('asked') && (await agent.state()).turn.phase === 'active');
  await sendConfirmed(agent, 'Meanwhile.', 'if_no_pending');
  await interrupt(agent);
});

test('takes a prompt and an interrupt while it waits for a sub-agent', async () => {
  const input = { description: 'Errand', prompt: '[held say]', subagent_type: 'general' };
  model.answerNext({ calls: [{ name: 'task', input }] });
  await send(agent, 'Delegate it.');
  await agent.until(() => model.holding);
  await sendConfirmed(agent, 'Meanwhile.', 'if_no_pending');
  await interrupt(agent);
  model.release();
});

test('holds back its question about a repeated call while a prompt goes in', async () => {
  await sendConfirmed(agent, '[held repeat]');
  await agent.until(() => model.holding);
  const prompted = sendConfirmed(agent, 'In the gap.', 'if_no_pending', { submit_delay_ms: 2000 });
  await agent.shows('In the gap.');
  model.release();
  await prompted;
  expect(await decisionAbout(agent, 'glob')).toMatchObject({ title: 'Repeat the same call again' });
  await decide(agent, 'glob', 'allow');
  await agent.ready();
  expect(model.timesHeard('In the gap.')).toBe(1);
});

test('fails a prompt on which a plugin throws, and goes on', async () => {
  const { detail } = await agent.request(await agent.enqueue('FORBIDDEN fruit'), 'failed');
  expect([detail, model.timesHeard('FORBIDDEN')]).toEqual([expect.stringContaining('Failed to send prompt'), 0]);
  await agent.ready();
  await agent.request(await agent.enqueue('Something else.'), 'completed');
});

test("with --mini has cards, a plugin's own words for a refusal, and an interrupt", async () => {
  const pane = await session.gateway.launch({ ...session.spec, command: ['opencode', '--mini'] });
  onTestFinished(() => pane.close());
  await pane.ready(START_MS);
  await send(pane, '[shell small]');
  // Its dialog is drawn in steps, and each is a decision of its own until the plugin has reported the request.
  await pane.until(async () => (await pane.decisions()).length > 0 && (await pane.state()).stability.stable);
  await decide(pane, 'touch small', 'allow');
  await pane.ready();
  expect(session.made('small')).toBe(true);

  const { detail } = await pane.request(await pane.enqueue('FORBIDDEN fruit'), 'failed');
  expect(detail).toMatch(/: Not on my watch$/);
  await pane.ready();
  await send(pane, '[quiet]');
  await pane.shows('first part');
  await interrupt(pane);
  model.release();
});
