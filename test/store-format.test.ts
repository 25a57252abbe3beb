/** Every store that a released version wrote must open whole, through the code that owns each collection. */
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Placement } from '../src/main/desktop/placement.ts';
import { Pause } from '../src/main/orchestration/queue/ledger.ts';
import { HISTORY_MIGRATIONS, MIGRATIONS } from '../src/main/store/migrations.ts';
import { Store } from '../src/main/store/store.ts';
import { startGateway } from './support/gateway.ts';
import { scratchHome } from './support/server.ts';

vi.mock('electron', () => ({}));

const FOLDER = join(import.meta.dirname, 'fixtures/store');

const fixtures = (kind: string) => readdirSync(FOLDER).filter((name) => name.startsWith(kind));

test("there are fixtures of today's formats", () => {
  expect(fixtures('format')).toContain(`format-${MIGRATIONS.length}.sql`);
  expect(fixtures('history')).toContain(`history-${HISTORY_MIGRATIONS.length}.sql`);
});

/** Writes a fixture's database, and gives its records by collection. */
function recordsOf(fixture: string, file: string, home: string) {
  const database = new DatabaseSync(file);
  database.exec(readFileSync(join(FOLDER, fixture), 'utf8').replaceAll('/home/user', home));
  const written: Record<string, object[]> = {};
  for (const { collection, body } of database.prepare('SELECT * FROM records').all()) {
    written[collection] = [...(written[collection] ?? []), JSON.parse(body)];
  }
  database.close();
  return written;
}

/** The fixtures hold the same things, each in its own format. */
test.each(fixtures('format'))('%s opens with every record and every field', async (fixture) => {
  const home = scratchHome();
  mkdirSync(join(home, 'data'));
  writeFileSync(join(home, 'agent'), '#!/bin/sh\nexec cat\n', { mode: 0o755 });
  recordsOf(fixture, join(home, 'data/interlock.db'), home);
  const written = recordsOf(`format-${MIGRATIONS.length}.sql`, ':memory:', home);

  const loaded: Record<string, object[]> = {};
  const { collection } = Store.prototype;
  vi.spyOn(Store.prototype, 'collection').mockImplementation(function (name, ...rest) {
    const opened = collection.call(this, name, ...rest);
    loaded[name] = opened.all();
    return opened;
  });
  const { core, call, operate, stop } = await startGateway({ home });
  onTestFinished(stop);
  onTestFinished(() => void vi.restoreAllMocks());
  new Placement(core.store);

  expect(loaded).toMatchObject(written);
  expect(core.agents.list().map(({ name }) => name)).toEqual(['author', 'shell', 'worker']);
  expect((await call('GET', '/v1/agents/author/requests')).body).toMatchObject({
    paused: 'It was paused on request.',
    requests: [{ state: 'completed' }, { state: 'completed' }, { state: 'accepted' }],
  });
  expect((await operate('tasks.list')).tasks).toMatchObject([{ state: 'completed', summary: 'Done.' }]);
  expect(await operate('palette.recall')).toMatchObject({ draft: { text: 'Half a thought', mode: 'queue' } });

  // Closed panes came with format 3.
  const closed = ['format-1.sql', 'format-2.sql'].includes(fixture) ? [] : [{ name: 'reviewer' }];
  expect((await operate('closed.list')).closed).toMatchObject(closed);
});

test.each(fixtures('history'))('%s opens with its conversation, which can be searched for', async (fixture) => {
  const home = scratchHome();
  mkdirSync(join(home, 'data'));
  const database = new DatabaseSync(join(home, 'data/history.db'));
  database.exec(readFileSync(join(FOLDER, fixture), 'utf8'));
  database.close();
  const { operate, stop } = await startGateway({ home });
  onTestFinished(stop);

  expect((await operate('history.list', { query: 'café 问题' })).conversations).toMatchObject([
    { name: 'reviewer', title: 'Review the Café menu', message_count: 2 },
  ]);
});

test("a pause of format 1 that Interlock made is not taken for the operator's", () => {
  const folder = scratchHome();
  const database = new DatabaseSync(join(folder, 'interlock.db'));
  database.exec(`${MIGRATIONS[0]}; PRAGMA user_version = 1;
    INSERT INTO records VALUES ('queue_pauses', 'a', '{"id":"a","reason":"The turn was interrupted."}'), ('queue_pauses', 'b', '{')`);
  database.close();
  const store = new Store(folder);
  onTestFinished(() => store.close());

  expect(store.collection('queue_pauses', Pause).all()).toEqual([
    { id: 'a', by: 'interlock', reason: 'The turn was interrupted.' },
  ]);
});

test('a start that fails leaves the store in its old format, for the core that is to carry on', async () => {
  const home = scratchHome();
  const file = join(home, 'data/interlock.db');
  mkdirSync(join(home, 'data/gateway.json.new'), { recursive: true });
  const before = recordsOf('format-1.sql', file, home);
  await expect(startGateway({ home })).rejects.toThrow('Cannot write');

  const database = new DatabaseSync(file);
  onTestFinished(() => database.close());
  expect(database.prepare('PRAGMA user_version').get()).toEqual({ user_version: 1 });
  const { body } = database.prepare("SELECT body FROM records WHERE collection = 'prompt_draft'").get();
  expect([JSON.parse(body)]).toEqual(before.prompt_draft);
});

test('an upgrade that never came to run, as when its core was killed, is undone by the next start', () => {
  const folder = scratchHome();
  recordsOf('format-1.sql', join(folder, 'interlock.db'), folder);
  new Store(folder).close();
  const newer = new DatabaseSync(join(folder, 'interlock.db'));
  newer.exec('PRAGMA user_version = 99');
  newer.close();

  const store = new Store(folder);
  onTestFinished(() => store.close());
  expect(store.collection('queue_pauses', Pause).all()).toHaveLength(1);
});
