/** Finds a folder's files by a few letters of their paths, for the editor's `@`. */
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as pause } from 'node:timers/promises';
import fuzzysort from 'fuzzysort';
import { Alarm, type Clock } from '../../shared/clock.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { Git } from '../git/git.ts';

const MOST_FOUND = 30;
/** Ranking is slow, so it gets only this many of each kind of match, the shortest first. */
const MOST_RANKED = 500;
/** The core's thread also runs the terminals, and gets a turn after this many paths. */
const SLICE = 10_000;
/** Outside a repository the folder may be a whole home or disk. */
const MOST_WALKED = 20_000;
const FORGET_AFTER_MS = 15_000;

export class FileFinder {
  readonly #git: Git;
  readonly #clock: Clock;
  readonly #forget: Alarm;
  #listing: { readonly folder: string; readonly paths: Promise<string[]> } | null = null;

  constructor(git: Git, clock: Clock) {
    this.#git = git;
    this.#clock = clock;
    this.#forget = new Alarm(clock, () => {
      this.#listing = null;
    });
  }

  /** The best first, and folders with a closing slash. An empty query begins a search, and so lists the folder afresh. */
  async find(folder: string, query: string): Promise<string[]> {
    if (!existsSync(folder)) throw new Refusal('not_found', `There is no folder ${folder}.`);
    if (query === '' || this.#listing?.folder !== folder) this.#listing = { folder, paths: this.#list(folder) };
    this.#forget.set(this.#clock.now() + FORGET_AFTER_MS);
    const paths = await this.#listing.paths;
    const found = query === '' ? topLevel(paths) : await ranked(paths, query.normalize());
    // Git still lists a file that has been deleted and not staged.
    return found.filter((path) => existsSync(join(folder, path)));
  }

  stop(): void {
    this.#forget.clear();
  }

  /** Shortest first. Git lists nothing outside a repository, or in a folder that one ignores. */
  async #list(folder: string): Promise<string[]> {
    const listed = await Promise.all(
      [
        ['--cached', '--recurse-submodules'],
        ['--others', '--exclude-standard'],
      ].map((flags) => this.#git(folder, ['ls-files', '-z', ...flags]).catch(() => '')),
    );
    const files = listed.join('') === '' ? await walk(folder) : listed.join('').split('\0');
    const folders = new Set<string>();
    const byLength: string[][] = [];
    const add = (path: string): void => {
      byLength[path.length] ??= [];
      byLength[path.length]?.push(path);
    };
    for (const [index, path] of files.entries()) {
      if (index % SLICE === 0) await pause();
      // No prompt can hold a control character.
      if (path === '' || /\p{Cc}/u.test(path)) continue;
      // A file in a conflict is listed once for each side.
      if (!path.endsWith('/') && path !== files[index - 1]) add(path);
      for (let end = path.lastIndexOf('/'); end > 0; end = path.lastIndexOf('/', end - 1)) {
        const parent = path.slice(0, end + 1);
        if (folders.has(parent)) break;
        folders.add(parent);
        add(parent);
      }
    }
    return byLength.flat();
  }
}

/** The nearest files first, without hidden folders and installed packages. */
async function walk(root: string): Promise<string[]> {
  const paths: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    if (paths.length >= MOST_WALKED) break;
    for (const entry of await readdir(join(root, folder), { withFileTypes: true }).catch(() => [])) {
      if (entry.isDirectory() && /^\.|^node_modules$/.test(entry.name)) continue;
      const path = folder + entry.name + (entry.isDirectory() ? '/' : '');
      paths.push(path);
      if (entry.isDirectory()) folders.push(path);
    }
  }
  return paths;
}

function topLevel(paths: readonly string[]): string[] {
  const names = paths.filter((path) => [-1, path.length - 1].includes(path.indexOf('/')));
  return names
    .sort((a, b) => Number(a.startsWith('.')) - Number(b.startsWith('.')) || a.localeCompare(b))
    .slice(0, MOST_FOUND);
}

async function ranked(paths: readonly string[], query: string): Promise<string[]> {
  const letters = [...query.replaceAll(' ', '')].map((letter) => `\\u{${letter.codePointAt(0)?.toString(16)}}`);
  // The letters side by side, and the letters in order. Neither pattern can backtrack far.
  const kinds = [letters.join(' ?'), `^${letters.map((letter) => `[^${letter}]*${letter}`).join('')}`].map(
    (source) => ({ pattern: new RegExp(source, 'iu'), matches: [] as string[] }),
  );
  for (let start = 0; start < paths.length; start += SLICE) {
    for (const path of paths.slice(start, start + SLICE)) {
      kinds.find(({ pattern, matches }) => matches.length < MOST_RANKED && pattern.test(path))?.matches.push(path);
    }
    await pause();
  }
  // Given plain strings, fuzzysort would remember every one for good.
  const targets = kinds.flatMap(({ matches }) => matches.map((path) => fuzzysort.prepare(path)));
  return fuzzysort.go(query, targets, { limit: MOST_FOUND, threshold: 0 }).map(({ target }) => target);
}
