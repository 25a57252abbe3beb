import { readdir } from 'node:fs/promises';

const MOST_LISTED = 500;

/** Hidden ones are left out, and a folder that cannot be read has none. */
export async function foldersIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  return entries
    .filter((entry) => (entry.isDirectory() || entry.isSymbolicLink()) && !entry.name.startsWith('.'))
    .map(({ name }) => name)
    .sort()
    .slice(0, MOST_LISTED);
}
