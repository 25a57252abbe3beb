/** Every answer that Gemini CLI's dialogs offer, given on the card. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { put } from './rig/homes.ts';
import { answerElsewhere, asks, goesUnasked, optionIds } from './rig/keyed-answers.ts';
import { START_MS, testWithSession } from './rig/session.ts';
import { enterPlanMode, press, RIGHT, send } from './rig/user.ts';
import { addSettings } from './rig/users/gemini.ts';

const call = (name: string, input: object) => ({ calls: [{ name, input }] });
const shell = (command: string) => call('run_shell_command', { command, description: 'It must write here.' });
const write = (file_path: string, content = 'x\n') => call('write_file', { file_path, content });
const note = (server: string) => call(`mcp_${server}_add_note`, { text: 'Paint it' });
const choice = (header: string, rest = {}) => ({
  type: 'choice',
  header,
  question: `Which \`${header}\`?`,
  options: ['First', 'Second', 'Third'].map((label) => ({ label, description: `The ${label} one` })),
  ...rest,
});
const lastResult = ({ lastRequest }) => JSON.stringify(JSON.parse(lastRequest).contents.at(-1));

const test = testWithSession('gemini', (setUp, place) => {
  const server = { command: 'node', args: [join(import.meta.dirname, '../screens/notes-server.mjs')] };
  addSettings(place, { security: { enablePermanentToolApproval: true }, mcpServers: { notes: server, diary: server } });
  // So low that a form's heading, and some of its options, are out of view.
  return { ...setUp, rows: 18 };
});

test('a command says why it asks, and the model hears why it was denied', async ({ session, agent, model, made }) => {
  const decision = await asks(session, shell('touch denied'));
  expect(decision.reason).toBe('It must write here.');
  expect(optionIds(decision)).toEqual(['allow', 'allow_session', 'allow_always', 'deny']);
  await answerElsewhere(agent, decision, { option_id: 'deny', message: '/quit is no way to make a file' });
  await agent.until(() => model.timesHeard('/quit is no way to make a file') > 0);
  await agent.ready();
  expect([made('denied'), model.timesHeard('no way to make a file')]).toEqual([false, 1]);
  expect((await agent.answer(decision, 'allow_session')).status).toBe(404);
});

test('a program is allowed for the session or for good, and no other', async ({ session, agent, made }) => {
  await answerElsewhere(agent, await asks(session, shell('touch one')), 'allow_session', 2);
  await goesUnasked(session, shell('touch two'));
  await answerElsewhere(agent, await asks(session, shell('mkdir three')), 'allow_always');
  await goesUnasked(session, shell('mkdir four'));
  await agent.until(() => made('three') && made('../.gemini/policies/auto-saved.toml'));
  const saved = readFileSync(join(session.gateway.home, '.gemini/policies/auto-saved.toml'), 'utf8');
  expect([made('one'), made('two'), saved.includes('mkdir'), saved.includes('touch')]).toEqual([
    true,
    true,
    true,
    false,
  ]);
});

test("a server's tool is allowed for the session, and no other server's", async ({ session, agent }) => {
  await answerElsewhere(agent, await asks(session, note('notes')), 'allow_session', 2);
  await goesUnasked(session, note('notes'));
  await answerElsewhere(agent, await asks(session, note('diary')), 'allow_always');
  await goesUnasked(session, note('diary'));
});

test('a fetch warns of the network, and is allowed for the session', async ({ session, agent, model }) => {
  const fetch = (path: string) => call('web_fetch', { prompt: `Sum up ${model.url}/${path}` });
  const decision = await asks(session, fetch('guide'));
  expect(decision.warnings).toEqual([`This reaches the network: ${new URL(model.url).host}`]);
  await answerElsewhere(agent, decision, 'allow_session', 2);
  await goesUnasked(session, fetch('other'));
});

test('a form is one decision, and takes every kind of answer from any page', async ({ session, agent, model }) => {
  const questions = [
    choice('shape', { multiSelect: true }),
    choice('size', { placeholder: 'Say a size' }),
    { type: 'text', header: 'name', question: 'What is its name?' },
    choice('tone', { multiSelect: true }),
  ];
  const before = agent.events().length;
  const form = await asks(session, call('ask_user', { questions }));
  await agent.shows('Which shape?');
  await press(agent, '2');
  await agent.shows('[x] Second');
  await press(agent, RIGHT);
  await agent.shows('Which size?');
  const answers = [['First', 'Third'], '2', 'Two\nlines', ['Second', 'Warm']];
  expect(await agent.answer(form, { answers })).toMatchObject({ status: 200 });
  await agent.ready();
  expect(lastResult(model).replace(/\\+/g, '\\').replaceAll('\\"', '"')).toContain(
    '{"0":"First, Third","1":"2","2":"Two\\nlines","3":"Second, Warm"}',
  );
  expect(
    agent
      .events()
      .slice(before)
      .filter(({ kind }) => kind === 'decision_opened'),
  ).toHaveLength(1);
});

test('an option is picked while the highlight is on the field', async ({ session, agent, model }) => {
  const decision = await asks(session, call('ask_user', { questions: [choice('shape')] }));
  await answerElsewhere(agent, decision, '2', 3);
  await agent.ready();
  expect(lastResult(model)).toContain('Second');
});

test('a plan is shown whole, is sent back, and is approved with edits still asking', async ({
  session,
  agent,
  model,
}) => {
  await enterPlanMode(agent);
  await send(agent, '[draft]');
  const offer = (dialect) => dialect.plan('');
  const first = await asks(session, offer);
  expect(first).toMatchObject({ kind: 'plan', format: 'markdown', detail: '# Plan\n\n1. Paint the button.' });
  await answerElsewhere(agent, first, { option_id: 'deny', message: 'Yes, automatically accept edits' });
  await agent.ready();
  expect(lastResult(model)).toMatch(/rejected.*Yes, automatically accept edits/);
  await answerElsewhere(agent, await asks(session, offer), 'deny');
  await answerElsewhere(agent, await asks(session, offer), 'allow', 2);
  await answerElsewhere(agent, await asks(session, write('asked.txt')), 'deny');
});

test("an edit has Gemini's own warning", async ({ session, agent }) => {
  const decision = await asks(session, write('package.json', '{}\n'));
  await agent.until(async () => (await agent.decision()).warnings.length > 0);
  expect((await agent.decision()).warnings).toEqual([expect.stringMatching(/^CRITICAL.*Build File.*approving\.$/)]);
  expect(optionIds(decision)).toEqual(['allow', 'deny']);
  await answerElsewhere(agent, decision, 'deny');
});

test('edits go unasked once all are accepted, and after a plan that allows them', async ({ session, agent, made }) => {
  await answerElsewhere(agent, await asks(session, write('first.txt')), 'allow_edits', 2);
  await goesUnasked(session, write('second.txt'));
  await enterPlanMode(agent);
  await send(agent, '[draft]');
  await answerElsewhere(agent, await asks(session, (dialect) => dialect.plan('')), 'allow_edits');
  await goesUnasked(session, write('third.txt'));
  expect(['first.txt', 'second.txt', 'third.txt'].map(made)).toEqual([true, true, true]);
});

test.for([
  ['allow', 'TRUST_FOLDER'],
  ['deny', 'DO_NOT_TRUST'],
])('a folder’s trust takes %s', async ([option, level], { session: { gateway, spec } }) => {
  const cwd = join(gateway.home, `new-${option}`);
  put(join(cwd, 'file'), '');
  const agent = await gateway.launch({ ...spec, cwd });
  await agent.shows('Trust folder', START_MS);
  await answerElsewhere(agent, await agent.decision(), option);
  await agent.ready(START_MS);
  expect(JSON.parse(readFileSync(join(gateway.home, '.gemini/trustedFolders.json'), 'utf8'))[cwd]).toBe(level);
});
