import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { Topic } from './news.ts';
import { Store } from './store.ts';

const Note = z.object({ id: z.string(), text: z.string() });

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'interlock-store-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return { folder, file: join(folder, 'interlock.db') };
}

test('records come back as they were left, in their order, from a private file', () => {
  const { folder, file } = scratch();
  const store = new Store(folder);
  const notes = store.collection('notes', Note);
  for (const id of 'bac') notes.put({ id, text: 'old' });
  notes.put({ id: 'b', text: "'); DROP TABLE records; -- 🎉" });
  notes.delete('a');
  store.close();

  expect(new Store(folder).collection('notes', Note).all()).toEqual(notes.all());
  expect(notes.all().map(({ id }) => id)).toEqual(['b', 'c']);
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

test('a transaction that fails leaves no trace: not on disk, not in memory, and not in the news', async () => {
  const { folder } = scratch();
  const store = new Store(folder);
  const [notes, drafts] = [store.collection('notes', Note), store.collection('drafts', Note)];
  const [topic, heard] = [new Topic<string>(store.news), []];
  topic.on((item) => heard.push(item));
  store.transaction(() => {
    for (const id of 'ab') notes.put({ id, text: 'kept' });
    topic.publish('kept');
  });

  expect(() =>
    store.transaction(() => {
      notes.delete('a');
      store.transaction(() => drafts.note({ id: 'c', text: 'undone' }));
      topic.publish('undone');
      throw new Error('refused');
    }),
  ).toThrow('refused');

  await setImmediate();
  const kept = [...'ab'].map((id) => ({ id, text: 'kept' }));
  expect([notes.all(), drafts.all(), heard]).toEqual([kept, [], ['kept']]);
  store.close();
  const reopened = new Store(folder);
  expect([reopened.collection('notes', Note).all(), reopened.collection('drafts', Note).all()]).toEqual([kept, []]);
});

test('a damaged database is kept aside, and said so', () => {
  const { folder, file } = scratch();
  writeFileSync(file, 'not a database'.repeat(100));
  const { notice } = new Store(folder);

  const kept = readdirSync(folder).find((name) => name.includes('damaged'));
  expect(notice).toContain(kept);
  expect(readFileSync(join(folder, kept), 'utf8')).toBe('not a database'.repeat(100));
});

test('a database from a newer version is refused, and left as it is', () => {
  const { folder, file } = scratch();
  new DatabaseSync(file).exec('PRAGMA user_version = 999');
  const before = readFileSync(file);

  expect(() => new Store(folder)).toThrow(/newer Interlock wrote it \(format 999/);
  expect(readFileSync(file)).toEqual(before);
});
