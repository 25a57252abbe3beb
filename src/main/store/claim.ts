/** One instance per data folder. */
import { accessSync, constants, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { Refusal } from '../../shared/refusal.ts';

const SQLITE_BUSY = 5;

export class FolderInUse extends Refusal {
  constructor(dataDir: string) {
    super('conflict', `Another Interlock is already using ${dataDir}. Quit it, or pass --data-dir.`);
  }
}

/**
 * Creates the folder and locks it until `release` is called. The lock is SQLite's, which the operating system lifts
 * when the process dies, so a crash leaves nothing to clean up.
 */
export function claimDataDir(dataDir: string): { release(): void } {
  let lock: DatabaseSync | undefined;
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    // SQLite would say only that it cannot open a file.
    accessSync(dataDir, constants.W_OK);
    lock = new DatabaseSync(join(dataDir, 'instance.lock'));
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return { release: lock.close.bind(lock) };
  } catch (error) {
    lock?.close();
    if ((error as { errcode?: number }).errcode === SQLITE_BUSY) throw new FolderInUse(dataDir);
    throw new Refusal('unavailable', `Cannot use the data folder ${dataDir}: ${(error as Error).message}`);
  }
}
