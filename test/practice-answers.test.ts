/** Every kind of answer, given to the practice agent through the gateway and the command line. */
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { cliOf } from './support/cli.ts';
import { APP_ROOT, type Gateway, startGateway } from './support/gateway.ts';

const DOWN = '\x1b[B';

let gateway: Gateway;
beforeAll(async () => {
  gateway = await startGateway();
});
afterAll(() => gateway.stop());

async function asked(prompt: string, size = { cols: 100, rows: 40 }) {
  const command = [process.execPath, join(APP_ROOT, 'src/practice/index.ts')];
  const agent = await gateway.launch({ profile: 'practice', command, ...size });
  onTestFinished(async () => void (await agent.close()));
  await agent.ready();
  await agent.prompt(prompt);
  const { id } = await agent.decision();
  // A dialog can be drawn before its hook has come.
  const decision = await agent.until(async () =>
    (await agent.decisions()).find((each) => each.id === id && (each.format !== 'text' || each.questions.length > 0)),
  );
  return { agent, decision };
}

test('a command comes with its reason and warning, and the agent hears why it was denied', async () => {
  const { agent, decision } = await asked('curl it');
  const cli = cliOf(gateway);
  const { stdout } = await cli('decisions', 'list', agent.name);
  expect(stdout).toContain('Warning: This reaches the network: api.example.com');
  expect(stdout).toContain('Reason: See whether it sends Retry-After');
  expect(await cli('decisions', 'answer', decision.id, 'deny', '--message', '1 is enough')).toMatchObject({
    status: 0,
  });
  await agent.shows(/You said: 1 is enough.*stay offline/s);
  expect(await agent.decisions()).toEqual([]);
});

test('"for this session" stops the next identical request and no other', async () => {
  const { agent, decision } = await asked('run: make one');
  expect(decision.options.map(({ id }) => id)).toEqual(['allow', 'allow_session', 'deny']);
  await agent.type(DOWN);
  expect(await agent.answer(decision, 'allow_session')).toMatchObject({ status: 200 });
  await agent.ready();
  await agent.prompt('run: make one');
  await agent.shows(/would have run.*would have run/s);
  await agent.ready();
  await agent.prompt('run: make two');
  expect(await agent.decision()).toMatchObject({ detail: 'make two' });
  expect(await agent.answer(decision, 'allow')).toMatchObject({ status: 404 });
});

test.each([
  [{ option_id: 'allow' }, /The plan is approved/],
  [{ option_id: 'deny' }, /rethink the plan/],
  [{ option_id: 'deny', message: 'No jitter.\nKeep it small.' }, /You said: No jitter.\s+Keep it small.*rethink/s],
])('a plan is Markdown, and takes %j', async (answer, reply) => {
  const { agent, decision } = await asked('plan');
  expect(decision).toMatchObject({ kind: 'plan', format: 'markdown', detail: expect.stringMatching(/^## Back off/) });
  await agent.type(DOWN);
  expect(await agent.answer(decision, answer)).toMatchObject({ status: 200 });
  await agent.shows(reply);
});

test('a form is one decision, answered from the command line', async () => {
  const { agent, decision } = await asked('form');
  expect(decision.questions.map(({ multiple }) => multiple)).toEqual([false, true, false]);
  const answers = ['-a', '1=2', '-a', '2=Server errors', '-a', '2=1', '--words', '3=patience'];
  expect(await cliOf(gateway)('decisions', 'answer', decision.id, ...answers)).toMatchObject({ status: 0 });
  await agent.shows(/Delay: Add a second\s+Failures: Timeouts, Server errors\s+Name: patience/);
  expect(agent.events().filter(({ kind }) => kind.startsWith('decision_'))).toMatchObject([
    { kind: 'decision_opened' },
    { kind: 'decision_closed', answered_by: 'gateway' },
  ]);
});

test('in a small pane, a form takes choices and words together', async () => {
  const { agent, decision } = await asked('form', { cols: 40, rows: 12 });
  const answers = ['2 at a time', ['Rate limits', 'DNS'], 'retries'];
  expect(await agent.answer(decision, { answers })).toMatchObject({ status: 200 });
  await agent.shows(/Delay: 2 at a time\s+Failures: Rate limits, DNS\s+Name: retries/);
});

test('a form that was begun in the terminal stays one decision, and takes no answer meant for its first page', async () => {
  const { agent, decision } = await asked('form');
  await agent.type('1');
  await agent.shows('[ ] Timeouts');
  expect(await agent.answer(decision, { answers: ['Double it', 'Timeouts', 'retries'] })).toMatchObject({
    status: 409,
  });
  expect(await agent.screen()).not.toContain('[x]');
  expect(await agent.decisions()).toMatchObject([{ id: decision.id }]);
});

test('an edit is a unified diff, and the key 2 still says no', async () => {
  const { agent, decision } = await asked('edit');
  expect(decision.detail).toMatch(/^--- src\/retry.ts\n\+\+\+ src\/retry.ts\n@@ -11,5 \+11,6 @@\n/);
  await agent.type('2');
  await agent.shows('left the file as it was');
});
