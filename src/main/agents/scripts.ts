/**
 * The files of ours that a pane's programs run: the hook script, a shell's start-up files, the preloads, and
 * `interlock` itself. Those programs outlive an upgrade, so they are given a copy in the data folder.
 */
import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';

const COPIED = ['resources/shell', 'resources/preload'];

/**
 * Gives a folder with this version's `resources` and `bin` in it. `isAlone` says that no pane of an earlier core runs,
 * so that the copies of other versions can go. Otherwise their `interlock` becomes this version's.
 */
export function copyScripts(appRoot: string, dataDir: string, { isAlone }: { isAlone: boolean }): string {
  const copies = join(dataDir, 'scripts');
  try {
    const own = digestOf(appRoot);
    if (!existsSync(join(copies, own))) copy(appRoot, join(copies, own));
    for (const name of readdirSync(copies)) {
      if (name === own || !isAlone) linkLauncher(appRoot, join(copies, name, 'bin'));
      else rmSync(join(copies, name), { recursive: true });
    }
    return join(copies, own);
  } catch (error) {
    console.error(
      `interlock: hooks will run from ${appRoot}, as ${copies} cannot be made: ${(error as Error).message}`,
    );
    return appRoot;
  }
}

function digestOf(appRoot: string): string {
  const hash = createHash('sha256');
  for (const folder of COPIED) {
    for (const entry of readdirSync(join(appRoot, folder), { recursive: true, withFileTypes: true })) {
      if (entry.isFile()) hash.update(`${entry.name}\0`).update(readFileSync(join(entry.parentPath, entry.name)));
    }
  }
  return hash.digest('hex').slice(0, 12);
}

function copy(appRoot: string, to: string): void {
  const draft = `${to}.new`;
  mkdirSync(draft, { recursive: true, mode: 0o700 });
  for (const folder of COPIED) cpSync(join(appRoot, folder), join(draft, folder), { recursive: true });
  renameSync(draft, to);
}

function linkLauncher(appRoot: string, bin: string): void {
  const draft = join(bin, '.interlock');
  mkdirSync(bin, { recursive: true });
  rmSync(draft, { force: true });
  symlinkSync(join(appRoot, 'bin', 'interlock'), draft);
  renameSync(draft, join(bin, 'interlock'));
}
