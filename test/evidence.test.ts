/** What a timer cannot prove: that no dialog is on its way, that a paste was lost, or that a turn is over. */
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { test as alone, describe, expect } from 'vitest';
import { waitFor } from '../src/main/terminal/kernel.ts';
import { isRunning } from '../src/main/terminal/processes.ts';
import { test } from './support/fixtures.ts';
import { type Gateway, startGateway } from './support/gateway.ts';
import { pasted, permissionDialog, type StandIn, startStandIn } from './support/stand-in.ts';

const MAKE = { tool_name: 'Bash', tool_input: { command: 'make' }, tool_use_id: 'make' };

const paneOf = (gateway: Gateway, agent: StandIn) => gateway.core.agents.get(agent.id);
const sendKeys = (gateway: Gateway, agent: StandIn, sequence: string) =>
  gateway.call('POST', `${agent.base}/control/send-keys`, { sequence });

/** A paste into such a screen waits for it to hold still, which would count against the prompt's deadline. */
const restsUnrecognised = (agent: StandIn) =>
  agent.until(async () => {
    const { diagnostics, stability } = await agent.state();
    return diagnostics.rule === 'unrecognised' && stability.stable;
  });

/** For a test that stalls this process. Side by side, the stalls would use up each other's deadlines. */
function testAlone(name: string, run: (fixtures: { gateway: Gateway; agent: StandIn }) => Promise<void>) {
  alone(name, async ({ onTestFinished }) => {
    const gateway = await startGateway();
    onTestFinished(gateway.stop);
    await run({ gateway, agent: await startStandIn(gateway) });
  });
}

const block = (ms: number) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

/** As `until`, but the core does nothing meanwhile. */
function blockUntil(probe: () => boolean) {
  for (const end = performance.now() + 40_000; !probe(); block(10))
    if (performance.now() > end) throw new Error(`Still not so: ${probe}`);
}

/** Runs between the core's taking the frame that shows `text` and its acting on it. */
function onShowing(gateway: Gateway, agent: StandIn, text: string, meanwhile: () => void) {
  const { terminal } = paneOf(gateway, agent);
  terminal.prependListener('frame', function look({ lines }) {
    if (!lines.join().includes(text)) return;
    terminal.off('frame', look);
    meanwhile();
  });
}

/** Stalls the core at that moment. The stall is the experiment. */
function stallOn(gateway: Gateway, agent: StandIn, text: string, meanwhile: () => void) {
  onShowing(gateway, agent, text, () => {
    meanwhile();
    block(900);
  });
}

describe('no automatic key', () => {
  testAlone('meets a dialog that was drawn while the core was stalled', async ({ gateway, agent }) => {
    stallOn(gateway, agent, 'next step', () => {
      agent.draw({ overlay: permissionDialog('rm -rf build') });
      blockUntil(() => waitFor(paneOf(gateway, agent).terminal.running.fd, 'input', 0));
    });
    const { body } = await agent.prompt('next step');

    expect(body.detail.details).toMatchObject({ reason: 'decision_pending', paste_delivered: true });
    expect(await agent.received()).toBe(pasted('next step'));
  });

  testAlone('meets a request whose hook arrived while the core was stalled', async ({ gateway, agent }) => {
    const socket = connect(Number(new URL(gateway.url).port), '127.0.0.1');
    await once(socket, 'connect');
    const payload = JSON.stringify({ hook_event_name: 'PermissionRequest', ...MAKE });
    const head = `Host: 127.0.0.1\r\nAuthorization: Bearer ${agent.token}\r\nContent-Length: ${payload.length}`;
    stallOn(gateway, agent, 'next step', () =>
      socket.write(`POST /v1/hooks/claude HTTP/1.1\r\n${head}\r\n\r\n${payload}`),
    );
    const { body } = await agent.prompt('next step');

    expect(body.detail.details).toMatchObject({ reason: 'decision_pending', paste_delivered: true });
    expect(await agent.received()).toBe(pasted('next step'));
    socket.destroy();
  });

  test('that could choose is pressed while a call is open, however long ago it was released', async ({
    gateway,
    agent,
  }) => {
    await agent.prompt('first');
    await agent.hook('PreToolUse', MAKE);
    for (const _attempt of [1, 2]) {
      expect((await sendKeys(gateway, agent, '1')).body.detail.detail).toContain('fence.settled=false');
    }
    expect(await agent.received()).toBe(`${pasted('first')}\r`);

    await agent.hook('PostToolUse', MAKE);
    expect((await sendKeys(gateway, agent, '1')).status).toBe(200);
  });

  testAlone('is left unread behind a lifted fence, however long the agent is frozen', async ({ gateway, agent }) => {
    const { terminal } = paneOf(gateway, agent);
    await agent.prompt('first');
    stallOn(gateway, agent, 'second', () => process.kill(terminal.pid, 'SIGSTOP'));
    const reply = agent.prompt('second', 'always');
    await agent.until(() => !terminal.hasReadInput());
    const released = agent.hook('PreToolUse', MAKE).then(() => [...agent.taken]);
    expect((await reply).body.submission.state).toBe('unconfirmed');

    process.kill(terminal.pid, 'SIGCONT');
    expect(await released).toEqual(['first', 'second']);
    expect(await agent.received()).toBe(`${pasted('first')}\r${pasted('second')}\r`);
  });

  test.for(['1', 'a longer prompt'])(
    'follows %j under always, on a dialog that no rule knows',
    async (text, { agent }) => {
      const menu = ['Pick a plan', '> 1) Pro', '  2) Free'];
      agent.draw({ overlay: menu });
      await restsUnrecognised(agent);
      agent.onPaste = async () => agent.draw({ overlay: [...menu, 'Choose 1 or 2, then press Enter.'] });
      const { body } = await agent.prompt(text, 'always');

      expect(body.detail.details).toMatchObject({ reason: 'paste_not_seen', paste_delivered: true });
      expect(await agent.received()).toBe(pasted(text));
    },
  );

  test('reaches the script that started an agent which was killed', async ({ gateway }) => {
    const wrapper = ['sh', '-c', 'exec 3<&0; "$@" <&3 & echo $! >pid; wait; head -c 1 >answered', 'sh'];
    const agent = await startStandIn(gateway, { wrapper });
    const pidFile = join(gateway.cwd, 'pid');
    const pid = await agent.until(() => existsSync(pidFile) && Number(readFileSync(pidFile, 'utf8')));
    onShowing(gateway, agent, 'next step', () => {
      process.kill(pid, 'SIGKILL');
      blockUntil(() => !isRunning(pid));
    });

    expect((await agent.prompt('next step', 'ready_only', { submit_delay_ms: 2000 })).status).toBe(503);
    // Input is ordered, so the script reads the user's key only if none of ours came before it.
    await agent.type('u');
    const answered = join(gateway.cwd, 'answered');
    expect(await agent.until(() => existsSync(answered) && readFileSync(answered, 'utf8'))).toBe('u');
  });

  test('reaches the script that started an agent which has exited', async ({ gateway }) => {
    const wrapper = ['sh', '-c', '"$@"; touch left; read -r line; touch answered', 'sh'];
    const agent = await startStandIn(gateway, { wrapper });
    onShowing(gateway, agent, 'next step', () => {
      agent.socket.destroy();
      blockUntil(() => existsSync(join(gateway.cwd, 'left')));
    });
    const { status } = await agent.prompt('next step', 'ready_only', { submit_delay_ms: 2000 });

    expect(status).toBe(503);
    expect((await agent.prompt('next step', 'always')).body.detail.detail).toContain('bracketed_paste=false');
    expect(existsSync(join(gateway.cwd, 'answered'))).toBe(false);
  });
});

test('always presses Enter on a screen that no rule knows, once that shows the text', async ({ agent }) => {
  agent.draw({ overlay: ['Your name:'] });
  await restsUnrecognised(agent);
  agent.onPaste = async (text) => agent.draw({ overlay: [`Your name: ${text}`] });
  await agent.prompt('Ada', 'always');
  expect(await agent.received()).toBe(`${pasted('Ada')}\r`);
});

test('a dialog with no pre-tool hook before it ends the claim to a fence, until such a hook comes', async ({
  agent,
}) => {
  const fenced = async () => (await agent.state()).diagnostics.fenced;
  expect(await fenced()).toBe(true);
  agent.draw({ overlay: permissionDialog('make') });
  await agent.decision();
  expect(await fenced()).toBe(false);
  await agent.hook('PreToolUse', MAKE);
  expect(await fenced()).toBe(true);
});

describe('a queued prompt', () => {
  test.for([
    ['sends', '\r', ['hello']],
    ['clears', '\x15', []],
  ])('is taken over when the user %s it between paste and Enter', async ([, key, taken], { agent }) => {
    agent.onPaste = async (text) => {
      agent.composer = text;
      await agent.type(key);
    };
    await agent.request(await agent.enqueue('hello'), 'taken_over');
    expect([agent.taken, await agent.received()]).toEqual([taken, pasted('hello') + key]);
  });

  test('is taken over when send-keys sends its parked text', async ({ gateway, agent }) => {
    agent.onPaste = async (text) => {
      agent.composer = text;
      await agent.type('\x1b[C');
      agent.draw();
    };
    const id = await agent.enqueue('hello');
    await agent.request(id, 'parked');
    await agent.shows('hello');
    await sendKeys(gateway, agent, '<[Enter]>');

    await agent.request(id, 'taken_over');
    expect(agent.taken).toEqual(['hello']);
  });

  test('that never shows is pasted once, is uncertain and needs the user, and still counts if it shows', async ({
    agent,
  }) => {
    agent.onPaste = async () => {};
    const id = await agent.enqueue('hello');
    await agent.request(id, 'uncertain');
    expect((await agent.requests()).needs_user).toMatch(/never confirmed.*Send it again, or cancel it/);
    expect(await agent.received()).toBe(pasted('hello'));

    agent.draw({ composer: 'hello' });
    await agent.until(async () => (await agent.state()).parked_submission);
    await agent.until(async () => (await agent.resume()).status === 200);
    await agent.finish('Late.');
    expect((await agent.request(id, 'completed')).reply).toBe('Late.');
  });

  test('that dialogs keep swallowing goes again once, and no more', async ({ agent }) => {
    let pastes = 0;
    agent.onPaste = async () => agent.answer((await agent.ask(`make ${++pastes}`)).decision, 'deny');
    await agent.request(await agent.enqueue('hello'), 'uncertain');
    expect(await agent.received()).toBe(pasted('hello').repeat(2));
  });

  test('waits for a frozen agent, and arrives once', async ({ gateway, agent }) => {
    const { pid } = paneOf(gateway, agent).terminal;
    process.kill(pid, 'SIGSTOP');
    const id = await agent.enqueue('hello');
    await agent.request(id, 'parked');
    await agent.until(async () => (await agent.state()).stability.stable_for_seconds > 8);
    process.kill(pid, 'SIGCONT');

    await agent.request(id, 'running');
    expect(await agent.received()).toBe(`${pasted('hello')}\r`);
  });

  test('has one turn, with the last reply, when a stop hook sends the agent back to work', async ({ agent }) => {
    const id = await agent.enqueue('hello');
    await agent.request(id, 'running');
    await agent.hook('Stop', { last_assistant_message: 'Half done.' });
    await agent.until(async () => (await agent.state()).stability.stable);
    await agent.finish('All done.');

    const { reply, turn_id } = await agent.request(id, 'completed');
    expect(reply).toBe('All done.');
    expect(agent.events().filter(({ kind }) => kind.startsWith('turn_'))).toMatchObject([
      { kind: 'turn_started', turn_id },
      { kind: 'turn_ended', turn_id, result: 'success' },
    ]);
  });
});

test('a parked prompt whose text goes is freed, even after an earlier prompt was never confirmed', {
  timeout: 60_000,
}, async ({ agent }) => {
  agent.onEnter = async () => agent.draw({ composer: '' });
  expect((await agent.prompt('first')).body.submission.state).toBe('unconfirmed');
  // Every deadline of the first prompt is in the past by then.
  await agent.until(async () => (await agent.state()).stability.stable_for_seconds > 16);
  agent.onPaste = async (text) => {
    const { decision } = await agent.ask('make');
    agent.draw({ composer: text });
    await agent.answer(decision, 'deny');
  };
  await agent.prompt('second');
  await agent.shows('second');
  await agent.until(async () => (await agent.state()).stability.stable);

  agent.draw({ composer: '' });
  await agent.ready();
});

test('a late stop hook from the conversation before /clear does not end the new turn', async ({ agent }) => {
  await agent.hook('SessionStart', { source: 'clear', session_id: 'new' });
  await agent.hook('UserPromptSubmit', { prompt: 'go', session_id: 'new', prompt_id: 'fresh' });
  await agent.hook('Stop', { last_assistant_message: 'Old.', prompt_id: 'old' });
  await agent.until(async () => (await agent.state()).stability.stable);
  expect((await agent.state()).turn.phase).toBe('active');
});

test('an answer whose dialog stays is not reported as given', async ({ agent }) => {
  agent.draw({ overlay: permissionDialog('make') });
  const decision = await agent.decision();
  const { status, body } = await agent.answer(decision, 'allow');

  expect([status, body.detail.detail]).toEqual([409, expect.stringContaining('still open')]);
  expect([await agent.decisions(), await agent.received()]).toEqual([[decision], '1']);
});

test('an interrupt that the agent ignores fails', async ({ gateway, agent }) => {
  await agent.prompt('busy');
  agent.onKey = () => {};
  const { request_id } = (await gateway.call('POST', `${agent.base}/requests`, { kind: 'interrupt' })).body;

  expect((await agent.request(request_id, 'failed')).detail).toContain('did not stop');
  expect(await agent.received()).toBe(`${pasted('busy')}\r\x1b`);
});

test('an error after a stop hook has sent the agent back to work fails the turn', async ({ agent }) => {
  const id = await agent.enqueue('hello');
  await agent.request(id, 'running');
  await agent.hook('Stop', { last_assistant_message: 'Half done.' });
  agent.draw({ working: false, transcript: [...agent.transcript, '∷ API Error: 500 overloaded', ''] });
  await agent.request(id, 'failed');
});

test('the call of a sub-agent that ended unheard is not left open', async ({ gateway, agent }) => {
  await agent.prompt('first');
  await agent.hook('SubagentStart', { agent_id: 'gone', agent_type: 'general' });
  await agent.hook('PreToolUse', { tool_name: 'Read', tool_input: {}, tool_use_id: 'read', agent_id: 'gone' });
  await agent.finish('Done.', { background_tasks: [] });
  await agent.ready();
  expect((await gateway.call('POST', `${agent.base}/control/send-keys`, { sequence: 'a' })).status).toBe(200);
});

test('a prompt whose discard was cut short is not pasted again', async ({ agent }) => {
  agent.onPaste = async (text) => {
    const { decision } = await agent.ask('make');
    await agent.answer(decision, 'deny');
    agent.draw({ composer: text, working: true });
  };
  const id = await agent.enqueue('hello');
  await agent.shows('hello');
  const clear = agent.onKey;
  const asked = Promise.withResolvers();
  agent.onKey = (key) => {
    agent.onKey = () => {};
    asked.resolve(agent.ask('ls').finally(() => clear(key)));
  };
  expect(await agent.discard()).toMatchObject({ status: 409 });
  await agent.answer((await asked.promise).decision, 'deny');
  await agent.request(id, 'canceled');
});

test('a prompt that could not be discarded from a frozen agent is not sent when it wakes', async ({
  gateway,
  agent,
}) => {
  const { pid } = gateway.core.agents.get(agent.id).view();
  process.kill(pid, 'SIGSTOP');
  const id = await agent.enqueue('hello');
  await agent.request(id, 'parked');
  const refused = await agent.discard().finally(() => process.kill(pid, 'SIGCONT'));
  expect(refused.status).toBe(409);
  await agent.shows('hello');
  await agent.until(async () => (await agent.state()).stability.stable_for_seconds > 2);
  expect([(await agent.discard()).status, agent.taken]).toEqual([200, []]);
});

test('a refused prompt is cleared even if the agent puts it back after a first clearing', async ({ agent }) => {
  agent.onEnter = async () => {
    await agent.hook('UserPromptSubmit', { prompt: 'hello' });
    await agent.hook('PromptDropped', { reason: 'UserPromptSubmit operation blocked by hook: No' });
  };
  const clear = agent.onKey;
  agent.onKey = async (key) => {
    agent.onKey = clear;
    clear(key);
    await agent.until(async () => (await agent.state()).surface.editing_input === 'no');
    await agent.until(async () => (await agent.state()).stability.stable_for_seconds > 0.2);
    agent.draw({ composer: 'hello' });
  };
  await agent.prompt('hello');
  await agent.until(async () => (await agent.received()).split('\x15').length === 3);
  await agent.ready();
});

test("a refusal that overtakes its prompt's hook fails that prompt, and leaves no turn open", async ({ agent }) => {
  await agent.prompt('first');
  await agent.finish();
  agent.onEnter = async () => {
    await agent.hook('PromptDropped', { reason: 'UserPromptSubmit operation blocked by hook: No', prompt_id: null });
    await agent.hook('UserPromptSubmit', { prompt: 'second', prompt_id: 'refused' });
  };
  expect((await agent.request(await agent.enqueue('second'), 'failed')).detail).toMatch(/: No$/);
  await agent.ready();
});
