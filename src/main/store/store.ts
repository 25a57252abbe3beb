/** What outlives the process: one SQLite file in the data folder. */
import { closeSync, existsSync, openSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import type { z } from 'zod';
import { Refusal } from '../../shared/refusal.ts';
import { Collection } from './collection.ts';
import { MIGRATIONS } from './migrations.ts';

const SQLITE_CORRUPT = 11;
const SQLITE_NOTADB = 26;

export class Store {
  readonly #database: DatabaseSync;
  /** Something that the user should be told about the state it was found in. */
  readonly notice: string | null = null;

  constructor(dataDir: string) {
    const file = join(dataDir, 'interlock.db');
    const sound = open(file);
    if (!sound)
      this.notice = `The database was damaged, so Interlock has started afresh. It is kept as ${setAside(file)}.`;
    const database = sound ?? open(file);
    if (!database) throw new Refusal('unavailable', `Cannot create a sound database at ${file}.`);
    this.#database = database;
  }

  /** Loads a collection. Each has one owner, which asks for it once. */
  collection<Item extends { id: string }>(name: string, schema: z.ZodType<Item>): Collection<Item> {
    return new Collection(this.#database, name, schema);
  }

  close(): void {
    this.#database.close();
  }
}

/** The database, brought up to date; null if it is damaged. */
function open(file: string): DatabaseSync | null {
  let database: DatabaseSync | undefined;
  try {
    // It holds prompts and the environments of panes, so it is private from its first moment.
    closeSync(openSync(file, 'a', 0o600));
    database = new DatabaseSync(file);
    const version = Number(database.prepare('PRAGMA user_version').get()?.user_version);
    if (version > MIGRATIONS.length) {
      throw new Error(
        `a newer Interlock wrote it (format ${version}; this one reads up to ${MIGRATIONS.length}). Update Interlock, or pass another --data-dir.`,
      );
    }
    if (database.prepare('PRAGMA quick_check(1)').get()?.quick_check !== 'ok') {
      throw Object.assign(new Error('damaged'), { errcode: SQLITE_CORRUPT });
    }
    // Fully synchronous: if a power cut could undo "this is being sent", a prompt could go out twice.
    database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL');
    for (const [index, step] of MIGRATIONS.entries()) {
      if (index >= version) database.exec(`BEGIN; ${step}; PRAGMA user_version = ${index + 1}; COMMIT`);
    }
    return database;
  } catch (error) {
    database?.close();
    const { errcode = 0, message } = error as Error & { errcode?: number };
    if ([SQLITE_CORRUPT, SQLITE_NOTADB].includes(errcode & 0xff)) return null;
    throw new Refusal('unavailable', `Cannot open ${file}: ${message}`);
  }
}

function setAside(file: string): string {
  const kept = `${file}.damaged-${new Date().toISOString().replaceAll(':', '-')}`;
  for (const suffix of ['', '-wal', '-shm']) if (existsSync(file + suffix)) renameSync(file + suffix, kept + suffix);
  return kept;
}
