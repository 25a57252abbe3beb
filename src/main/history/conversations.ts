/** Past conversations, their messages and the full-text index over those, as tables in the history's store. */
import { basename } from 'node:path';
import type { SQLInputValue } from 'node:sqlite';
import type { PastMessage, Role } from '../../shared/history.ts';
import { newId } from '../../shared/ids.ts';
import { type Term, wordsOf } from '../../shared/words.ts';
import { SavedPane } from '../agents/starter.ts';
import type { Statement } from '../store/apart.ts';
import { nextSlice } from '../store/slices.ts';
import type { Store } from '../store/store.ts';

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

/** Every conversation, the latest first, with the words of what it is called and its messages' ids as JSON. */
const OUTLINES = `SELECT id, words, (SELECT json_group_array(id) FROM messages WHERE conversation = conversations.id) AS messages
  FROM conversations ORDER BY updated_at DESC`;

/** One term of a query, and the ids of the messages that have it. */
interface Hits {
  readonly phrase: string;
  readonly messages: ReadonlySet<number>;
}

/**
 * Its caller makes one change at a time, and each `add` one transaction. Deleting a conversation deletes its messages, and
 * they their words.
 */
export class Conversations {
  readonly #store: Store;
  readonly #bounds: Bounds;

  constructor(store: Store, bounds: Bounds) {
    this.#store = store;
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

  /** Those with the most terms in one message come first, and then the latest. */
  async search(terms: readonly Term[], limit: number): Promise<Found[]> {
    if (terms.length === 0) return [];
    const phrases = terms.map((term) => term.join(' '));
    const sql = 'SELECT json_group_array(rowid) AS ids FROM message_words(?)';
    const rows = await this.#store.queryApart(phrases.map((phrase) => [sql, startingWith(phrase)]));
    const hits = phrases.map(
      (phrase, index): Hits => ({ phrase, messages: new Set(JSON.parse(String(rows[index]?.ids))) }),
    );
    const matches = this.#all<{ id: string; words: string; messages: string }>(OUTLINES).flatMap(
      ({ id, words, messages }) => {
        const best = bestMatch(hits, words, JSON.parse(messages));
        return best ? [{ id, ...best }] : [];
      },
    );
    return matches
      .sort((a, b) => b.score - a.score)
      .slice(0, limit)
      .flatMap(({ id, messageId }) => {
        const [message = null] = this.#all<PastMessage>(
          'SELECT id, role, at, text FROM messages WHERE id = ?',
          messageId,
        );
        return this.#where('id = ?', id).map((conversation) => ({ conversation, message }));
      });
  }

  /** The messages that are nearest to the one with the id `around`, or else the last, in their order. */
  messagesOf(id: string, limit = -1, around = Number.MAX_SAFE_INTEGER): PastMessage[] {
    const nearest = 'SELECT id FROM messages WHERE conversation = ? ORDER BY abs(id - ?) LIMIT ?';
    return this.#all(`SELECT id, role, at, text FROM messages WHERE id IN (${nearest}) ORDER BY id`, id, around, limit);
  }

  /** Those of the texts that are in one of its messages. */
  async quotedIn(id: string, texts: readonly string[]): Promise<Set<string>> {
    const sql = 'SELECT 1 FROM message_words(?) CROSS JOIN messages ON id = message_words.rowid WHERE conversation = ?';
    const queries: Statement[] = [];
    for (const text of texts) {
      await nextSlice();
      const opening = wordsOf(text.slice(0, OPENING.characters)).slice(0, OPENING.words).join(' ');
      queries.push([sql, startingWith(opening), id]);
    }
    const rows = await this.#store.queryApart(queries);
    return new Set(texts.filter((_, index) => rows[index]));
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

  erase(id: string): Promise<void> {
    return this.#store.eraseApart(
      ['DELETE FROM conversations WHERE id = ?', id],
      // Until it is rewritten, the index only marks the words as deleted.
      ["INSERT INTO message_words (message_words) VALUES ('optimize')"],
    );
  }

  eraseAll(): Promise<void> {
    return this.#store.eraseApart(
      // First, so that it works on a damaged index too.
      ["INSERT INTO message_words (message_words) VALUES ('delete-all')"],
      ['DELETE FROM conversations'],
    );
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
    const totals = this.#store.database.prepare('SELECT count(*) AS count, total(bytes) AS bytes FROM messages').get();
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
    return this.#store.database.prepare(sql).all(...values) as Selected[];
  }

  #run(sql: string, ...values: SQLInputValue[]): void {
    this.#store.database.prepare(sql).run(...values);
  }
}

/** A query for the index. Words hold no quote, so nothing in them can be taken for an operator. */
function startingWith(words: string): string {
  return `"${words}"*`;
}

/**
 * A conversation matches if each term is in one of its messages, or in its name. Its best message has the most terms,
 * and is the latest of those. It has none if its name has more terms than any message.
 */
function bestMatch(
  hits: readonly Hits[],
  name: string,
  messageIds: number[],
): { score: number; messageId: number | null } | null {
  const isInName = ({ phrase }: Hits): boolean => name.includes(` ${phrase}`);
  if (!hits.every((each) => isInName(each) || messageIds.some((id) => each.messages.has(id)))) return null;
  let best = { score: hits.filter(isInName).length, messageId: null as number | null };
  for (const messageId of messageIds.sort((a, b) => a - b)) {
    const score = hits.filter(({ messages }) => messages.has(messageId)).length;
    if (score >= best.score) best = { score, messageId };
  }
  return best;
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
