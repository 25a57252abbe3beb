/** The panes that were closed last, with all that it takes to start each again. */
import type { DatabaseSync } from 'node:sqlite';
import { SavedPane } from '../agents/starter.ts';

const KEPT = 50;

export interface Closed {
  readonly pane: SavedPane;
  readonly closedAt: string;
  /** Reopening it has been refused before, as when its folder has gone. */
  readonly wasRefused: boolean;
}

export class ClosedPanes {
  readonly #database: DatabaseSync;

  constructor(database: DatabaseSync) {
    this.#database = database;
  }

  /** The last to be closed comes first. */
  list(): Closed[] {
    const rows = this.#database.prepare('SELECT * FROM closed_panes ORDER BY rowid DESC').all();
    return rows.flatMap((row) => {
      const pane = SavedPane.safeParse(JSON.parse(String(row.pane))).data;
      return pane ? [{ pane, closedAt: String(row.closed_at), wasRefused: row.was_refused === 1 }] : [];
    });
  }

  add(pane: SavedPane, closedAt: string): void {
    this.remove(pane);
    this.#database.prepare('INSERT INTO closed_panes VALUES (?, ?, 0, ?)').run(pane.id, closedAt, JSON.stringify(pane));
    const surplus = 'SELECT id FROM closed_panes ORDER BY rowid DESC LIMIT -1 OFFSET ?';
    this.#database.prepare(`DELETE FROM closed_panes WHERE id IN (${surplus})`).run(KEPT);
  }

  noteRefusal({ id }: SavedPane): void {
    this.#database.prepare('UPDATE closed_panes SET was_refused = 1 WHERE id = ?').run(id);
  }

  /** Removes this pane, and any other that was in its conversation. */
  remove({ id, spec, conversation }: SavedPane): void {
    const inIt = "pane ->> '$.spec.profile' = ? AND pane ->> '$.conversation' = ?";
    this.#database.prepare(`DELETE FROM closed_panes WHERE id = ? OR (${inIt})`).run(id, spec.profile, conversation);
  }

  clear(): void {
    this.#database.exec('DELETE FROM closed_panes');
  }
}
