/** Kimi Code under a heavy user's set-up, in a mode that approves commands by itself. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { put } from './rig/homes.ts';
import { type Session, START_MS, startSession } from './rig/session.ts';
import { press, send, sendConfirmed } from './rig/user.ts';
import { heavyUser, withPreToolHook, withSurvey } from './rig/users/kimi.ts';

/** While there is a file `hold`, the user's hook makes the file `held` and waits. */
const HOLDING_HOOK = 'sleep 1; while [ -e hold ]; do touch held; sleep 0.05; done';

let session: Session;
let agent: Session['agent'];
let model: Session['model'];
let earlierEvents = 0;

beforeAll(async () => {
  session = await startSession('kimi', (setUp, place) => {
    const user = withSurvey(withPreToolHook(heavyUser(setUp, place), place, HOLDING_HOOK), place);
    return { ...user, command: ['kimi', '--yolo'] };
  });
  ({ agent, model } = session);
}, 2 * START_MS);
afterAll(() => session?.stop());
beforeEach(async () => {
  await agent.ready();
  earlierEvents = agent.events().length;
});
afterEach(() => {
  for (const file of ['hold', 'held']) rmSync(pathOf(file), { force: true });
});

const pathOf = (file: string) => join(session.gateway.cwd, file);
const endedTurns = () =>
  agent
    .events()
    .slice(earlierEvents)
    .filter(({ kind }) => kind === 'turn_ended');
const longCommand = (file: string) => ({ name: 'Bash', input: { command: `touch ${file}; sleep 600` } });
const subagent = (prompt: string, run_in_background = false) => ({
  name: 'Agent',
  input: { description: 'Scripted errand', prompt, run_in_background },
});

async function interrupt() {
  const { body } = await session.gateway.call('POST', `${agent.base}/requests`, { kind: 'interrupt' });
  await agent.request(body.request_id, 'completed');
  await agent.ready();
}

test('takes the prompt 1 under its survey as a prompt', async () => {
  await send(agent, 'Hello.');
  await agent.shows('How is Kimi doing this session?');
  await agent.ready();
  await sendConfirmed(agent, '1');
  await agent.ready();
  expect(model.heard.filter((text) => text === '1')).toHaveLength(1);
  expect(await agent.screen()).not.toContain('Feedback');
});

test.for([
  ['words', []],
  ['a command', [{ calls: [{ name: 'Bash', input: { command: 'true' } }] }]],
] as const)('ends one turn with the last reply, when a stop hook sends it back for %s', async ([, work]) => {
  model.answerNext({ text: ['The interim reply.'] }, ...work, { text: ['The last reply.'] });
  const { reply } = await agent.request(await agent.enqueue('Do the work.'), 'completed');
  await agent.ready();
  expect(reply).toBe('The last reply.');
  expect(endedTurns()).toMatchObject([{ result: 'success', source: 'hook' }]);
});

test('fails a refused prompt with the hook’s words, and goes on', async () => {
  for (const prompt of ['FORBIDDEN fruit.', 'FORBIDDEN again.']) {
    expect(JSON.stringify(await agent.request(await agent.enqueue(prompt), 'failed'))).toContain('Not on my watch');
    await agent.ready();
  }
  await sendConfirmed(agent, 'Allowed fruit.');
  await agent.ready();
  expect([model.timesHeard('Allowed fruit.'), endedTurns().map(({ result }) => result)]).toEqual([
    1,
    ['known_failure', 'known_failure', 'success'],
  ]);
});

test('needs its user when a refusal strands the prompts queued behind it', async () => {
  await send(agent, '[held say]');
  await agent.until(() => model.holding);
  for (const prompt of ['FORBIDDEN word.', 'Stranded.']) await agent.prompt(prompt, 'always');
  model.release();
  expect(await agent.decision()).toMatchObject({ detail: expect.stringContaining('Ctrl+S') });
  await press(agent, '\x13');
  await agent.ready();
  expect(model.timesHeard('Stranded.')).toBe(1);
});

test('takes no prompt while the user’s hook runs, and takes one once the command does', async () => {
  put(pathOf('hold'), '');
  model.answerNext({ calls: [longCommand('long')] });
  await send(agent, 'Run it.');
  await agent.until(() => session.made('held'));
  expect(await agent.prompt('Too soon.', 'if_no_pending')).toMatchObject({ status: 409 });
  rmSync(pathOf('hold'));
  await agent.until(() => session.made('long'));
  await sendConfirmed(agent, 'In good time.', 'if_no_pending');
  await interrupt();
  expect([model.timesHeard('Too soon.'), model.timesHeard('In good time.')]).toEqual([0, 1]);
  expect(endedTurns()).toMatchObject([{ result: 'interrupted' }, { result: 'success' }]);
});

test('is interrupted during a sub-agent’s long command', async () => {
  model.answerNext({ calls: [subagent('Run it.')] }, { calls: [longCommand('errand')] });
  await send(agent, 'Delegate it.');
  await agent.until(() => session.made('errand'));
  await interrupt();
  expect(endedTurns()).toMatchObject([{ result: 'interrupted' }]);
  await agent.until(async () => (await agent.state()).work === 'clear');
});

test('takes a prompt after Esc in the user’s hook, while a background agent works on', async () => {
  model.answerNext({ calls: [subagent('[held say background]', true)] });
  await send(agent, 'Delegate it.');
  await agent.until(() => model.holds('background'));
  await agent.ready();
  put(pathOf('hold'), '');
  await send(agent, '[shell never]');
  await agent.until(() => session.made('held'));
  await agent.type('\x1b');
  await agent.ready();
  await sendConfirmed(agent, 'Never mind.');
  expect(await agent.state()).toMatchObject({ subagents: 1, diagnostics: { fenced: true } });
  model.release();
  await agent.until(async () => (await agent.state()).work === 'clear');
});
