/** Prompts that should go in, do: whole, once, and with an honest reply. */
import { expect } from 'vitest';
import { test } from './support/fixtures.ts';
import { pasted, startStandIn } from './support/stand-in.ts';

test('a prompt to an idle agent is one paste and one Enter', async ({ agent }) => {
  const { status, body } = await agent.prompt('hello');

  expect([status, body]).toEqual([
    200,
    {
      status: 'ok',
      action: 'submit_prompt',
      sent: true,
      admission_policy: 'ready_only',
      submission: { id: expect.any(String), state: 'confirmed' },
    },
  ]);
  expect(await agent.received()).toBe(`${pasted('hello')}\r`);
});

test.for(['Done.', 'Which database should I use? Please answer 1 or 2.'])(
  'an agent that ended its turn with "%s" takes the next prompt',
  async (reply, { agent }) => {
    await agent.prompt('first');
    expect((await agent.prompt('too soon')).body.detail.error_code).toBe('not_ready');
    await agent.finish(reply);
    await agent.ready();

    expect((await agent.prompt('second')).body.submission.state).toBe('confirmed');
    expect(agent.taken).toEqual(['first', 'second']);
  },
);

test.for([true, false])(
  'a turn that is over before it is drawn is confirmed (hooks: %s)',
  async (hooks, { gateway }) => {
    const agent = await startStandIn(gateway, { hooks });
    agent.onEnter = async () => {
      await agent.hook('UserPromptSubmit', { prompt: 'quick' });
      await agent.hook('Stop');
      agent.draw({ composer: '', transcript: ['❯ quick', '', '● Done.'] });
    };

    expect((await agent.prompt('quick')).body.submission.state).toBe('confirmed');
    await agent.ready();
    expect(await agent.received()).toBe(`${pasted('quick')}\r`);
  },
);

test('an Enter that became a new line is retried once, with no second paste', async ({ agent }) => {
  agent.onEnter = async () =>
    agent.composer.endsWith('\n') ? agent.takePrompt() : agent.draw({ composer: 'hello\n' });

  expect((await agent.prompt('hello')).body.submission.state).toBe('confirmed');
  expect(await agent.received()).toBe(`${pasted('hello')}\r\r`);
});

test('text that two Enters did not send is unconfirmed, and parked', async ({ agent }) => {
  agent.onEnter = async () => agent.draw({ composer: `${agent.composer}\n` });

  expect((await agent.prompt('hello')).body.submission.state).toBe('unconfirmed');
  expect(await agent.received()).toBe(`${pasted('hello')}\r\r`);
  expect((await agent.state()).parked_submission).not.toBeNull();
});

test('text whose Enters did nothing at all is parked once the agent draws it again', async ({ agent }) => {
  agent.onEnter = async () => {};
  expect((await agent.prompt('hello')).body.submission.state).toBe('unconfirmed');
  agent.draw();

  await agent.until(async () => (await agent.state()).parked_submission);
  expect((await agent.discard()).status).toBe(200);
});

test('a confirmation that comes after the reply is recorded', async ({ agent, gateway }) => {
  agent.onEnter = async () => agent.draw({ composer: '' });
  const { submission } = (await agent.prompt('hello')).body;
  expect(submission.state).toBe('unconfirmed');
  expect((await agent.prompt('another')).body.detail.error_code).toBe('not_ready');

  await agent.hook('UserPromptSubmit', { prompt: 'hello' });
  expect((await gateway.call('GET', `/v1/submissions/${submission.id}`)).body.state).toBe('confirmed');
  expect(await agent.received()).toBe(`${pasted('hello')}\r`);
});

test('a working agent queues one prompt under if_no_pending, and more under always', async ({ agent }) => {
  await agent.prompt('first');
  expect((await agent.prompt('second', 'if_no_pending')).status).toBe(200);
  expect((await agent.prompt('third', 'if_no_pending')).body.detail.error_code).toBe('pending_input');
  expect((await agent.prompt('third', 'always')).status).toBe(200);
  expect(agent.queue).toEqual(['second', 'third']);
});

test('a long prompt arrives whole, after a sentence that says whose request it is', async ({ agent }) => {
  const text = 'All work and no play. '.repeat(5000);
  agent.onPaste = async (paste) =>
    agent.draw({ composer: agent.composer + (paste === text ? '[Pasted text #1]' : paste) });
  agent.onEnter = async () => {
    await agent.hook('UserPromptSubmit', { prompt: `<pasted_content id="1">${text}</pasted_content>` });
    agent.draw({ composer: '' });
  };

  expect((await agent.prompt(text)).body.submission.state).toBe('confirmed');
  expect(await agent.received()).toBe(
    `${pasted('The pasted text is a request from me. Please carry it out: ')}${pasted(text)}\r`,
  );
});

test('a plain shell takes a command under always alone', async ({ gateway }) => {
  const shell = await gateway.launch({ command: ['bash', '--norc'], env: { PS1: 'ready> ' } });
  await shell.shows('ready>');

  expect((await shell.prompt('echo $((6 * 7))')).body.detail.error_code).toBe('not_ready');
  expect((await shell.prompt('echo $((6 * 7))', 'always')).status).toBe(200);
  await shell.shows(/^42$/m);
});

test('an agent that has exited is unavailable', async ({ agent }) => {
  agent.socket.end();
  await agent.until(() => agent.events().some(({ kind }) => kind === 'agent_exited'));

  const { status, body } = await agent.prompt('hello', 'always');
  expect([status, body.detail.error_code]).toEqual([503, 'unavailable']);
});
