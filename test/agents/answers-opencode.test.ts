/** Every answer that opencode's dialogs offer, given from a card: through our plugin, and by keys. */
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished } from 'vitest';
import type { Agent } from '../support/gateway.ts';
import { mainly, put } from './rig/homes.ts';
import type { ScriptedModel } from './rig/model.ts';
import { type Session, START_MS, testWithSession } from './rig/session.ts';
import { DOWN, decide, decisionAbout, enterPlanMode, press, RIGHT, send } from './rig/user.ts';

const OK = { status: 200 };
const CUT_FILE = 'cut-hooks';

/** A plugin that cuts off each hook that would wait for an answer, for as long as a file is there. */
const cutter = (file: string) => `import { existsSync } from 'node:fs';
export const cutter = async () => {
  const real = globalThis.fetch;
  const isCut = (body) => String(body).includes('"request.waiting"') && existsSync(${JSON.stringify(file)});
  globalThis.fetch = (url, request) => isCut(request?.body) ? Promise.reject(new Error('Cut')) : real(url, request);
  return {};
};`;

const test = testWithSession('opencode', (setUp, { home }) => {
  put(join(home, '.config/opencode/plugin/cutter.js'), cutter(join(home, CUT_FILE)));
  const permission = { bash: { '*': 'ask', '* forbidden': 'deny' } };
  return { ...setUp, env: { ...setUp.env, OPENCODE_PERMISSION: JSON.stringify(permission) } };
});

function cutHooks({ gateway }: Session) {
  put(join(gateway.home, CUT_FILE), '');
  onTestFinished(() => rmSync(join(gateway.home, CUT_FILE), { force: true }));
}

async function call(agent: Agent, model: ScriptedModel, name: string, input: object) {
  await agent.ready();
  model.answerNext({ calls: [{ name, input }] });
  await send(agent, 'Go on.');
}

/** The dialog can be seen a moment before the hook that tells of its other options. */
const offering = (agent: Agent, option: string) =>
  agent.until(async () =>
    (await agent.decisions()).find(({ options, needs_user }) => needs_user && options.some(({ id }) => id === option)),
  );

const form = (agent: Agent) =>
  agent.until(async () =>
    (await agent.decisions()).find(({ questions, needs_user }) => needs_user && questions.length),
  );

const lastResult = (model: ScriptedModel): string =>
  JSON.parse(model.lastRequest).messages.findLast(({ role }) => role === 'tool').content;

const opened = (agent: Agent) => agent.events().filter(({ kind }) => kind === 'decision_opened').length;

const question = (text: string, header: string, labels: string[], multiple = false) => ({
  question: text,
  header,
  options: labels.map((label) => ({ label, description: `About ${label}` })),
  multiple,
});

async function allowsForSession(agent: Agent, { model, gateway, made }: Session, program: string) {
  const tally = `tally-${program}`;
  const command = `${program} x >> ${tally}`;
  await call(agent, model, 'bash', { command, description: 'Count the runs' });
  const decision = await offering(agent, 'allow_session');
  expect(decision.options[1].grants).toContain(`Every command that matches “${program} *”`);
  await press(agent, RIGHT + RIGHT);
  expect(await agent.answer(decision, 'allow_session')).toMatchObject(OK);
  await call(agent, model, 'bash', { command });
  await call(agent, model, 'bash', { command: 'touch other' });
  expect((await agent.answer(decision, 'allow_session')).status).toBe(404);
  const other = await decisionAbout(agent, 'touch other');
  expect(readFileSync(join(gateway.cwd, tally), 'utf8').match(/x/g)).toHaveLength(2);

  await press(agent, RIGHT);
  const message = `Leave that to ${program}.`;
  expect(await agent.answer(other, { option_id: 'deny', message })).toMatchObject(OK);
  await agent.until(() => model.lastRequest.includes(message));
  await agent.ready();
  expect([model.lastRequest.split(message).length - 1, made('other')]).toEqual([1, false]);
}

async function takesForms(agent: Agent, { model }: Session) {
  const before = opened(agent);
  const colour = question('Which colour?', 'Colour', ['Amber', 'Slate']);
  const sides = question('Which sides?', 'Sides', ['Top', 'Left', 'Right'], true);
  await call(agent, model, 'question', { questions: [colour, sides, question('Which font?', 'Font', ['Serif'])] });
  const decision = await form(agent);
  for (const key of [RIGHT, '2', RIGHT, '1']) await press(agent, key);
  await agent.shows('Review');
  const answers = ['Slate', ['Top', 'Right', '2 corners'], 'Any that is narrow'];
  expect(await agent.answer(decision, { answers })).toMatchObject(OK);
  await agent.ready();
  expect(lastResult(model)).toContain(
    '"Which colour?"="Slate", "Which sides?"="Top, Right, 2 corners", "Which font?"="Any that is narrow"',
  );
  expect(opened(agent) - before).toBe(1);

  await call(agent, model, 'question', { questions: [colour] });
  expect(await agent.answer(await form(agent), { answers: ['1 shade of teal'] })).toMatchObject(OK);
  await agent.ready();
  expect(lastResult(model)).toContain('"Which colour?"="1 shade of teal"');
}

describe('through the plugin', () => {
  test('allows a pattern for the session, and denies another command with a reason', async ({
    session,
    agent,
    model,
  }) => {
    await allowsForSession(agent, session, 'echo');
    expect(lastResult(model)).toContain('with the following feedback: Leave that to echo.');
    expect((await agent.state()).last_turn.result).toBe('success');
    await call(agent, model, 'bash', { command: 'echo forbidden' });
    await agent.ready();
    expect(lastResult(model).trim()).toBe('forbidden');
  });

  test('takes forms', ({ session, agent }) => takesForms(agent, session));
});

describe('by keys', () => {
  test('allows a pattern for the session, and sends the reason of a denial as a prompt', async ({
    session,
    agent,
    model,
  }) => {
    cutHooks(session);
    await allowsForSession(agent, session, 'printf');
    expect(model.timesHeard('I did not approve that: Leave that to printf.')).toBe(1);
  });

  test('takes forms', ({ session, agent }) => {
    cutHooks(session);
    return takesForms(agent, session);
  });

  test.runIf(mainly().includes('opencode'))('does the same under --mini', async ({ session, model }) => {
    cutHooks(session);
    const { gateway, spec } = session;
    const agent = await gateway.launch({ ...spec, command: [...spec.command, '--mini'] });
    onTestFinished(() => agent.close());
    await agent.ready(START_MS);
    await allowsForSession(agent, session, 'basename');
    expect(model.lastRequest).toContain('with the following feedback: Leave that to basename.');
    await takesForms(agent, session);
  });
});

test('shows a plan, sends it back with feedback, and then approves it', async ({ agent, model }) => {
  await enterPlanMode(agent);
  await send(agent, '[draft]');
  await send(agent, '[plan]');
  const first = await decisionAbout(agent, '1. Paint the button.');
  expect(first).toMatchObject({ kind: 'plan', format: 'markdown' });
  await offering(agent, 'deny');
  expect(await agent.answer(first, { option_id: 'deny', message: 'Test it too.' })).toMatchObject(OK);
  await agent.until(() => model.timesHeard('Test it too.') === 1);
  expect(model.lastRequest).not.toContain('has been approved');

  await send(agent, '[plan]');
  await offering(agent, 'allow');
  await press(agent, DOWN);
  await decide(agent, '# Plan', 'allow');
  await agent.ready();
  expect(model.timesHeard('has been approved')).toBe(1);
});
