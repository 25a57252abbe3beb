/** What outlives the process: one of the two SQLite files in the data folder. */
import { closeSync, existsSync, openSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import type { z } from 'zod';
import { Refusal } from '../../shared/refusal.ts';
import { type Row, runApart, type Statement } from './apart.ts';
import { Collection, saving, withoutSync } from './collection.ts';
import { HISTORY_MIGRATIONS, MIGRATIONS } from './migrations.ts';
import { News } from './news.ts';

const SQLITE_CORRUPT = 11;
const SQLITE_NOTADB = 26;
/** Table by table, to leave out the words in the search index: they are slow to check, and no pane or queue needs them. */
const FIND_DAMAGE = `SELECT 1 FROM pragma_table_list AS tables, pragma_quick_check(tables.name)
  WHERE tables.schema = 'main' AND type != 'virtual' AND quick_check != 'ok'`;

/** Deleted text stays in free pages until the file is rebuilt, and in the log until that is emptied. */
const REBUILD = 'VACUUM';
const EMPTY_LOG = 'PRAGMA wal_checkpoint(TRUNCATE)';

interface Kind {
  readonly fileName: string;
  readonly migrations: readonly string[];
  /** What the user is told if the file was damaged. */
  readonly loss: string;
}

const MAIN: Kind = {
  fileName: 'interlock.db',
  migrations: MIGRATIONS,
  loss: 'The database was damaged, so Interlock has started afresh.',
};

/** The conversations are most of what is stored. In a file of their own, rebuilding them holds up no queue's write. */
export const HISTORY: Kind = {
  fileName: 'history.db',
  migrations: HISTORY_MIGRATIONS,
  loss: 'The history was damaged, so Interlock has begun a new one.',
};

export class Store {
  /** It belongs to the store, since news of a change must not get out if the change is undone. */
  readonly news = new News();
  /** For an owner whose data has tables of its own. All else is in a `collection`. */
  readonly database: DatabaseSync;
  readonly #file: string;
  readonly #collections: Pick<Collection<{ id: string }>, 'revision' | 'load'>[] = [];
  /** Something that the user should be told about the state it was found in. */
  readonly notice: string | null = null;

  constructor(dataDir: string, { fileName, migrations, loss } = MAIN) {
    const file = join(dataDir, fileName);
    this.#file = file;
    undoUpgradeOf(file);
    const sound = open(file, migrations);
    if (!sound) this.notice = `${loss} It is kept as ${setAside(file)}.`;
    const database = sound ?? open(file, migrations);
    if (!database) throw new Refusal('unavailable', `Cannot create a sound database at ${file}.`);
    this.database = database;
  }

  /** Loads a collection. Each has one owner, which asks for it once. */
  collection<Item extends { id: string }>(
    name: string,
    schema: z.ZodType<Item>,
    groupOf?: (item: Item) => string,
  ): Collection<Item> {
    const collection = new Collection(this.database, name, schema, groupOf);
    this.#collections.push(collection);
    return collection;
  }

  /** Saves all that `work` writes, or none of it, in memory as on disk. One inside another is part of that one. */
  transaction<Result>(work: () => Result): Result {
    const { database } = this;
    if (database.isTransaction) return work();
    const revisions = this.#collections.map(({ revision }) => revision);
    return this.news.retractingOnFailure(() => {
      database.exec('BEGIN');
      try {
        const result = work();
        saving(database, () => database.exec('COMMIT'));
        return result;
      } catch (error) {
        // A full disk makes SQLite roll back by itself.
        if (database.isTransaction) database.exec('ROLLBACK');
        for (const [index, each] of this.#collections.entries()) if (each.revision !== revisions[index]) each.load();
        throw error;
      }
    });
  }

  /** A transaction that does not wait for the disk, as `Collection.note` does not. */
  note(work: () => void): void {
    withoutSync(this.database, () => saving(this.database, () => this.transaction(work)));
  }

  /** A transaction, after which nothing that was ever deleted can be read from the database's files. */
  erase(deletions: () => void): void {
    const { database } = this;
    saving(database, () => this.transaction(deletions));
    saving(database, () => database.exec(REBUILD));
    this.#requireEmptied(database.prepare(EMPTY_LOG).get());
  }

  /** As `erase`, on another thread. Nothing may be written to this store until it has ended. */
  async eraseApart(...deletions: Statement[]): Promise<void> {
    const rows = await runApart(this.#file, [['BEGIN'], ...deletions, ['COMMIT'], [REBUILD], [EMPTY_LOG]]).catch(
      (error: Error) => Promise.reject(this.#notErased(error)),
    );
    this.#requireEmptied(rows.at(-1));
  }

  /** The first row of each query, found on another thread. */
  queryApart(queries: readonly Statement[]): Promise<(Row | undefined)[]> {
    return runApart(this.#file, queries);
  }

  close(): void {
    if (this.database.isOpen) this.database.close();
  }

  /** This version has come to run, so there is no way back to the format that it found. */
  keepUpgrade(): void {
    rmSync(beforeUpgrade(this.#file), { force: true });
  }

  /** Closes the store, and leaves it in the format that it was found in, for the older core that is to carry on. */
  undoUpgrade(): void {
    this.close();
    undoUpgradeOf(this.#file);
  }

  /** The rows may be gone and their text still in free pages, which any later erasure clears. */
  #notErased({ message }: Error): Refusal {
    const advice = 'Check the free space for it. The text may stay in that file until an erasure succeeds.';
    return new Refusal('unavailable', `Could not erase from ${this.#file}: ${message}. ${advice}`);
  }

  #requireEmptied(log: Row | undefined): void {
    if (!log?.busy) return;
    const advice = 'Close that program, and clear the history again.';
    throw new Refusal(
      'conflict',
      `Another program is reading ${this.#file}, so the deleted text is still in it. ${advice}`,
    );
  }
}

/** A copy that is still there shows that the version which made it never came to run. */
function undoUpgradeOf(file: string): void {
  if (!existsSync(beforeUpgrade(file))) return;
  for (const suffix of ['-wal', '-shm']) rmSync(file + suffix, { force: true });
  renameSync(beforeUpgrade(file), file);
}

function beforeUpgrade(file: string): string {
  return `${file}.before-upgrade`;
}

/** The database, brought up to date; null if it is damaged. */
function open(file: string, migrations: readonly string[]): DatabaseSync | null {
  let database: DatabaseSync | undefined;
  try {
    // It holds prompts and the environments of panes, so it is private from its first moment.
    closeSync(openSync(file, 'a', 0o600));
    database = new DatabaseSync(file);
    const version = Number(database.prepare('PRAGMA user_version').get()?.user_version);
    if (version > migrations.length) {
      throw new Error(
        `a newer Interlock wrote it (format ${version}; this one reads up to ${migrations.length}). Update Interlock, or pass another --data-dir.`,
      );
    }
    if (database.prepare(FIND_DAMAGE).get()) {
      throw Object.assign(new Error('damaged'), { errcode: SQLITE_CORRUPT });
    }
    // Fully synchronous: if a power cut could undo "this is being sent", a prompt could go out twice.
    database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL');
    if (version > 0 && version < migrations.length) {
      const draft = `${beforeUpgrade(file)}.new`;
      closeSync(openSync(draft, 'w', 0o600));
      database.prepare('VACUUM INTO ?').run(draft);
      renameSync(draft, beforeUpgrade(file));
    }
    const steps = migrations.slice(version).join(';');
    if (steps) database.exec(`BEGIN; ${steps}; PRAGMA user_version = ${migrations.length}; COMMIT`);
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
