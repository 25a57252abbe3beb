/** A core with no window, used as the window uses it, over a plain byte stream with a line of JSON for each message. */
import { createInterface } from 'node:readline';
import { duplexPair } from 'node:stream';
import { expect } from 'vitest';
import { Session } from '../src/main/api/session.ts';
import { WINDOW } from '../src/main/rights/caller.ts';
import { Connection } from '../src/shared/connection.ts';
import { EMPTY_DRAFT } from '../src/shared/palette.ts';
import { test } from './support/fixtures.ts';
import { until } from './support/gateway.ts';

function connect({ core }, caller = WINDOW) {
  const [near, far] = duplexPair();
  const connection = new Connection((message) => near.write(`${JSON.stringify(message)}\n`));
  const session = new Session(core.api, caller, (message) => far.write(`${JSON.stringify(message)}\n`));
  createInterface(near).on('line', (line) => connection.receive(JSON.parse(line)));
  createInterface(far).on('line', (line) => session.receive(JSON.parse(line)));
  return { connection, session };
}

async function collect(connection, name, input = {}, signal?) {
  const items = [];
  await connection.follow(name, input, (item) => items.push(item), signal);
  return items;
}

test('a shell is shown and typed into, and its pane closes when the user leaves it', async ({ gateway }) => {
  const { connection } = connect(gateway);
  const panes = await collect(connection, 'agents.follow');
  const { id: agent } = await connection.call('agents.start', { profile: 'shell', cwd: gateway.cwd });
  expect(panes[0]).toMatchObject({ kind: 'changed', agent: { id: agent } });

  const viewer = crypto.randomUUID();
  const output = await collect(connection, 'terminal.follow', { agent, viewer });
  await connection.call('terminal.show', { viewer, cols: 71, rows: 20 });
  await connection.call('terminal.type', { agent, data: 'echo "é $(stty size)"\r' });
  await until(() => output.join('').includes('é 20 71'));

  await connection.call('terminal.type', { agent, data: 'exit\r' });
  expect(await until(() => panes.find(({ kind }) => kind === 'closed'))).toEqual({
    kind: 'closed',
    id: agent,
    left: true,
  });
  expect(await connection.call('agents.list', {})).toEqual({ agents: [] });
});

test('a command that a caller chose keeps its pane when it ends', async ({ gateway }) => {
  const { connection } = connect(gateway);
  const { id: agent } = await connection.call('agents.start', { command: ['true'], cwd: gateway.cwd });
  await connection.call('agents.wait', { agent, until: 'exit' });
  expect(await connection.call('agents.list', {})).toMatchObject({ agents: [{ id: agent, exit_code: 0 }] });
});

test("the palette's prompt is sent and remembered, and its finished turn is unread until it is looked at", async ({
  gateway,
  agent,
}) => {
  const { connection } = connect(gateway);
  const unread = await collect(connection, 'unread.follow');
  const { id } = agent;
  const draft = { ...EMPTY_DRAFT, text: 'hello', recipients: [id] };

  expect(await connection.call('palette.send', { draft, mode: 'queue' })).toMatchObject({
    receipts: [{ outcome: 'queued' }],
  });
  await until(() => agent.working);
  await agent.finish();
  await until(() => unread.length === 2);
  gateway.core.attention.watch({ agents: [id] }, new AbortController().signal);
  await until(() => unread.length === 3);
  expect(unread).toEqual([[], [id], []]);
  expect(await connection.call('palette.recall', {})).toMatchObject({ draft: EMPTY_DRAFT, history: ['hello'] });
});

test('a refusal arrives with its code, and rights are those of the caller', async ({ gateway, agent }) => {
  const { connection } = connect(gateway, { role: 'pane', name: agent.name, paneId: agent.id });
  const codeOf = (call) => call.catch(({ code, message }) => `${code}: ${message}`);

  expect(await codeOf(connection.call('agents.close', { agent: agent.id }))).toBe(
    'forbidden: Only the operator may do this.',
  );
  expect(await codeOf(collect(connection, 'agents.follow'))).toBe('forbidden: Only the operator may do this.');
  expect(await codeOf(connection.call('agents.state', {}))).toMatch(/^invalid_request: agent: /);
  expect(await codeOf(connection.call('constructor', {}))).toBe('not_found: There is no operation "constructor".');
  expect(await codeOf(connection.call('events.follow', {}))).toBe('not_found: There is no operation "events.follow".');
});

test('a stream ends when its caller says so, and streams and waits end with the connection', async ({
  gateway,
  agent,
}) => {
  const { connection, session } = connect(gateway);
  const { changed } = gateway.core.agents;
  const before = changed.listenerCount;
  const stop = new AbortController();
  await collect(connection, 'agents.follow', {}, stop.signal);
  void connection.call('agents.wait', { agent: agent.id, until: 'exit' });
  await collect(connection, 'agents.follow');
  expect(changed.listenerCount).toBe(before + 3);

  stop.abort();
  await until(() => changed.listenerCount === before + 2);
  session.close();
  expect(changed.listenerCount).toBe(before);
});

test('a call from before a reload does not end the stream that has its id now', async ({ gateway, agent }) => {
  const sent = [];
  const session = new Session(gateway.core.api, WINDOW, (message) => sent.push(message));
  session.receive({ kind: 'call', id: 1, name: 'agents.wait', input: { agent: agent.id, until: 'exit' } });
  session.close();
  session.receive({ kind: 'follow', id: 1, name: 'agents.follow', input: {} });

  await gateway.call('PATCH', agent.base, { name: 'renamed' });
  expect(sent.at(-1)).toMatchObject({ kind: 'item', item: { agent: { name: 'renamed' } } });
});

test('a paced stream sends its next item only once the last is taken', async ({ gateway }) => {
  const { connection } = connect(gateway);
  const [items, taken] = [[], Promise.withResolvers()];
  await connection.follow('events.follow', {}, (event) => items.push(event.kind) && taken.promise);
  await (await gateway.launch({ profile: 'shell' })).close();
  await connection.call('agents.list', {});
  expect(items).toEqual(['agent_started']);

  taken.resolve();
  await until(() => items.includes('agent_closed'));
});
