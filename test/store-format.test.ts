/** Every store that a released version wrote must open whole, through the code that owns each collection. */
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Branches } from '../src/main/desktop/branches.ts';
import { paletteHandlers } from '../src/main/desktop/handlers/palette.ts';
import { workspaceHandlers } from '../src/main/desktop/handlers/workspaces.ts';
import { Placement } from '../src/main/desktop/placement.ts';
import { MIGRATIONS } from '../src/main/store/migrations.ts';
import { Store } from '../src/main/store/store.ts';
import { startGateway } from './support/gateway.ts';
import { scratchHome } from './support/server.ts';

vi.mock('electron', () => ({}));

const FOLDER = join(import.meta.dirname, 'fixtures/store');

test("there is a fixture of today's format", () => {
  expect(readdirSync(FOLDER)).toContain(`format-${MIGRATIONS.length}.sql`);
});

test('a store of format 1 opens with every record and every field', async () => {
  const home = scratchHome();
  mkdirSync(join(home, 'data'));
  writeFileSync(join(home, 'agent'), '#!/bin/sh\nexec cat\n', { mode: 0o755 });
  const database = new DatabaseSync(join(home, 'data/interlock.db'));
  database.exec(readFileSync(join(FOLDER, 'format-1.sql'), 'utf8').replaceAll('/home/user', home));
  const written: Record<string, object[]> = {};
  for (const { collection, body } of database.prepare('SELECT * FROM records').all()) {
    written[collection] = [...(written[collection] ?? []), JSON.parse(body)];
  }
  database.close();

  const loaded: Record<string, object[]> = {};
  const { collection } = Store.prototype;
  vi.spyOn(Store.prototype, 'collection').mockImplementation(function (name, schema) {
    const opened = collection.call(this, name, schema);
    loaded[name] = opened.all();
    return opened;
  });
  const { core, call, stop } = await startGateway({ home });
  onTestFinished(stop);
  const palette = paletteHandlers(core);
  workspaceHandlers(core.store, new Branches(core.git, () => {}));
  new Placement(core.store);

  expect(loaded).toMatchObject(written);
  expect(core.agents.list().map(({ name }) => name)).toEqual(['author', 'shell', 'worker']);
  expect((await call('GET', '/v1/agents/author/requests')).body).toMatchObject({
    paused: 'It was paused on request.',
    requests: [{ state: 'completed' }, { state: 'completed' }, { state: 'accepted' }],
  });
  expect(core.tasks.list()).toMatchObject([{ state: 'completed', summary: 'Done.' }]);
  expect(await palette['palette.recall']()).toMatchObject({ draft: { text: 'Half a thought' } });
});
