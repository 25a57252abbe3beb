/** Records of one kind: read from memory, and on disk before a change to them returns. */
import type { DatabaseSync, StatementSync } from 'node:sqlite';
import type { z } from 'zod';
import { Recent } from '../../shared/recent.ts';
import { Refusal } from '../../shared/refusal.ts';

export class Collection<Item extends { id: string }> {
  readonly #database: DatabaseSync;
  readonly #name: string;
  readonly #schema: z.ZodType<Item>;
  readonly #items = new Map<string, Item>();
  readonly #groupOf: ((item: Item) => string) | undefined;
  readonly #groups = new Map<string, Map<string, Item>>();
  readonly #put: StatementSync;
  readonly #delete: StatementSync;
  /** Grows with every change, so that what was worked out from the records can tell that it is out of date. */
  revision = 0;

  /** `groupOf` names a record's group, such as its agent, which must never change. */
  constructor(database: DatabaseSync, name: string, schema: z.ZodType<Item>, groupOf?: (item: Item) => string) {
    this.#database = database;
    this.#name = name;
    this.#schema = schema;
    this.#groupOf = groupOf;
    this.#put = database.prepare('INSERT INTO records VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET body = excluded.body');
    this.#delete = database.prepare('DELETE FROM records WHERE collection = ? AND id = ?');
    this.load();
  }

  /** Reads the records from the database: at the start, and again after a transaction has been undone. */
  load(): void {
    this.#items.clear();
    this.#groups.clear();
    this.revision++;
    const rows = this.#database.prepare(
      'SELECT id, body FROM records WHERE collection = ? AND json_valid(body) ORDER BY rowid',
    );
    for (const { id, body } of rows.iterate(this.#name)) {
      const { data } = this.#schema.safeParse(JSON.parse(String(body)));
      if (data) this.#remember(data);
      else console.error(`interlock: the record ${id} in ${this.#name} cannot be read. It is left in the database.`);
    }
  }

  /** In the order in which they were first put. */
  all(): Item[] {
    return [...this.#items.values()];
  }

  /** In the same order, and without a look at any other group's records. */
  inGroup(group: string): Item[] {
    return [...(this.#groups.get(group)?.values() ?? [])];
  }

  get(id: string): Item | undefined {
    return this.#items.get(id);
  }

  /** Throws a refusal, and changes nothing, if the disk will not take it. */
  put(item: Item): Item {
    this.#write(this.#put, item.id, JSON.stringify(item));
    this.#remember(item);
    return item;
  }

  /**
   * As `put`, without waiting for the disk: it survives a crash, but perhaps not a power cut. For what is merely
   * observed of a program, which could otherwise have us sync the disk as fast as it can print.
   */
  note(item: Item): Item {
    return withoutSync(this.#database, () => this.put(item));
  }

  delete(id: string): void {
    this.#write(this.#delete, id);
    const item = this.#items.get(id);
    this.#items.delete(id);
    const name = item && this.#groupOf?.(item);
    if (name === undefined) return;
    const group = this.#groups.get(name);
    if (group?.delete(id) && group.size === 0) this.#groups.delete(name);
  }

  #remember(item: Item): void {
    this.#items.set(item.id, item);
    const name = this.#groupOf?.(item);
    if (name !== undefined) this.#groups.set(name, (this.#groups.get(name) ?? new Map()).set(item.id, item));
  }

  #write(statement: StatementSync, ...values: string[]): void {
    saving(this.#database, () => statement.run(this.#name, ...values));
    this.revision++;
  }
}

/** Inside a transaction, the write waits for the disk if that transaction does. */
export function withoutSync<Result>(database: DatabaseSync, write: () => Result): Result {
  if (database.isTransaction) return write();
  database.exec('PRAGMA synchronous = NORMAL');
  try {
    return write();
  } finally {
    database.exec('PRAGMA synchronous = FULL');
  }
}

/** Turns SQLite's failure to write into a refusal that says what to do. */
export function saving(database: DatabaseSync, write: () => void): void {
  try {
    write();
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const advice = `Check the free space for ${database.location()}.`;
    throw new Refusal('unavailable', `The change could not be saved: ${(error as Error).message}. ${advice}`);
  }
}

/** A full disk fails every write in the same way, which is worth saying only this often. */
const REPEAT_AFTER_MS = 60_000;
const reportedAt = new Recent<string, number>(16);

/** For a write that no caller is waiting on: a full disk is reported, and stops nothing else. Gives why it failed. */
export function unattended(write: () => void): string | null {
  try {
    write();
    return null;
  } catch (error) {
    const { message } = error as Error;
    if (performance.now() - (reportedAt.get(message) ?? -Infinity) >= REPEAT_AFTER_MS) {
      reportedAt.set(message, performance.now());
      console.error(error instanceof Refusal ? `interlock: ${message}` : error);
    }
    return message;
  }
}
