/** Tells the version that runs from one that has been installed since, over it or beside it. */
import { statSync } from 'node:fs';
import { CLI } from '../keeper/commands.ts';
import { orElse } from '../terminal/or-else.ts';

export interface Install {
  readonly cli: readonly string[];
  /** When its files were made. */
  readonly madeAt: number;
}

function installedHere(): Install {
  return { cli: CLI, madeAt: orElse(() => statSync(CLI.at(-1) ?? '').mtimeMs, 0) };
}

export const RUNNING = installedHere();

/** The command line of the install that the user has opened, unless that is the one that runs. */
export function upgradeTo(opened: Install | null = installedHere()): readonly string[] | null {
  const isOther = opened?.cli && (opened.madeAt !== RUNNING.madeAt || opened.cli.join() !== RUNNING.cli.join());
  return isOther ? opened.cli : null;
}
