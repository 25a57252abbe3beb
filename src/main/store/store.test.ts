import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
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
