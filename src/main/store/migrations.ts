/**
 * The schemas of the two stores, one step per version. A released step never changes. A record is JSON, so a new field
 * with a default in its schema needs no step.
 */
export const MIGRATIONS: readonly string[] = [
  `CREATE TABLE records (
     collection TEXT NOT NULL,
     id TEXT NOT NULL,
     body TEXT NOT NULL,
     UNIQUE (collection, id)
   ) STRICT`,
  // A queue's pause says who made it, where only its wording did. The palette's `manner` is its `mode`.
  `UPDATE records
     SET body = json_set(body, '$.by', iif(body ->> 'reason' = 'It was paused on request.', 'operator', 'interlock'))
     WHERE collection = 'queue_pauses' AND json_valid(body);
   UPDATE records
     SET body = json_remove(json_set(body, '$.mode', body ->> 'manner'), '$.manner')
     WHERE collection = 'prompt_draft' AND json_valid(body)`,
  `CREATE TABLE closed_panes (
     id TEXT PRIMARY KEY,
     closed_at TEXT NOT NULL,
     was_refused INTEGER NOT NULL,
     pane TEXT NOT NULL
   ) STRICT`,
];

export const HISTORY_MIGRATIONS: readonly string[] = [
  // The words come split and folded from shared/words.ts, so the index need only part them at spaces.
  `CREATE TABLE conversations (
     id TEXT PRIMARY KEY,
     profile TEXT NOT NULL,
     agents_own_id TEXT NOT NULL,
     title TEXT NOT NULL,
     updated_at TEXT NOT NULL,
     pane TEXT NOT NULL,
     words TEXT NOT NULL,
     UNIQUE (profile, agents_own_id)
   ) STRICT;
   CREATE TABLE messages (
     id INTEGER PRIMARY KEY,
     conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
     role TEXT NOT NULL,
     at TEXT NOT NULL,
     bytes INTEGER NOT NULL,
     text TEXT NOT NULL
   ) STRICT;
   CREATE INDEX messages_by_conversation ON messages (conversation, bytes);
   CREATE VIRTUAL TABLE message_words USING fts5 (words, content = '', contentless_delete = 1, tokenize = 'ascii');
   CREATE TRIGGER message_deleted AFTER DELETE ON messages BEGIN
     DELETE FROM message_words WHERE rowid = old.id;
   END`,
];
