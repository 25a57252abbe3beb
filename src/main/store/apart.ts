/** SQL that is too slow for the thread that serves the terminals, and cannot be done in slices. */
import { once } from 'node:events';
import type { SQLInputValue, SQLOutputValue } from 'node:sqlite';
import { Worker } from 'node:worker_threads';

export type Statement = readonly [sql: string, ...values: SQLInputValue[]];
export type Row = Record<string, SQLOutputValue>;

/** Long enough for a search on another thread to end, since the log cannot be emptied while one reads it. */
const LOCK_WAIT_MS = 3000;

const PROGRAM = `
  const { parentPort, workerData: { file, statements } } = require('node:worker_threads');
  const database = new (require('node:sqlite').DatabaseSync)(file, { timeout: ${LOCK_WAIT_MS} });
  const rows = statements.map(([sql, ...values]) => database.prepare(sql).get(...values));
  database.close();
  parentPort.postMessage(rows);`;

/** Runs the statements on a thread and a connection of their own, and gives the first row of each. */
export async function runApart(file: string, statements: readonly Statement[]): Promise<(Row | undefined)[]> {
  // Each thread would warn afresh that SQLite is experimental.
  const worker = new Worker(PROGRAM, { eval: true, execArgv: ['--no-warnings'], workerData: { file, statements } });
  const [rows] = await once(worker, 'message');
  return rows;
}
