/** The plugin's own source, loaded as a module, against a server that replies when the test says so. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { pluginSource } from './plugin.ts';

const WAIT = { timeout: 20_000 };

async function load({ timeoutMs = 60_000, owner = '', holds = [] as string[] } = {}) {
  const heard = [];
  const held = [];
  const server = createServer(async (request, response) => {
    const payload = await json(request);
    heard.push({ ...payload, token: request.headers.authorization });
    if (holds.includes(payload.type)) held.push(response);
    else response.end('{}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const die = () => server.close().closeAllConnections();
  vi.stubEnv('INTERLOCK_TOKEN', 'made-up').stubEnv('OWNER', owner);
  onTestFinished(() => {
    die();
    vi.unstubAllEnvs();
  });

  const source = pluginSource({
    url: `http://127.0.0.1:${server.address().port}/`,
    timeoutMs,
    command: 'true',
    ownerVariable: 'OWNER',
  });
  const { interlock } = await import(/* @vite-ignore */ `data:text/javascript,${encodeURIComponent(source)}`);
  const answer = vi.fn(async () => ({}));
  const client = { postSessionIdPermissionsPermissionId: answer, _client: { post: answer } };
  const hooks = await interlock({ client, worktree: import.meta.dirname });
  return {
    hooks,
    heard,
    answer,
    die,
    types: () => heard.map(({ type }) => type),
    nextHeld: () => vi.waitUntil(() => held.shift(), WAIT),
    emit: (type: string, properties = {}) =>
      hooks.event({ event: { type, properties: { sessionID: 's', ...properties } } }),
    call: () => hooks['tool.execute.before']({ sessionID: 's', callID: 'c' }, { args: {} }),
  };
}

test('an event is posted only once the one before it has been heard', async () => {
  const { emit, call, types, nextHeld } = await load({ holds: ['session.status'] });
  emit('session.status');
  emit('session.error');
  const called = call();
  const first = await nextHeld();
  expect(types()).toEqual(['session.status']);
  first.end('{}');
  await called;
  expect(types()).toEqual(['session.status', 'session.error', 'tool.starting']);
});

test('a call waits behind the fence, and other events do not wait with it', async () => {
  const { emit, call, types, nextHeld } = await load({ holds: ['tool.starting', 'tool.finished'] });
  const started = vi.fn();
  const called = call().then(started);
  const reply = await nextHeld();
  emit('message.part.updated', { part: { type: 'tool', callID: 'b', state: { status: 'error' } } });
  await nextHeld();
  emit('question.asked');
  await expect.poll(types, WAIT).toContain('question.asked');
  expect(started).not.toHaveBeenCalled();
  reply.end('{}');
  await called;
});

test("a prompt is what somebody wrote, and comes with the pane's token", async () => {
  const { hooks, emit, call, heard } = await load();
  const added = { type: 'text', text: 'A file', synthetic: true };
  await hooks['chat.message']({ sessionID: 's' }, { parts: [added] });
  await hooks['chat.message']({ sessionID: 's' }, { parts: [added, { type: 'text', text: 'Hi' }] });
  emit('message.part.updated', { part: { type: 'text', text: 'Still streaming', time: { start: 1 } } });
  emit('session.updated', { info: {} });
  await call();
  expect(heard.slice(0, -1)).toEqual([{ type: 'prompt', sessionID: 's', text: 'Hi', token: 'Bearer made-up' }]);
});

test.for(['once', 'always', 'reject'])("the card's %s answers the request by its id", async (response) => {
  const { emit, answer, nextHeld } = await load({ holds: ['request.waiting'] });
  emit('permission.asked', { id: 'p' });
  (await nextHeld()).end(JSON.stringify({ response }));
  await expect
    .poll(() => answer.mock.calls, WAIT)
    .toEqual([[{ path: { id: 's', permissionID: 'p' }, body: { response } }]]);
});

test.for([
  ['permission', { response: 'reject', message: 'No.' }, { reply: 'reject', message: 'No.' }],
  ['question', { answers: [['Slate']] }, { answers: [['Slate']] }],
] as const)("the card's words answer a %s by its id", async ([kind, reply, body]) => {
  const { emit, answer, nextHeld } = await load({ holds: ['request.waiting'] });
  emit(`${kind}.asked`, { id: 'p' });
  (await nextHeld()).end(JSON.stringify(reply));
  await expect.poll(() => answer.mock.calls, WAIT).toEqual([[{ url: `/${kind}/p/reply`, body }]]);
});

test("a plan's file is read for opencode's own offer, and not for a question in the same words", async () => {
  const { hooks, emit, call, heard } = await load();
  await hooks['tool.execute.before']({ tool: 'plan_exit', sessionID: 's', callID: 'own' }, { args: {} });
  const questions = [{ question: 'Plan at plugin.ts is complete. Would you like to switch?' }];
  for (const callID of ['own', 'other']) emit('question.asked', { id: callID, tool: { callID }, questions });
  await call();
  const plans = heard.filter(({ type }) => type === 'question.asked').map(({ plan }) => plan);
  expect(plans).toEqual([expect.stringContaining('The plugin that runs inside opencode'), undefined]);
});

test('no other reply answers a request, and one that opencode answers itself is not offered', async () => {
  const { emit, answer, heard, nextHeld } = await load({ holds: ['request.waiting'] });
  emit('permission.asked', { id: 'auto' });
  emit('permission.replied', { requestID: 'auto' });
  for (const reply of ['{}', 'null', 'not JSON', '{"response":"forever"}', null, '{"response":"reject"}']) {
    emit('permission.asked', { id: String(reply) });
    const held = await nextHeld();
    if (reply === null) held.destroy();
    else held.end(reply);
  }
  await expect.poll(() => answer.mock.calls, WAIT).toMatchObject([[{ body: { response: 'reject' } }]]);
  expect(heard).not.toContainEqual(expect.objectContaining({ type: 'request.waiting', id: 'auto' }));
});

test('a call goes on to its own permission check when Interlock dies', async () => {
  const dying = await load({ holds: ['tool.starting'] });
  const called = dying.call();
  await dying.nextHeld();
  dying.die();
  await expect(Promise.all([called, dying.call()])).resolves.toEqual([undefined, undefined]);
});

test('a call is refused when Interlock says so, or never replies, since it may be on hold', async () => {
  const refusing = await load({ holds: ['tool.starting'] });
  const called = refusing.call();
  (await refusing.nextHeld()).end('{"refusal":"On hold."}');
  await expect(called).rejects.toThrow('On hold.');

  const stuck = await load({ holds: ['session.status', 'tool.starting'], timeoutMs: 50 });
  stuck.emit('session.status');
  await expect(stuck.call()).rejects.toThrow('was not run');
});

test('the pane is claimed by the first report, so one that only starts another leaves it free', async () => {
  const { call } = await load();
  expect(process.env.OWNER).toBe('');
  await call();
  expect(process.env.OWNER).toBe(String(process.pid));
});

test('an opencode that another one started has no hooks', async () => {
  expect((await load({ owner: '1' })).hooks).toEqual({});
});
