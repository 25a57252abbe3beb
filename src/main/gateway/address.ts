/** gateway.json, which tells scripts and the next core where the present one is. */
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../../shared/refusal.ts';

export interface Address {
  readonly url: string;
  readonly token: string;
  readonly pid: number;
}

export function addressFile(dataDir: string): string {
  return join(dataDir, 'gateway.json');
}

/** Throws if the file is missing or damaged. */
export function readAddress(dataDir: string): Address {
  return JSON.parse(readFileSync(addressFile(dataDir), 'utf8'));
}

export function publishAddress(dataDir: string, address: Address): void {
  const file = addressFile(dataDir);
  try {
    // Renamed into place, so that a script that waits for the file never reads half of it.
    writeFileSync(`${file}.new`, `${JSON.stringify(address)}\n`, { mode: 0o600 });
    renameSync(`${file}.new`, file);
  } catch (error) {
    throw new Refusal('unavailable', `Cannot write ${file}: ${(error as Error).message}`);
  }
}

export function withdrawAddress(dataDir: string): void {
  rmSync(addressFile(dataDir), { force: true });
}
