/** Every answer that Codex's dialogs offer, given on the card. */
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { put } from './rig/homes.ts';
import { answerElsewhere, asks, goesUnasked, optionIds } from './rig/keyed-answers.ts';
import { START_MS, testWithSession } from './rig/session.ts';
import { DOWN, enterPlanMode, press, RIGHT, send } from './rig/user.ts';
import { editConfig } from './rig/users/codex.ts';

const call = (name: string, input: object | string, namespace?: string) => ({ calls: [{ name, input, namespace }] });
const shell = (cmd: string) =>
  call('exec_command', { cmd, sandbox_permissions: 'require_escalated', justification: 'It must write here.' });
const patch = (...rows: string[]) => call('apply_patch', ['*** Begin Patch', ...rows, '*** End Patch'].join('\n'));
const note = (server: string) => call('add_note', { text: 'Paint it' }, `mcp__${server}`);
const question = (id: string) => ({
  id,
  header: id,
  question: `Which ${id}?`,
  options: ['First', 'Second'].map((label) => ({ label, description: `The ${label} one` })),
});

const test = testWithSession('codex', (setUp, place) => {
  const server = { command: 'node', args: [join(import.meta.dirname, '../screens/notes-server.mjs')] };
  editConfig(place, (config) => {
    config.mcp_servers = { notes: server, diary: server };
    config.features.request_permissions_tool = true;
  });
  return setUp;
});

test('a command says why it asks, and the model hears why it was denied', async ({ session, agent, model, made }) => {
  const decision = await asks(session, shell('touch denied'));
  expect(decision).toMatchObject({ reason: 'It must write here.', warnings: ['This runs outside the sandbox.'] });
  await answerElsewhere(agent, decision, { option_id: 'deny', message: '/quit is no way to make a file' });
  await agent.until(() => model.timesHeard('/quit is no way to make a file') > 0);
  await agent.ready();
  expect([made('denied'), model.timesHeard('no way to make a file')]).toEqual([false, 1]);
  expect((await agent.answer(decision, 'allow_always')).status).toBe(404);
});

test('only a command that leaves the sandbox has the warning, with a reason or without', async ({ session, agent }) => {
  for (const [sandbox_permissions, count] of [
    ['use_default', 0],
    ['require_escalated', 1],
  ] as const) {
    const decision = await asks(session, call('exec_command', { cmd: 'rm -f nothing', sandbox_permissions }));
    expect(decision.warnings).toHaveLength(count);
    await answerElsewhere(agent, decision, 'deny');
  }
});

test('"always" saves the start of a command, and covers no other', async ({ session, agent, made }) => {
  const { cwd, home } = session.gateway;
  const decision = await asks(session, shell('touch kept'));
  expect(decision.options[1]).toMatchObject({ id: 'allow_always', grants: expect.stringContaining('“touch kept”') });
  await answerElsewhere(agent, decision, 'allow_always');
  await agent.ready();
  expect(readFileSync(join(home, '.codex/rules/default.rules'), 'utf8').trim()).toBe(
    'prefix_rule(pattern=["touch", "kept"], decision="allow")',
  );
  rmSync(join(cwd, 'kept'));
  await goesUnasked(session, shell('touch kept'));
  expect(made('kept')).toBe(true);
  await answerElsewhere(agent, await asks(session, shell('touch other')), 'deny');
});

test('an edit has line numbers, and "for this session" covers its file alone', async ({ session, agent }) => {
  const file = join(session.gateway.cwd, 'list.txt');
  put(file, 'a\nb\nc\nd\ne\nf\n');
  const decision = await asks(session, patch('*** Update File: list.txt', '@@', '-e', '+E'));
  expect(decision.detail).toBe('--- list.txt\n+++ list.txt\n@@ -2,5 +2,5 @@\n b\n c\n d\n-e\n+E\n f');
  await answerElsewhere(agent, decision, 'allow_session', 2);
  await goesUnasked(session, patch('*** Update File: list.txt', '@@', '-a', '+A'));
  expect(readFileSync(file, 'utf8')).toBe('A\nb\nc\nd\nE\nf\n');
  await answerElsewhere(agent, await asks(session, patch('*** Add File: other.txt', '+x')), 'deny');
});

test("a server's tool is allowed for the session, or for good", async ({ session, agent }) => {
  const config = () => readFileSync(join(session.gateway.home, '.codex/config.toml'), 'utf8');
  await answerElsewhere(agent, await asks(session, note('notes')), 'allow_session', 2);
  await goesUnasked(session, note('notes'));
  expect(config()).not.toContain('add_note');
  await answerElsewhere(agent, await asks(session, note('diary')), 'allow_always');
  await goesUnasked(session, note('diary'));
  expect(config()).toContain('diary.tools.add_note');
});

test('more permissions last for the turn, or for the session', async ({ session, agent, made }) => {
  const folder = join(session.gateway.cwd, 'wider');
  put(join(folder, 'there'), '');
  const request = call('request_permissions', { reason: 'Need it', permissions: { file_system: { write: [folder] } } });
  const write = patch('*** Add File: wider/new.txt', '+x');
  const decision = await asks(session, request);
  expect(decision).toMatchObject({ reason: 'Need it', warnings: [expect.stringMatching(/widens the sandbox: write/)] });
  await answerElsewhere(agent, decision, 'allow');
  await answerElsewhere(agent, await asks(session, write), 'deny');
  await answerElsewhere(agent, await asks(session, request), 'allow_session');
  await goesUnasked(session, write);
  expect(made('wider/new.txt')).toBe(true);
});

test('a form is one decision, and takes options and words from any page', async ({ session, agent, model }) => {
  await enterPlanMode(agent);
  const before = agent.events().length;
  const form = await asks(session, call('request_user_input', { questions: ['shape', 'size', 'tone'].map(question) }));
  await agent.shows('Question 1/3');
  await press(agent, DOWN);
  await press(agent, RIGHT);
  await agent.shows('Question 2/3');
  expect(await agent.answer(form, { answers: ['First', '1. Neither\n@both', 'Second'] })).toMatchObject({
    status: 200,
  });
  await agent.ready();
  expect(JSON.parse(JSON.parse(model.lastRequest).input.at(-1).output).answers).toEqual({
    shape: { answers: ['First'] },
    size: { answers: ['None of the above', 'user_note: 1. Neither\n@both'] },
    tone: { answers: ['Second'] },
  });
  expect(
    agent
      .events()
      .slice(before)
      .filter(({ kind }) => kind === 'decision_opened'),
  ).toHaveLength(1);
});

test('a plan is shown whole, is sent back with feedback, and is approved', async ({ session, agent, model }) => {
  const plan = ['# Plan', '', ...Array.from({ length: 40 }, (_, i) => `- Step **${i}**`)].join('\n');
  await enterPlanMode(agent);
  const first = await asks(session, (dialect) => dialect.plan(plan));
  expect(first).toMatchObject({ kind: 'plan', format: 'markdown', detail: plan });
  expect(optionIds(first)).toEqual(['allow', 'deny']);
  await answerElsewhere(agent, first, { option_id: 'deny', message: 'Fewer steps, please.' });
  await agent.until(() => model.timesHeard('Fewer steps') > 0);
  await send(agent, '[plan]');
  const second = await agent.decision();
  expect(second.detail).toBe('# Plan\n\n1. Paint the button.');
  await answerElsewhere(agent, second, 'allow');
  await agent.until(() => model.timesHeard('Implement the plan') > 0);
  await agent.ready();
  expect([model.timesHeard('Fewer steps'), model.timesHeard('Implement the plan')]).toEqual([1, 1]);
});

test.for(['allow', 'deny'])('a folder’s trust takes %s', async (option, { session: { gateway, spec } }) => {
  const cwd = join(gateway.home, `new-${option}`);
  // Codex only asks about a project.
  execFileSync('git', ['init', '--quiet', cwd]);
  const agent = await gateway.launch({ ...spec, cwd });
  await agent.shows('Trust and continue', START_MS);
  await answerElsewhere(agent, await agent.decision(), option);
  if (option === 'allow') await agent.ready(START_MS);
  else await agent.until(() => agent.events().some(({ kind }) => kind === 'agent_exited'));
  expect(readFileSync(join(gateway.home, '.codex/config.toml'), 'utf8').includes(cwd)).toBe(option === 'allow');
});
