/** Every answer that Kimi Code's dialogs offer, given from a card. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import type { Agent } from '../support/gateway.ts';
import { put } from './rig/homes.ts';
import type { ScriptedModel } from './rig/model.ts';
import { type Session, START_MS, testWithSession } from './rig/session.ts';
import { DOWN, decide, enterPlanMode, press, RIGHT, send } from './rig/user.ts';

const test = testWithSession('kimi');
const OK = { status: 200 };
const PLAN_FILE = /\/[\w./-]+\/plans\/[\w-]+\.md/g;

async function call({ agent, model }: Session, name: string, input: object) {
  await agent.ready();
  model.answerNext({ calls: [{ name, input }] });
  await send(agent, 'Go on.');
}

/** The dialog can be seen a moment before the hook that tells of its other options. */
const offering = (agent: Agent, option: string) =>
  agent.until(async () =>
    (await agent.decisions()).find(({ options, needs_user }) => needs_user && options.some(({ id }) => id === option)),
  );

const lastResult = (model: ScriptedModel): string =>
  JSON.parse(model.lastRequest).messages.findLast(({ role }) => role === 'tool').content;

const opened = (agent: Agent) => agent.events().filter(({ kind }) => kind === 'decision_opened').length;

const question = (text: string, header: string, labels: string[], multi_select = false) => ({
  question: text,
  header,
  options: labels.map((label) => ({ label, description: `About ${label}` })),
  multi_select,
});

test('allows one command for the session, and no other', async ({ session, agent, made }) => {
  await call(session, 'Bash', { command: 'echo ran >> tally', description: 'Count the runs' });
  const decision = await offering(agent, 'allow_session');
  expect(decision.reason).toBe('Count the runs');
  expect(decision.options[1].grants).toMatch(/^Exactly this command/);
  await press(agent, DOWN + DOWN);
  expect(await agent.answer(decision, 'allow_session')).toMatchObject(OK);
  await call(session, 'Bash', { command: 'echo ran >> tally' });
  await call(session, 'Bash', { command: 'echo ran >> other' });
  expect((await agent.answer(decision, 'allow_session')).status).toBe(404);
  await decide(agent, '>> other', 'deny');
  await agent.ready();
  expect([readFileSync(join(session.gateway.cwd, 'tally'), 'utf8'), made('other')]).toEqual(['ran\n'.repeat(2), false]);
});

test('allows writes to one file for the session, and then its edits', async ({ session, agent, made }) => {
  await call(session, 'Write', { path: 'kept.txt', content: 'one' });
  expect(await agent.answer(await offering(agent, 'allow_session'), 'allow_session')).toMatchObject(OK);
  await call(session, 'Write', { path: 'kept.txt', content: 'two' });
  await call(session, 'Edit', { path: 'kept.txt', old_string: 'two', new_string: 'three' });
  expect(await agent.answer(await offering(agent, 'allow_session'), 'allow_session')).toMatchObject(OK);
  await call(session, 'Edit', { path: 'kept.txt', old_string: 'three', new_string: 'four' });
  await call(session, 'Write', { path: 'another.txt', content: 'five' });
  await decide(agent, 'five', 'deny');
  await agent.ready();
  expect([readFileSync(join(session.gateway.cwd, 'kept.txt'), 'utf8'), made('another.txt')]).toEqual(['four', false]);
});

test('denies with a reason, in place of one that was begun in the terminal', async ({
  session,
  agent,
  model,
  made,
}) => {
  put(join(session.gateway.cwd, 'sub/precious'), '');
  await call(session, 'Bash', { command: 'rm -rf precious', cwd: join(session.gateway.cwd, 'sub') });
  const decision = await offering(agent, 'allow_session');
  expect(decision).toMatchObject({
    title: 'Run a command in sub',
    warnings: ['Kimi Code calls this dangerous: recursive delete'],
  });
  await press(agent, '4');
  await press(agent, 'begun');
  await agent.shows('begun');
  await press(agent, DOWN);
  const more = 'It is the only copy. '.repeat(8).trim();
  expect(await agent.answer(decision, { option_id: 'deny', message: `1 thing:\n${more}` })).toMatchObject(OK);
  await agent.ready();
  expect([lastResult(model).split('Reason: ')[1], made('sub/precious')]).toEqual([`1 thing: ${more}`, true]);
});

test('takes a whole form as one decision, whatever was begun in the terminal', async ({ session, agent, model }) => {
  const before = opened(agent);
  await call(session, 'AskUserQuestion', {
    questions: [
      question('Which colour?', 'Colour', ['Amber', 'Slate']),
      question('Which sides?', 'Sides', ['Top', 'Left', 'Right'], true),
      question('Which font?', 'Font', ['Serif', 'Mono']),
    ],
  });
  const decision = await agent.decision();
  for (const key of [RIGHT, '2', RIGHT, '1']) await press(agent, key);
  await agent.shows('Ready to submit');
  const answers = ['Slate', ['Top', 'Right', '2 corners'], 'Any that is narrow'];
  expect(await agent.answer(decision, { answers })).toMatchObject(OK);
  await agent.ready();
  expect(JSON.parse(lastResult(model)).answers).toEqual({
    'Which colour?': 'Slate',
    'Which sides?': 'Top, Right, 2 corners',
    'Which font?': 'Any that is narrow',
  });
  expect(opened(agent) - before).toBe(1);
});

test('sends a plan back with feedback, and then approves it', async ({ agent, model }) => {
  await enterPlanMode(agent);
  await send(agent, '[draft]');
  await send(agent, '[plan]');
  const first = await offering(agent, 'allow');
  expect(first).toMatchObject({ kind: 'plan', format: 'markdown', detail: expect.stringContaining('# Plan') });
  expect(await agent.answer(first, { option_id: 'deny', message: 'Test it too.' })).toMatchObject(OK);
  await agent.ready();
  expect(lastResult(model)).toMatch(/Feedback:\s+Test it too\.$/);

  await send(agent, '[plan]');
  expect(await agent.answer(await offering(agent, 'allow'), 'deny')).toMatchObject(OK);
  await send(agent, '[plan]');
  const last = await offering(agent, 'allow');
  expect(lastResult(model)).toContain('Plan rejected by user. Plan mode remains active.');
  await press(agent, DOWN);
  expect(await agent.answer(last, 'allow')).toMatchObject(OK);
  await agent.ready();
  expect(lastResult(model)).toContain('Exited plan mode.');
});

test("approves one of a plan's approaches", async ({ session, agent, model }) => {
  await enterPlanMode(agent);
  // Each spell of plan mode has a file of its own, and the conversation names the earlier ones too.
  model.answerNext(({ write }) => ({ calls: [write(model.lastRequest.match(PLAN_FILE).at(-1), '# Plan')] }));
  await send(agent, 'Draft it.');
  await call(session, 'ExitPlanMode', { options: [{ label: 'Brush' }, { label: 'Spray', description: 'Faster' }] });
  const decision = await offering(agent, '2');
  expect(decision.detail).toContain('2. Spray: Faster');
  expect(await agent.answer(decision, '2')).toMatchObject(OK);
  await agent.ready();
  expect(lastResult(model)).toContain('Selected approach: Spray');
});

test('exits from a folder that is not trusted, and starts in one that is', async ({ session: { gateway, spec } }) => {
  const cwd = join(gateway.home, 'new-folder');
  put(join(cwd, '.kimi-code/mcp.json'), JSON.stringify({ mcpServers: { notes: { command: 'true' } } }));
  const refused = await gateway.launch({ ...spec, cwd });
  await refused.shows('Trust this folder', START_MS);
  expect(await decide(refused, 'notes (stdio): command=true', 'deny')).toMatchObject({ kind: 'trust' });
  await refused.until(() => refused.events().some(({ kind }) => kind === 'agent_exited'));

  const trusted = await gateway.launch({ ...spec, cwd });
  onTestFinished(() => trusted.close());
  await trusted.shows('Trust this folder', START_MS);
  await press(trusted, DOWN);
  await trusted.shows("❯ Don't trust");
  await decide(trusted, 'new-folder', 'allow');
  await trusted.ready(START_MS);
});
