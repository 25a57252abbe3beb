/** The files in a checkout that git ignores and that may be somebody's work, such as notes or a scratch database. */
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { entriesOf, type Git } from './git.ts';

/** What tools make again. A name that is missing here only costs disk, while a wrong one loses work. */
const REBUILT_FOLDERS = new Set(
  `node_modules bower_components vendor Pods .pnpm-store .venv venv .tox .nox .terraform .direnv
   build _build .build dist dist-newstyle out target obj DerivedData zig-out .next .nuxt .output .svelte-kit .astro
   .cache .parcel-cache .turbo .vite .angular .gradle .dart_tool .stack-work .zig-cache __pycache__
   coverage htmlcov .nyc_output test-results playwright-report`.split(/\s+/),
);
const REBUILT_FILES = /\.(pyc|o|class|tsbuildinfo|eslintcache|coverage|DS_Store)$/;
/** A cache, a virtualenv and a CMake build each say what they are, whatever their folder is called. */
const REBUILT_MARKERS = ['CACHEDIR.TAG', 'pyvenv.cfg', 'CMakeCache.txt'];

/**
 * Looks into submodules too. It walks the folders itself, since git would either list all of `node_modules` or nothing of
 * what is in any ignored folder.
 */
export async function ignoredWorkIn(git: Git, top: string): Promise<string[]> {
  const listed = entriesOf(await git(top, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']));
  const seenByGit = new Set(listed.map((path) => path.replace(/\/$/, '')));
  // A folder with any file that git sees is source, even one called `build`.
  const sourceFolders = new Set<string>();
  for (const path of seenByGit) for (let up = dirname(path); up !== '.'; up = dirname(up)) sourceFolders.add(up);
  const isRebuilt = (folder: string, name: string): boolean =>
    !sourceFolders.has(folder) &&
    (REBUILT_FOLDERS.has(name) || REBUILT_MARKERS.some((marker) => existsSync(join(top, folder, marker))));

  const found: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    // git cannot delete what is in a folder that may not be read, such as one that a container made.
    for (const entry of await readdir(join(top, folder), { withFileTypes: true }).catch(() => [])) {
      const path = join(folder, entry.name);
      if (seenByGit.has(path)) {
        if (!entry.isDirectory() || !existsSync(join(top, path, '.git'))) continue;
        for (const inner of await ignoredWorkIn(git, join(top, path))) found.push(join(path, inner));
      } else if (entry.name === '.git') {
        // The history of an ignored repository is taken whole.
        if (folder !== '') found.push(path);
      } else if (entry.isDirectory()) {
        if (!isRebuilt(path, entry.name)) folders.push(path);
      } else if ((entry.isFile() || entry.isSymbolicLink()) && !REBUILT_FILES.test(entry.name)) {
        found.push(path);
      }
    }
  }
  return found.sort();
}
