/** Records of one kind: read from memory, and on disk before a change to them returns. */
import type { DatabaseSync, StatementSync } from 'node:sqlite';
import type { z } from 'zod';
import { Recent } from '../../shared/recent.ts';
import { Refusal } from '../../shared/refusal.ts';

export class Collection<Item extends { id: string }> {
  readonly #database: DatabaseSync;
  readonly #name: string;
  readonly #items = new Map<string, Item>();
  readonly #put: StatementSync;
  readonly #delete: StatementSync;

  constructor(database: DatabaseSync, name: string, schema: z.ZodType<Item>) {
    this.#database = database;
    this.#name = name;
    this.#put = database.prepare('INSERT INTO records VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET body = excluded.body');
    this.#delete = database.prepare('DELETE FROM records WHERE collection = ? AND id = ?');
    const rows = database.prepare(
      'SELECT id, body FROM records WHERE collection = ? AND json_valid(body) ORDER BY rowid',
    );
    for (const { id, body } of rows.iterate(name)) {
      const { data } = schema.safeParse(JSON.parse(String(body)));
      if (data) this.#items.set(data.id, data);
      else console.error(`interlock: the record ${id} in ${name} cannot be read. It is left in the database.`);
    }
  }

  /** In the order in which they were first put. */
  all(): Item[] {
    return [...this.#items.values()];
  }

  get(id: string): Item | undefined {
    return this.#items.get(id);
  }

  /** Throws a refusal, and changes nothing, if the disk will not take it. */
  put(item: Item): Item {
    this.#write(this.#put, item.id, JSON.stringify(item));
    this.#items.set(item.id, item);
    return item;
  }

  /**
   * As `put`, without waiting for the disk: it survives a crash, but perhaps not a power cut. For what is merely
   * observed of a program, which could otherwise have us sync the disk as fast as it can print.
   */
  note(item: Item): Item {
    this.#database.exec('PRAGMA synchronous = NORMAL');
    try {
      return this.put(item);
    } finally {
      this.#database.exec('PRAGMA synchronous = FULL');
    }
  }

  delete(id: string): void {
    this.#write(this.#delete, id);
    this.#items.delete(id);
  }

  #write(statement: StatementSync, ...values: string[]): void {
    try {
      statement.run(this.#name, ...values);
    } catch (error) {
      const advice = `Check the free space for ${this.#database.location()}.`;
      throw new Refusal('unavailable', `The change could not be saved: ${(error as Error).message}. ${advice}`);
    }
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
