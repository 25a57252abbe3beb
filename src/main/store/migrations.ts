/**
 * The store's schema, one step per version. A released step never changes. A record is JSON, so a new field with a
 * default in its schema needs no step.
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
];
