/** Past conversations, their messages and the full-text index over those, as tables in the store. */
import { basename } from 'node:path';
import type { DatabaseSync, SQLInputValue } from 'node:sqlite';
import type { PastMessage, Role } from '../../shared/history.ts';
import { newId } from '../../shared/ids.ts';
import { type Term, wordsOf } from '../../shared/words.ts';
import { SavedPane } from '../agents/starter.ts';

export interface Bounds {
  readonly conversations: number;
  readonly messages: number;
  /** Of the messages' text, in UTF-8. */
  readonly bytes: number;
  /** One message keeps this many characters from its start. */
  readonly longestMessage: number;
}

export const BOUNDS: Bounds = {
  conversations: 1000,
  messages: 20_000,
  bytes: 16 * 1024 * 1024,
  longestMessage: 32_000,
};

const LONGEST_TITLE = 120;
/** A text is recognised by this many of its first words, since a message may have been cut. */
const OPENING = { words: 64, characters: 4000 };

export interface Conversation {
  readonly id: string;
  readonly title: string;
  readonly updatedAt: string;
  readonly messageCount: number;
  /** The pane that had it last, which is how to start it again. */
  readonly pane: SavedPane;
}

export interface Found {
  readonly conversation: Conversation;
  readonly message: PastMessage | null;
}

interface Row {
  readonly id: string;
  readonly title: string;
  readonly updated_at: string;
  readonly message_count: number;
  readonly pane: string;
}

const COLUMNS = `conversations.id, title, updated_at, pane,
  (SELECT count(*) FROM messages WHERE messages.conversation = conversations.id) AS message_count`;

/**
 * A conversation is found if each term is in one of its messages, or in what it is called. Its best message has the
 * most terms, and is the latest of those. A term holds no quote, so here it can only ever be a phrase.
 */
const SEARCH = `
  WITH terms AS (SELECT key AS term, value AS phrase FROM json_each(?1)),
  hits AS MATERIALIZED (
    SELECT term, conversation, messages.id AS message
      FROM terms CROSS JOIN message_words('"' || phrase || '"*') CROSS JOIN messages ON messages.id = message_words.rowid
    UNION ALL
    SELECT term, id, NULL FROM terms, conversations WHERE instr(words, ' ' || phrase)
  ),
  whole AS (SELECT conversation FROM hits GROUP BY conversation HAVING count(DISTINCT term) = json_array_length(?1)),
  scored AS (SELECT conversation, message, count(*) AS score FROM hits WHERE conversation IN whole GROUP BY 1, 2),
  ranked AS (SELECT *, row_number() OVER (PARTITION BY conversation ORDER BY score DESC, message DESC) AS place FROM scored)
  SELECT ${COLUMNS}, message FROM ranked JOIN conversations ON conversations.id = ranked.conversation
    WHERE place = 1 ORDER BY score DESC, updated_at DESC LIMIT ?2`;

/** Its caller makes each change one transaction. Deleting a conversation deletes its messages, and they their words. */
export class Conversations {
  readonly #database: DatabaseSync;
  readonly #bounds: Bounds;

  constructor(database: DatabaseSync, bounds: Bounds) {
    this.#database = database;
    this.#bounds = bounds;
  }

  get(id: string): Conversation | undefined {
    return this.#where('id = ?', id)[0];
  }

  /** The one that this pane is in. */
  of({ spec, conversation }: SavedPane): Conversation | undefined {
    return this.#where('profile = ? AND agents_own_id = ?', spec.profile, conversation)[0];
  }

  latest(limit: number): Conversation[] {
    return this.#where('true ORDER BY updated_at DESC LIMIT ?', limit);
  }

  search(terms: readonly Term[], limit: number): Found[] {
    const phrases = JSON.stringify(terms.map((term) => term.join(' ')));
    return this.#all<Row & { message: number | null }>(SEARCH, phrases, limit).flatMap((row) => {
      const [message = null] = this.#all<PastMessage>(
        'SELECT id, role, at, text FROM messages WHERE id = ?',
        row.message,
      );
      return conversationIn(row).map((conversation) => ({ conversation, message }));
    });
  }

  /** The messages that are nearest to the one with the id `around`, or else the last, in their order. */
  messagesOf(id: string, limit = -1, around = Number.MAX_SAFE_INTEGER): PastMessage[] {
    const nearest = 'SELECT id FROM messages WHERE conversation = ? ORDER BY abs(id - ?) LIMIT ?';
    return this.#all(`SELECT id, role, at, text FROM messages WHERE id IN (${nearest}) ORDER BY id`, id, around, limit);
  }

  /** Whether one of its messages has this text in it. */
  quotes(id: string, text: string): boolean {
    const opening = wordsOf(text.slice(0, OPENING.characters)).slice(0, OPENING.words).join(' ');
    const sql = 'SELECT 1 FROM message_words(?) CROSS JOIN messages ON id = message_words.rowid WHERE conversation = ?';
    return opening !== '' && this.#all(`${sql} LIMIT 1`, `"${opening}"*`, id).length > 0;
  }

  add(pane: SavedPane, label: string, role: Role, whole: string, at: string): void {
    const text = cut(whole, this.#bounds.longestMessage);
    const id = this.of(pane)?.id ?? this.#begin(pane, text, at);
    // A hook whose reply was cut off is posted again, to the next core.
    const [last] = this.messagesOf(id, 1);
    if (last?.role === role && last.text === text) return;
    const insert = 'INSERT INTO messages (conversation, role, at, bytes, text) VALUES (?, ?, ?, ?, ?)';
    this.#run(insert, id, role, at, Buffer.byteLength(text), text);
    this.#run('INSERT INTO message_words (rowid, words) VALUES (last_insert_rowid(), ?)', wordsOf(text).join(' '));
    this.#run('UPDATE conversations SET updated_at = ? WHERE id = ?', at, id);
    this.notePane(pane, label);
    this.#dropOldest();
  }

  /** The pane's conversation, if it is kept, now goes by this pane's name and starts as it does. */
  notePane(pane: SavedPane, label: string): void {
    const { name, profile, cwd } = pane.spec;
    const words = ` ${wordsOf(`${name} ${label} ${basename(cwd)}`).join(' ')}`;
    const update = 'UPDATE conversations SET pane = ?, words = ? WHERE profile = ? AND agents_own_id = ?';
    this.#run(update, JSON.stringify(pane), words, profile, pane.conversation);
  }

  delete(id: string): void {
    this.#run('DELETE FROM conversations WHERE id = ?', id);
    // Until it is rewritten, the index only marks the words as deleted.
    this.#run("INSERT INTO message_words (message_words) VALUES ('optimize')");
  }

  clear(): void {
    this.#run('DELETE FROM conversations');
    this.#run("INSERT INTO message_words (message_words) VALUES ('delete-all')");
  }

  #begin(pane: SavedPane, firstText: string, at: string): string {
    const [id, title] = [newId('cnv'), cut(firstText.replace(/\s+/g, ' '), LONGEST_TITLE)];
    const values = [id, pane.spec.profile, pane.conversation, title, at, JSON.stringify(pane)];
    this.#run("INSERT INTO conversations VALUES (?, ?, ?, ?, ?, ?, '')", ...values);
    const surplus = 'SELECT id FROM conversations WHERE id != ? ORDER BY updated_at DESC LIMIT -1 OFFSET ?';
    this.#run(`DELETE FROM conversations WHERE id IN (${surplus})`, id, this.#bounds.conversations - 1);
    return id;
  }

  /** A conversation goes with the last of its messages. */
  #dropOldest(): void {
    const totals = this.#database.prepare('SELECT count(*) AS count, total(bytes) AS bytes FROM messages').get();
    let [count, bytes] = [Number(totals?.count), Number(totals?.bytes)];
    for (; count > this.#bounds.messages || bytes > this.#bounds.bytes; count--) {
      const drop = 'DELETE FROM messages WHERE id = (SELECT min(id) FROM messages) RETURNING conversation, bytes';
      const [dropped] = this.#all<{ conversation: string; bytes: number }>(drop);
      if (!dropped) return;
      bytes -= dropped.bytes;
      const isEmpty = 'NOT EXISTS (SELECT 1 FROM messages WHERE conversation = ?1)';
      this.#run(`DELETE FROM conversations WHERE id = ?1 AND ${isEmpty}`, dropped.conversation);
    }
  }

  #where(condition: string, ...values: SQLInputValue[]): Conversation[] {
    return this.#all<Row>(`SELECT ${COLUMNS} FROM conversations WHERE ${condition}`, ...values).flatMap(conversationIn);
  }

  #all<Selected>(sql: string, ...values: SQLInputValue[]): Selected[] {
    return this.#database.prepare(sql).all(...values) as Selected[];
  }

  #run(sql: string, ...values: SQLInputValue[]): void {
    this.#database.prepare(sql).run(...values);
  }
}

/** A row that this version cannot read is passed over. */
function conversationIn({ id, title, updated_at, message_count, pane: json }: Row): Conversation[] {
  const pane = SavedPane.safeParse(JSON.parse(json)).data;
  return pane ? [{ id, title, updatedAt: updated_at, messageCount: message_count, pane }] : [];
}

function cut(text: string, length: number): string {
  const whole = text.length <= length;
  // SQLite can store neither a NUL nor half of a character.
  return `${text.slice(0, length).replace(/\0|\p{Surrogate}/gu, '')}${whole ? '' : '…'}`;
}
