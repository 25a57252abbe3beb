/** Reopening closed panes, and searching, resuming and erasing past conversations. */
import { mkdirSync, readdirSync, readFileSync, rmdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect } from 'vitest';
import { BOUNDS, Conversations } from '../src/main/history/conversations.ts';
import { HISTORY, Store } from '../src/main/store/store.ts';
import { cliOf } from './support/cli.ts';
import { test } from './support/fixtures.ts';
import { type Gateway, startGateway, until } from './support/gateway.ts';
import { program } from './support/program.ts';
import { type StandIn, startStandIn } from './support/stand-in.ts';

const search = async ({ call }: Gateway, query = '') =>
  (await call('GET', `/v1/history?query=${encodeURIComponent(query)}`)).body.conversations;
const closedNames = async ({ call }: Gateway) => (await call('GET', '/v1/closed')).body.closed.map(({ name }) => name);
const reopen = ({ call }: Gateway, pane?: string) => call('POST', '/v1/closed/reopen', { pane });

/** A `claude` that shows how it was started, and reports one prompt unless it is resumed. */
function installAgent({ home }: Gateway) {
  const hook = `curl -s -o /dev/null -H "Authorization: Bearer $INTERLOCK_TOKEN" "$INTERLOCK_URL/v1/hooks/claude" -d`;
  const [script] = program(
    home,
    `echo "started: $FLAVOUR $*"
     case "$*" in *--resume*) [ -e "$HOME/gone" ] && exit 1 ;;
       *) ${hook} '{"hook_event_name":"UserPromptSubmit","session_id":"talk","prompt":"Tidy the gazebo"}' ;; esac
     exec sleep 600`,
  );
  symlinkSync(script, join(home, 'claude'));
  return join(home, 'claude');
}

async function inConversation(gateway: Gateway, spec = {}) {
  const command = [installAgent(gateway), '--model', 'opus', 'Tidy the gazebo'];
  const agent = await gateway.launch({ name: 'api', command, env: { FLAVOUR: 'mint' }, cols: 300, ...spec });
  return { agent, past: await until(async () => (await search(gateway, 'gazebo'))[0]) };
}

async function takeTurn(agent: StandIn, send: () => Promise<unknown>, reply: string) {
  await send();
  await agent.until(() => agent.working);
  await agent.finish(reply);
  await agent.ready();
}

function databaseFiles({ dataDir }: Gateway) {
  return readdirSync(dataDir)
    .filter((name) => /^(interlock|history)\.db/.test(name))
    .map((name) => join(dataDir, name));
}

/** The words that are in any file of the data folder, apart from the scrollback of open panes. */
function onDisk({ dataDir, core }: Gateway, words: string[]) {
  const files = readdirSync(dataDir, { recursive: true, withFileTypes: true }).filter(
    (entry) => entry.isFile() && !core.agents.list().some(({ id }) => entry.name.startsWith(id)),
  );
  const contents = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name)));
  return words.filter((word) => contents.some((bytes) => bytes.includes(word)));
}

test('a closed pane comes back with its name, folder, arguments and conversation, and only once', async ({
  gateway,
}) => {
  const { agent, past } = await inConversation(gateway);
  await gateway.call('PATCH', agent.base, { name: 'gazebo' });
  const closing = agent.close();
  await until(async () => (await closedNames(gateway)).includes('gazebo'));

  const resume = () => gateway.call('POST', `/v1/history/${past.id}/resume`);
  const [first, ...others] = await Promise.all([gateway.operate('closed.reopen'), resume(), resume(), closing]);
  expect(first).toMatchObject({ name: 'gazebo', already_open: false });
  expect(others.slice(0, 2).map(({ body }) => body)).toEqual(Array(2).fill({ ...first, already_open: true }));
  await gateway.attach(first).shows('started: mint --model opus --resume talk');
  expect(gateway.core.agents.list().map((pane) => pane.view().cwd)).toEqual([gateway.cwd]);
  expect(await search(gateway)).toMatchObject([{ id: past.id, agent_id: first.id, title: 'Tidy the gazebo' }]);
  expect(await reopen(gateway)).toMatchObject({
    status: 404,
    body: { detail: { detail: 'There is no closed pane to reopen.' } },
  });
});

test('a folder that has gone is named, and does not stand in the way of the pane before', async ({ gateway }) => {
  const cwd = join(gateway.home, 'gone');
  mkdirSync(cwd);
  await (await gateway.launch({ name: 'first', command: ['sh'] })).close();
  await (await gateway.launch({ name: 'second', command: ['sh'], cwd })).close();
  await gateway.launch({ name: 'first', command: ['sh'] });
  rmdirSync(cwd);

  expect((await reopen(gateway)).body.detail.detail).toBe(`second cannot be reopened. There is no folder ${cwd}.`);
  expect((await reopen(gateway)).body.name).toBe('first-2');
  mkdirSync(cwd);
  expect((await reopen(gateway, 'second')).body.name).toBe('second');
});

test('typed and sent prompts and their replies are found, with a snippet', async ({ gateway, agent }) => {
  const long = 'Sent\nin\nfour\nlines';
  await takeTurn(agent, () => agent.prompt(long), 'The <b>teapot</b> is fixed.');
  await takeTurn(agent, () => agent.type('Typed by hand\r'), '登录页面已修复');

  const [found] = await search(gateway, 'teap');
  expect(found.match).toMatchObject({
    role: 'reply',
    snippet: [{ text: 'The <b>' }, { text: 'teapot', matched: true }, { text: '</b> is fixed.' }],
  });
  const texts = async (query: string) =>
    (await gateway.call('GET', `/v1/history/${found.id}${query}`)).body.messages.map(({ text }) => text);
  expect(await texts('')).toEqual([long, 'The <b>teapot</b> is fixed.', 'Typed by hand', '登录页面已修复']);
  expect(await texts(`?limit=1&around=${found.match.id}`)).toEqual(['The <b>teapot</b> is fixed.']);
});

test('a headless turn is kept, though its conversation is named only later', async ({ gateway }) => {
  const lines = [
    { type: 'system', subtype: 'init', session_id: 'talk' },
    { type: 'assistant', message: { content: [{ type: 'text', text: 'Swept.' }] } },
  ];
  const command = program(
    gateway.home,
    `cat >/dev/null; ${lines.map((line) => `echo '${JSON.stringify(line)}'`).join(';')}`,
  );
  const agent = await gateway.launch({ profile: 'claude', headless: true, command });
  await agent.request(await agent.enqueue('Sweep up'), 'completed');
  expect(await search(gateway, 'swept')).toMatchObject([{ title: 'Sweep up', message_count: 2 }]);
  await agent.close();
  expect(gateway.core.agents.get((await reopen(gateway)).body.id).view()).toMatchObject({
    headless: true,
    conversation: 'talk',
  });
});

test("erased text is gone from the database's files, whichever way it had been sent", async ({ gateway }) => {
  const { agent: other } = await inConversation(gateway);
  await other.close();
  const agent = await startStandIn(gateway);
  const draft = { text: 'xylophone', recipients: [agent.id], mode: null, receipts: [] };
  await takeTurn(agent, () => gateway.operate('palette.send', { draft, mode: 'queue' }), 'quokka');
  await agent.until(async () => (await agent.requests()).requests[0].reply);
  await gateway.operate('palette.shelve', { text: 'marzipan' });
  const words = ['xylophone', 'quokka', 'gazebo', 'mint', 'marzipan'];
  expect(onDisk(gateway, words)).toEqual(words);
  expect(databaseFiles(gateway).map((file) => statSync(file).mode & 0o777)).toEqual(Array(6).fill(0o600));

  await gateway.call('DELETE', `/v1/history/${(await search(gateway, 'quokka'))[0].id}`);
  expect(onDisk(gateway, words)).toEqual(['gazebo', 'mint', 'marzipan']);
  expect([(await search(gateway, 'gazebo')).length, await closedNames(gateway)]).toEqual([1, ['api']]);

  await gateway.call('DELETE', '/v1/history');
  expect(onDisk(gateway, words)).toEqual([]);
  expect((await gateway.operate('palette.recall')).history).toEqual([]);
});

test('clearing takes the reply that was begun to a closed pane, and leaves one that can still be sent', async ({
  gateway,
  agent,
}) => {
  const closed = await gateway.launch({ command: ['sh'] });
  await gateway.operate('replies.keep', { id: agent.id, text: 'xylophone', receipt: null });
  await gateway.operate('replies.keep', { id: closed.id, text: 'marzipan', receipt: null });
  await closed.close();
  await gateway.call('DELETE', '/v1/history');
  expect(onDisk(gateway, ['xylophone', 'marzipan'])).toEqual(['xylophone']);
});

test('a failed request whose prompt was erased is not sent again empty', async ({ gateway }) => {
  const command = program(gateway.home, `echo '{"type":"system","subtype":"init","session_id":"talk"}'; exit 1`);
  const agent = await gateway.launch({ profile: 'claude', headless: true, command });
  const id = await agent.enqueue('A secret');
  await agent.request(id, 'failed');
  await gateway.call('DELETE', '/v1/history');
  expect((await gateway.call('POST', `${agent.base}/requests/${id}/retry`)).body.detail.detail).toMatch(/was erased/);
  expect(gateway.core.agents.get(agent.id).view().queue.failed.prompt).toBe('');
});

test('switched off, the history keeps nothing', async ({ gateway, agent }) => {
  writeFileSync(gateway.core.settings.path, '{"history": {"enabled": false}}');
  await until(() => !gateway.core.settings.current.history.enabled);
  await takeTurn(agent, () => agent.prompt('xylophone'), 'quokka');
  await gateway.operate('palette.shelve', { text: 'marzipan' });
  await agent.close();
  expect(onDisk(gateway, ['xylophone', 'quokka', 'marzipan'])).toEqual([]);
  expect((await reopen(gateway)).body.detail.detail).toMatch(/switched off/);

  // The window has said that a text which was never sent can be found among the earlier prompts.
  expect((await gateway.operate('palette.recall')).history).toEqual(['marzipan']);
  await gateway.call('DELETE', '/v1/history');
  expect((await gateway.operate('palette.recall')).history).toEqual([]);
});

test('the command line searches, reopens and clears, and says when the agent has lost the conversation', async ({
  gateway,
}) => {
  const { agent, past } = await inConversation(gateway);
  const cli = cliOf(gateway);
  expect((await cli('history', 'resume', past.id)).stdout).toBe('The conversation is open in api.\n');
  await agent.close();
  const [found, shown, closed] = await Promise.all([
    cli('history', 'search', 'tid', 'gazebo"'),
    cli('history', 'show', past.id),
    cli('history', 'closed'),
  ]);
  expect(found.stdout).toMatch(new RegExp(`${past.id} .* api .* Tidy the gazebo`));
  expect(shown.stdout).toMatch(/Prompt, .*\n {4}Tidy the gazebo/);
  expect(closed.stdout).toMatch(/api +claude .* Tidy the gazebo/);

  writeFileSync(join(gateway.home, 'gone'), '');
  expect(await cli('reopen')).toMatchObject({ status: 1, stderr: expect.stringContaining('could not be resumed') });
  expect((await cli('history', 'clear')).status).toBe(2);
  expect((await cli('history', 'clear', '--all')).stdout).toBe('The history is cleared.\n');
  expect(await search(gateway)).toEqual([]);
});

test('what is said during an erasure is kept', async ({ gateway, agent }) => {
  await takeTurn(agent, () => agent.prompt('xylophone'), 'quokka');
  // An erasure waits for whoever is reading.
  using reader = new DatabaseSync(join(gateway.dataDir, 'history.db'));
  reader.exec('BEGIN; SELECT count(*) FROM messages');
  const erasing = gateway.call('DELETE', '/v1/history');
  await until(async () => (await search(gateway)).length === 0);
  await takeTurn(agent, () => agent.prompt('marzipan'), 'walrus');

  expect((await erasing).body.detail.detail).toMatch(/Another program is reading .*history\.db/);
  await until(async () => (await search(gateway, 'walrus'))[0]);
  expect(await search(gateway)).toMatchObject([{ title: 'marzipan', message_count: 2 }]);
  reader.exec('COMMIT');
  await gateway.call('DELETE', '/v1/history');
  expect(onDisk(gateway, ['xylophone', 'quokka', 'marzipan', 'walrus'])).toEqual([]);
});

test('a damaged search index costs no conversation, and clearing the history mends it', async ({
  gateway,
  onTestFinished,
}) => {
  await inConversation(gateway);
  const folder = join(gateway.home, 'copy');
  mkdirSync(folder);
  using original = new DatabaseSync(join(gateway.dataDir, 'history.db'));
  original.prepare('VACUUM INTO ?').run(join(folder, 'history.db'));
  const database = new DatabaseSync(join(folder, 'history.db'), { defensive: false });
  database.exec("UPDATE message_words_data SET block = x'ffffffff' WHERE id > 10");
  database.close();

  const store = new Store(folder, HISTORY);
  onTestFinished(() => store.close());
  const conversations = new Conversations(store, BOUNDS);
  expect([store.notice, conversations.latest(9).length]).toEqual([null, 1]);
  await conversations.eraseAll();
  expect(store.database.prepare('PRAGMA integrity_check').get()).toEqual({ integrity_check: 'ok' });
});

test('a damaged history is kept aside, and costs no pane', async ({ gateway, onTestFinished }) => {
  await gateway.launch({ name: 'kept', command: ['sh'] });
  await gateway.core.close();
  writeFileSync(join(gateway.dataDir, 'history.db'), 'This is no database. '.repeat(100));
  const { core, stop } = await startGateway({ home: gateway.home });
  onTestFinished(stop);
  expect(core.notices).toEqual([expect.stringMatching(/^The history was damaged.*history\.db\.damaged-/)]);
  expect(core.agents.list().map(({ name }) => name)).toEqual(['kept']);
});
