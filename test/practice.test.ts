/** The practice agent's scripts, on a real PTY and through the gateway. */
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { APP_ROOT, type Gateway, startGateway } from './support/gateway.ts';

const CONFIRMED = { status: 200, body: { submission: { state: 'confirmed' } } };

let gateway: Gateway;
beforeAll(async () => {
  gateway = await startGateway();
});
afterAll(() => gateway.stop());

async function start(...flags) {
  const command = [process.execPath, join(APP_ROOT, 'src/practice/index.ts'), ...flags];
  const agent = await gateway.launch({ profile: 'practice', command, cols: 100, rows: 40 });
  onTestFinished(async () => void (await agent.close()));
  await agent.ready();
  return agent;
}

async function lastTurn(agent) {
  await agent.ready();
  return (await agent.state()).last_turn;
}

/** Waits for the turn around a parked prompt to be over. A screen also counts as stable while only its spinner moves. */
function restsWithParkedPrompt(agent) {
  return agent.until(async () =>
    gateway.core.agents.get(agent.id).canResume((await agent.state()).parked_submission?.id),
  );
}

test.each([
  ['a plain prompt', 'Why do\nretries pile up?'],
  ['a prompt that scrolls the composer', 'a line\n'.repeat(40)],
  ['a prompt that collapses', 'many words '.repeat(20_000)],
])('%s is confirmed and answered', async (_, prompt) => {
  const agent = await start();
  expect(await agent.prompt(prompt)).toMatchObject(CONFIRMED);
  await agent.shows('Exponential');
  expect(await lastTurn(agent)).toMatchObject({ result: 'success' });
  expect((await agent.state()).observation_channels).toMatchObject([{ channel: 'hook', state: 'active' }]);
});

test.each([
  ['Run the tests', { kind: 'permission', format: 'command', detail: 'npm test' }, 'allow', 'All 42 tests pass'],
  ['run: rm -r <b>uild', { format: 'command', detail: 'rm -r <b>uild' }, 'deny', "I won't run it"],
  ['Please edit it', { format: 'diff', detail: expect.stringContaining('\n+ ') }, 'allow', '2 lines added'],
  ['ask me', { kind: 'question', options: [{ id: '1' }, { id: '2' }, { id: '3' }] }, '2', 'cached copy" it is'],
])('"%s" makes one decision, and its answer is followed', async (prompt, asked, option, reply) => {
  const agent = await start();
  await agent.prompt(prompt);
  const decision = await agent.decision();
  // A dialog can be drawn before its hook has come, and only the hook gives a format.
  if ('format' in asked) await agent.until(async () => (await agent.decision()).format !== 'text');
  expect(await agent.decisions()).toMatchObject([asked]);
  expect(await agent.answer(decision, option)).toMatchObject({ status: 200 });
  await agent.shows(reply);
  expect(await lastTurn(agent)).toMatchObject({ result: 'success' });
  expect(await agent.decisions()).toEqual([]);
});

test('"slow" queues what is sent meanwhile, and Esc moves on to it', async () => {
  const agent = await start();
  await agent.prompt('slow');
  expect(await agent.prompt('and then fail', 'if_no_pending')).toMatchObject(CONFIRMED);
  expect((await agent.prompt('one more', 'if_no_pending')).body.detail.error_code).toBe('pending_input');
  await agent.type('\x1b');
  await agent.shows(/Interrupted.*API error/s);
  expect(await lastTurn(agent)).toMatchObject({ result: 'known_failure', error_class: 'server_error' });
});

test('Esc in a dialog interrupts the turn and clears the decision', async () => {
  const agent = await start();
  await agent.prompt('test');
  await agent.decision();
  await agent.type('\x1b');
  expect(await lastTurn(agent)).toMatchObject({ result: 'interrupted' });
  expect(await agent.decisions()).toEqual([]);
});

test.each(['ready_only', 'if_no_pending', 'always'])('"race" under %s is parked, then resumed', async (policy) => {
  const agent = await start();
  const details = { stage: 'delayed_enter', paste_delivered: true };
  expect((await agent.prompt('race', policy)).body.detail).toMatchObject({ error_code: 'AGENT_BUSY', details });
  await agent.answer(await agent.decision(), 'deny');
  await agent.shows("I won't push");
  await restsWithParkedPrompt(agent);
  expect(await agent.resume()).toMatchObject(CONFIRMED);
  await agent.shows('arrived, once and whole');
  expect((await agent.screen()).match(/› race|forced update/g)).toEqual(['› race']);
});

test('a parked "race" can be discarded', async () => {
  const agent = await start();
  await agent.prompt('race\nwith a second line');
  await agent.answer(await agent.decision(), 'allow');
  await agent.shows('still in the composer');
  await restsWithParkedPrompt(agent);
  expect(await agent.discard()).toMatchObject({ status: 200 });
  await agent.ready();
  expect(await agent.screen()).not.toContain('second line');
});

test('--resume says so, and /clear starts afresh', async () => {
  const agent = await start('--resume', 'abc-123');
  expect(await agent.screen()).toContain('Resumed conversation abc-123');
  expect(await agent.prompt('/clear')).toMatchObject(CONFIRMED);
  expect(await agent.screen()).not.toContain('Resumed');
});
