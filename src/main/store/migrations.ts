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
];
