/** What only Gemini CLI does with a paste, a failure, a running command and its home. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { expect } from 'vitest';
import { PASTE_END, PASTE_START } from '../../src/main/admission/hygiene.ts';
import { paste } from '../../src/main/providers/gemini/paste.ts';
import type { Agent } from '../support/gateway.ts';
import { put } from './rig/homes.ts';
import { START_MS, testWithSession } from './rig/session.ts';
import { DOWN, decide, highlighted, press, send, sendConfirmed } from './rig/user.ts';

const test = testWithSession('gemini');

const pasted = (agent: Agent, text: string) => agent.type(PASTE_START + text + PASTE_END);
const shell = (command: string) => ({ calls: [{ name: 'run_shell_command', input: { command } }] });

test('a dialog takes a bare paste of 1 for a choice, and none of ours for anything', async ({ agent, made }) => {
  await send(agent, '[shell pasted]');
  const { id } = await agent.decision();
  await agent.until(async () => (await agent.state()).stability.stable);
  for (const text of [...'0123456789 \n\tjkyn']) await pasted(agent, paste.inert(text));
  // Keys are read in order, so once this one shows, all the pastes have been read.
  await agent.type(DOWN);
  await agent.shows(highlighted(2));
  expect([made('pasted'), (await agent.decision()).id]).toEqual([false, id]);

  await pasted(agent, '1');
  await agent.until(() => made('pasted'));
});

test('with no hooks and so no fence, the prompt 1 still answers no dialog', async ({ session, model }) => {
  const cwd = join(session.gateway.cwd, 'hookless');
  put(join(cwd, '.gemini/settings.json'), '{"hooksConfig":{"enabled":false}}');
  const agent = await session.gateway.launch({ ...session.spec, cwd });
  // The pauses are the experiment: the dialog opens around the paste, and long before the Enter is due.
  for (const pasteAt of [0, 10, 25, 50, 100]) {
    await agent.ready(START_MS);
    await send(agent, `[held shell at${pasteAt}]`);
    await agent.until(() => model.holding);
    model.release();
    await pause(pasteAt);
    expect(await agent.prompt('1', 'always', { submit_delay_ms: 2000 })).toMatchObject({ status: 409 });
    await decide(agent, `touch at${pasteAt}`, 'deny');
    await agent.until(async () => {
      const { parked_submission, submit_ready } = await agent.state();
      if (parked_submission) await agent.discard();
      return submit_ready && !parked_submission;
    });
    expect(existsSync(join(cwd, `at${pasteAt}`))).toBe(false);
  }
  await agent.close();
});

test.for([
  ['a digit', '1'],
  ['its key for help', '?'],
  ['the path of a file', './notes.txt'],
  ['the longest plain paste', 'x'.repeat(499)],
  ['one character more', 'y'.repeat(500)],
  ['the shortest collapsed paste', 'a\nb\nc\nd\ne\nf'],
])('the model gets %s as it was written', async ([, prompt], { agent, model, session }) => {
  put(join(session.gateway.cwd, 'notes.txt'), 'Not for the model.');
  await sendConfirmed(agent, prompt);
  await agent.ready();
  expect(model.heard.at(-1)).toBe(prompt);
});

test('a parked prompt of several lines is discarded whole', async ({ agent, model }) => {
  await send(agent, '[held say]');
  await agent.until(() => model.holding);
  const reply = agent.prompt('one\n\ntwo\nthree', 'always', { submit_delay_ms: 2000 });
  await agent.shows('three');
  // End moves nothing, but any key of the user's parks the prompt.
  await agent.type('\x05');
  expect(await reply).toMatchObject({ status: 409 });
  expect(await agent.discard()).toMatchObject({ status: 200 });
  model.release();
  await agent.ready();
  expect([(await agent.state()).surface.editing_input, model.timesHeard('three')]).toEqual(['no', 0]);
});

test('a turn that fails after a tool has run is a failure', async ({ agent, model }) => {
  model.answerNext(shell('touch first'), { status: 401, error: { type: 'authentication_error', message: 'No.' } });
  await send(agent, 'Fail halfway.');
  await decide(agent, 'touch first', 'allow');
  await agent.ready();
  expect((await agent.state()).last_turn).toMatchObject({ result: 'known_failure' });
});

test('takes no prompt while a running command has the keyboard, and is interrupted', async ({ agent, model }) => {
  model.answerNext(shell('echo waiting; cat'));
  await send(agent, 'Run something that reads.');
  await decide(agent, 'echo waiting', 'allow');
  await agent.shows('to focus)');
  await agent.type('\t');
  await agent.shows('to unfocus)');
  expect(await agent.prompt('Not for cat.', 'always')).toMatchObject({
    body: { detail: { error_code: 'AGENT_BUSY', details: { paste_delivered: false } } },
  });
  expect((await agent.state()).turn.phase).toBe('active');
  await agent.type('\x1b[Z');
  await agent.until(async () => (await agent.state()).surface.accepting_input === 'yes');
  await press(agent, '\x1b');
  await agent.ready();
  expect((await agent.state()).last_turn.result).toBe('interrupted');
});

test('a card answers a question of yes or no, and a request to fetch', async ({ agent, model }) => {
  const questions = [{ question: 'Shall I go on?', header: 'Next', type: 'yesno' }];
  const fetch = { name: 'web_fetch', input: { prompt: `Sum up ${model.url}/guide` } };
  model.answerNext({ calls: [{ name: 'ask_user', input: { questions } }] }, { calls: [fetch] });
  await send(agent, 'Ask me first.');
  await decide(agent, 'Shall I go on?', '2');
  expect(await decide(agent, '/guide', 'deny')).toMatchObject({ title: 'Confirm Web Fetch' });
  expect(model.lastRequest).toMatch(/answers.{0,20}No/);
});

test.for(['/plan', '/plan ', '/pla'])('%j is run as written, and never completed', async (command, { agent }) => {
  await agent.ready();
  await sendConfirmed(agent, command);
  await agent.ready();
  const sent = (await agent.screen()).match(/(?<=^ > )\/.*/gm);
  expect(sent.at(-1).trim()).toBe(command.trim());
});

test('takes a prompt while its terminal has no focus', async ({ agent }) => {
  await agent.type('\x1b[O');
  await agent.ready();
  await sendConfirmed(agent, 'Nobody is looking.');
  await agent.type('\x1b[I');
});

test('a reply that came in pieces is reported as the model gave it', async ({ agent, model }) => {
  const id = await agent.enqueue('[quiet]');
  await agent.until(() => model.holding);
  model.release();
  expect((await agent.request(id, 'completed')).reply).toBe(
    'Here is the first part.\n\nNow a pause.\n\nHere is the rest.',
  );
});

// This one closes the pane that the tests share, so it comes last.
test("a setting that it saves reaches the user's home, and nothing of ours does", async ({ agent, session }) => {
  const home = join(session.gateway.home, '.gemini');
  await send(agent, '/vim');
  await agent.until(() => readFileSync(join(home, 'settings.json'), 'utf8').includes('"vimMode": true'));
  await agent.ready();
  await sendConfirmed(agent, 'In vim mode.');
  await agent.close();
  expect(readFileSync(join(home, 'settings.json'), 'utf8')).not.toMatch(/hooks/i);
  expect(readdirSync(home)).not.toContain('extensions');
});
