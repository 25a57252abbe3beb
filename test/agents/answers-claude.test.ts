/** Every answer that Interlock offers for Claude Code, on the real CLI. */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import type { AnswerRequest } from '../../src/shared/decisions.ts';
import type { Call } from './rig/dialects.ts';
import { put } from './rig/homes.ts';
import { type Session, START_MS, testWithSession } from './rig/session.ts';
import { DOWN, enterPlanMode, highlighted, press, RIGHT, send } from './rig/user.ts';

const test = testWithSession('claude', ({ command, env }, { home }) => {
  put(join(home, '.claude/settings.json'), JSON.stringify({ skipWebFetchPreflight: true }));
  const notes = { command: 'node', args: [join(import.meta.dirname, '../screens/notes-server.mjs')] };
  return { command: [...command, '--mcp-config', JSON.stringify({ mcpServers: { notes } })], env };
});

const bash = (command: string, rest = {}): Call => ({ name: 'Bash', input: { command, ...rest } });
const write = (file_path: string, content: string): Call => ({ name: 'Write', input: { file_path, content } });
/** A command that asks, and that counts its runs in a file. */
const tally = (file: string) => bash(`sh -c 'echo ran >> ${file}'`);
const textOf = ({ gateway }: Session, file: string) => readFileSync(join(gateway.cwd, file), 'utf8');
const idsOf = ({ options }) => options.map(({ id }) => id);
const grantsOf = ({ options }, id: string) => options.find((option) => option.id === id).grants;

/** Waits for a dialog and for its hook, which may come later. Only a hook gives a format, a form or a session. */
async function dialog({ agent }: Session) {
  await agent.shows(highlighted(1));
  return agent.until(async () => {
    const decision = await agent.decision();
    const isWhole =
      decision.format !== 'text' || decision.questions.length > 0 || idsOf(decision).includes('allow_session');
    return isWhole && decision;
  });
}

async function asks(session: Session, call: Call) {
  session.model.answerNext({ calls: [call] });
  await send(session.agent, 'Go on.');
  return dialog(session);
}

async function runsUnasked({ agent, model }: Session, call: Call) {
  const before = agent.events().length;
  model.answerNext({ calls: [call] }, { text: ['Over.'] });
  await send(agent, 'Go on.');
  await agent.until(() => !model.answer);
  await agent.ready();
  expect(agent.events().slice(before)).not.toContainEqual(expect.objectContaining({ kind: 'decision_opened' }));
}

/** A new dialog may drop a key, so this presses until the highlight has moved. */
function moveHighlight({ agent }: Session, key: string) {
  return agent.until(async () => {
    if (!highlighted(1).test(await agent.screen())) return true;
    await agent.type(key);
    return agent.shows(/❯ [2-9]\./, 1500).catch(() => false);
  });
}

/** Answers once `key` has moved the highlight, and sees that the decision takes no second answer. */
async function give(
  session: Session,
  decision: { id: string },
  answer: string | AnswerRequest,
  key: string | null = DOWN,
) {
  const { agent } = session;
  if (key) await moveHighlight(session, key);
  expect(await agent.answer(decision, answer)).toMatchObject({ status: 200 });
  expect((await agent.answer(decision, answer)).status).toBe(404);
  await agent.until(async () => (await agent.state()).work === 'clear');
  await agent.ready();
}

/** What the model was told of its newest call. */
function lastResult({ model }: Session) {
  const { messages } = JSON.parse(model.lastRequest);
  return JSON.stringify(messages.flatMap(({ content }) => content).findLast(({ type }) => type === 'tool_result'));
}

test('a command has its reason and warning, and the model hears why it was denied', async ({ session, made }) => {
  const decision = await asks(session, bash('touch no', { description: 'Mark it', dangerouslyDisableSandbox: true }));
  expect(decision).toMatchObject({ reason: 'Mark it', warnings: ['This runs outside the sandbox.'] });
  await give(session, decision, { option_id: 'deny', message: 'Use the staging one.' });
  expect(lastResult(session)).toContain('Use the staging one.');
  expect(made('no')).toBe(false);
});

test('"for this session" stops the same command and no other', async ({ session, made }) => {
  await give(session, await asks(session, bash('mkdir -p a && echo ran >> a/log')), 'allow_session');
  await runsUnasked(session, bash('mkdir -p a && echo ran >> a/log'));
  expect(textOf(session, 'a/log')).toBe('ran\nran\n');
  await give(session, await asks(session, bash('mkdir -p a && echo ran >> a/log2')), 'deny');
  expect([made('a/log2'), made('.claude/settings.local.json')]).toEqual([false, false]);
});

test('"always" saves the rule that it names, and nothing else', async ({ session }) => {
  const decision = await asks(session, bash('make one'));
  expect(grantsOf(decision, 'allow_always')).toMatch(/“make one \*”.*\.claude\/settings\.local\.json/);
  await give(session, decision, 'allow_always');
  expect(JSON.parse(textOf(session, '.claude/settings.local.json'))).toEqual({
    permissions: { allow: ['Bash(make one *)'] },
  });
  await runsUnasked(session, bash('make one more'));
});

test('an edit shows its place in the file, and "for this session" covers that file alone', async ({ session }) => {
  const { cwd, home } = session.gateway;
  const [file_path, lines] = [join(cwd, 'list.txt'), [...'abcdefghij'].map((letter) => `${letter}\n`).join('')];
  writeFileSync(file_path, lines);
  await runsUnasked(session, { name: 'Read', input: { file_path } });
  const decision = await asks(session, { name: 'Edit', input: { file_path, old_string: 'f', new_string: 'F' } });
  expect(decision).toMatchObject({
    title: 'Edit list.txt',
    detail: '--- list.txt\n+++ list.txt\n@@ -3,7 +3,7 @@\n c\n d\n e\n-f\n+F\n g\n h\n i',
    warnings: [],
  });
  await give(session, decision, 'allow_session');
  expect(textOf(session, 'list.txt')).toBe(lines.replace('f', 'F'));
  await runsUnasked(session, write(file_path, 'short\n'));
  await give(session, await asks(session, write(join(cwd, 'other.txt'), 'x\n')), 'deny');

  const outside = await asks(session, write(join(home, 'out.txt'), 'x\n'));
  expect(outside.warnings).toEqual([`This is outside the agent’s folder: ${home}/out.txt`]);
  expect(idsOf(outside)).toEqual(['allow', 'allow_session', 'deny']);
  await give(session, outside, 'allow_session');
  await runsUnasked(session, write(join(home, 'out.txt'), 'y\n'));
});

test('"for this session" lets one file outside the folder be read', async ({ session }) => {
  const read = (name: string): Call => ({ name: 'Read', input: { file_path: join(session.gateway.home, name) } });
  for (const name of ['one', 'two']) writeFileSync(join(session.gateway.home, name), name);
  await give(session, await asks(session, read('one')), 'allow_session');
  await runsUnasked(session, read('one'));
  await give(session, await asks(session, read('two')), 'deny');
});

test.for([
  [
    'a page',
    ({ model }: Session) => ({ name: 'WebFetch', input: { url: model.url, prompt: 'Sum up' } }),
    'page of 127.0.0.1',
    'allow_session',
  ],
  [
    'an MCP tool',
    () => ({ name: 'mcp__notes__add_note', input: { text: 'Hi' } }),
    'use of mcp__notes__add_note',
    'allow_always',
  ],
] as const)('the lasting answers say what they cover for %s', async ([, callOf, covers, option], { session }) => {
  const decision = await asks(session, callOf(session));
  expect(grantsOf(decision, 'allow_session')).toBe(`Any ${covers}, until Claude Code exits`);
  expect(grantsOf(decision, 'allow_always')).toContain(`Any ${covers}. Saved in`);
  await give(session, decision, option);
  await runsUnasked(session, callOf(session));
});

test('a form stays one decision through its pages, and takes every kind of answer', async ({ session, agent }) => {
  const options = ['Amber', 'Slate', 'Moss'].map((label) => ({ label, description: `In ${label}` }));
  const questions = ['Button', 'Links', 'Border'].map((header) => ({
    question: `Which colour for the ${header}?`,
    header,
    options,
    multiSelect: header === 'Links',
  }));
  const decision = await asks(session, { name: 'AskUserQuestion', input: { questions } });
  expect(decision.questions.map(({ multiple }) => multiple)).toEqual([false, true, false]);
  for (const [key, page] of [
    ['1', 'the Links?'],
    [RIGHT, 'the Border?'],
    ['1', 'Submit answers'],
  ]) {
    await press(agent, key);
    await agent.shows(page);
  }
  await give(session, decision, { answers: ['Slate', ['Moss', 'Amber', 'teal'], 'None at all'] }, null);
  expect(lastResult(session)).toMatch(/Button\?\W+Slate.*Links\?\W+Amber, Moss, teal.*Border\?\W+None at all/);
});

/** Has a sub-agent make this call once its parent's turn is over. */
async function subagentAsks(session: Session, call: Call) {
  const { agent, model } = session;
  // A held reply is chosen before it is held. So the first is a call to a tool that Claude lacks, and ours comes next.
  model.answerNext((dialect) => ({ calls: [dialect.subagent('[held repeat]')] }));
  await send(agent, 'Hand it on.');
  await agent.until(async () => model.holding && (await agent.state()).diagnostics.hook_turn_phase === 'ready');
  model.answerNext({ calls: [call] });
  model.release();
  return dialog(session);
}

const UP = '\x1b[A';

test('a sub-agent hears why it was denied', async ({ session, model, made }) => {
  const decision = await subagentAsks(session, tally('sub'));
  let heard = '';
  model.answerNext(() => {
    heard = lastResult(session);
    return { text: ['Understood.'] };
  });
  // The highlight stays on Yes, so that the way to No leads through the field for a rule.
  await give(session, decision, { option_id: 'deny', message: '1 is too many.\nLeave it.' }, null);
  expect(heard).toContain('1 is too many.\\nLeave it.');
  expect(made('sub')).toBe(false);
});

test('"always" for a sub-agent saves the rule that it names', async ({ session }) => {
  const decision = await subagentAsks(session, bash('make two'));
  expect(grantsOf(decision, 'allow_always')).toContain('“make two *”');
  await give(session, decision, 'allow_always', UP);
  expect(JSON.parse(textOf(session, '.claude/settings.local.json')).permissions.allow).toContain('Bash(make two *)');
});

async function offersPlan(session: Session) {
  const { agent } = session;
  await enterPlanMode(agent);
  await send(agent, '[draft]');
  await agent.ready();
  return asks(session, { name: 'ExitPlanMode', input: {} });
}

test('a plan is sent back with feedback, and approved so that edits still ask', async ({ session, agent }) => {
  const decision = await offersPlan(session);
  expect(decision).toMatchObject({ kind: 'plan', format: 'markdown', detail: '# Plan\n\n1. Paint the button.' });
  await give(session, decision, { option_id: 'deny', message: 'Paint the links too.' });
  expect(lastResult(session)).toContain('Paint the links too.');
  await agent.shows('plan mode on');

  await give(session, await asks(session, { name: 'ExitPlanMode', input: {} }), 'allow');
  expect(lastResult(session)).toContain('approved your plan');
  await agent.shows('manual mode on');
});

test.for([
  ['an edit', (session: Session) => asks(session, write(join(session.gateway.cwd, 'first.txt'), 'x\n'))],
  ["a sub-agent's edit", (session: Session) => subagentAsks(session, write(join(session.gateway.cwd, 'b.txt'), 'x\n'))],
  ['a plan', offersPlan],
] as const)('%s can be approved so that edits go unasked', async ([, open], { session, agent }) => {
  await give(session, await open(session), 'allow_edits', UP);
  await agent.shows('accept edits on');
  // Approving a plan leads back to manual mode, for the next test.
  await give(session, await offersPlan(session), 'allow');
  await agent.shows('manual mode on');
});

test('a folder is trusted, or left, with the highlight on the other option', async ({ session }) => {
  const { gateway, spec } = session;
  const cwd = join(gateway.home, 'fresh');
  mkdirSync(cwd);
  const isTrusted = () =>
    JSON.parse(readFileSync(join(gateway.home, '.claude.json'), 'utf8')).projects[cwd]?.hasTrustDialogAccepted === true;
  const start = async () => {
    const agent = await gateway.launch({ ...spec, cwd });
    onTestFinished(async () => void (await agent.close()));
    await agent.shows('❯ No, exit', START_MS);
    await agent.until(async () => (await agent.state()).stability.stable);
    return { agent, decision: await agent.decision() };
  };

  const left = await start();
  expect(left.decision).toMatchObject({ kind: 'trust', warnings: ['Files here can run code without asking.'] });
  await left.agent.type(DOWN);
  await left.agent.shows('❯ Yes');
  expect(await left.agent.answer(left.decision, 'deny')).toMatchObject({ status: 200 });
  expect(isTrusted()).toBe(false);

  const { agent, decision } = await start();
  expect(await agent.answer(decision, 'allow')).toMatchObject({ status: 200 });
  await agent.ready(START_MS);
  await agent.until(isTrusted);
});
