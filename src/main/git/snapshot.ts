/**
 * What a checkout's files hold now, committed or not, as git trees. It is built in a copy of the index, so whoever works
 * there notices nothing. Paths in here are in `latin1`, a character for each byte.
 */
import { existsSync, lstatSync, mkdtempSync, readdirSync, type Stats } from 'node:fs';
import { cp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Refusal } from '../../shared/refusal.ts';
import { nextSlice } from '../store/slices.ts';
import { orElse } from '../terminal/or-else.ts';
import { entriesOf, type Git, listOf } from './git.ts';

/** A larger file is only named in a diff. */
export const LARGEST_SHOWN_BYTES = 4 * 1024 * 1024;
export const SUBMODULE_MODE = '160000';
/** How many files are looked at before the terminals get the thread back. */
const STATS_AT_ONCE = 500;

export interface Snapshot {
  readonly tree: string;
  /** The folders that git's own tree does not look into: submodules, and other repositories. */
  readonly inner: readonly Inner[];
  /** The object folders that hold all of it. */
  readonly objects: readonly string[];
}

export interface Inner extends Snapshot {
  /** From the top of the snapshot around it, in UTF-8. */
  readonly path: string;
  /** False for the folder of a submodule that is not checked out, into which something has put files. */
  readonly isRepository: boolean;
}

export interface Purpose {
  /**
   * For a snapshot that is only looked at: the folder for its objects, which stay out of the repository. A large file is
   * then not copied. Without this, the snapshot is exact and is written to the repository.
   */
  readonly scratch?: string;
  /** Gives up if the changed files hold more than this. */
  readonly mostBytes?: number;
  readonly signal?: AbortSignal;
}

/** The variables with which git finds the objects in these folders, and writes new ones to the first. */
export function objectsEnv([own = '', ...others]: readonly string[]): Record<string, string> {
  // Quoted, since a colon in a path would end it.
  const alternates = others.map((folder) => JSON.stringify(folder)).join(':');
  return { GIT_OBJECT_DIRECTORY: own, GIT_ALTERNATE_OBJECT_DIRECTORIES: alternates };
}

export function emptyTree(git: Git, folder: string): Promise<string> {
  return git(folder, ['hash-object', '-t', 'tree', '--stdin']);
}

export function scratchFolder(): { path: string } & AsyncDisposable {
  const path = mkdtempSync(join(tmpdir(), 'interlock-git-'));
  return { path, [Symbol.asyncDispose]: () => deleteScratch(path) };
}

/** It can hold an object for each of thousands of files, so this leaves the main thread free. It never rejects. */
export async function deleteScratch(path: string): Promise<void> {
  const names = await readdir(path).catch(() => []);
  // One folder at a time, since `rm` starts on all the files at once, and then hears of them all in one turn.
  for (const each of [...names.map((name) => join(path, name)), path]) {
    await rm(each, { recursive: true, force: true, maxRetries: 3 }).catch(console.error);
  }
}

export function takeSnapshot(git: Git, top: string, purpose: Purpose = {}): Promise<Snapshot> {
  return snapshotOf(git, top, purpose, null);
}

/** A folder that is no repository is read with the git folder of the one around it, `borrowed`, and no index. */
async function snapshotOf(git: Git, top: string, purpose: Purpose, borrowed: string | null): Promise<Snapshot> {
  // The repository's own settings could name any other folder as its work tree.
  const place = { GIT_DIR: borrowed ?? join(top, '.git'), GIT_WORK_TREE: top };
  const asked = ['rev-parse', '--path-format=absolute', '--git-path', 'index', '--git-path', 'objects'];
  const [ownIndex = '', ownObjects = ''] = (await git(top, asked, { env: place })).split('\n');
  const objects = purpose.scratch ? [purpose.scratch, ownObjects] : [ownObjects];

  await using temporary = scratchFolder();
  const env = { ...place, ...objectsEnv(objects), GIT_INDEX_FILE: join(temporary.path, 'index') };
  // git reads a file again, though its size and time are as recorded, when the index is no newer than the file.
  if (!borrowed && existsSync(ownIndex)) await cp(ownIndex, env.GIT_INDEX_FILE, { preserveTimestamps: true });
  const quietly = ['-c', 'core.safecrlf=false', '-c', 'core.splitIndex=false'];
  const run: Run = (args, input) =>
    git(top, [...quietly, ...args], { env, input, encoding: 'latin1', signal: purpose.signal });

  const folders = await bringUpToDate(run, top, purpose);
  const tree = await run(['write-tree']);

  const inner: Inner[] = [];
  for (const bytes of folders) {
    if (orElse(() => readdirSync(bytesOf(top, bytes)).length === 0, true)) continue;
    const path = Buffer.from(bytes, 'latin1').toString();
    const isRepository = statOf(top, `${bytes}/.git`) !== undefined;
    const found = await snapshotOf(git, join(top, path), purpose, isRepository ? null : place.GIT_DIR);
    inner.push({ ...found, path, isRepository });
  }
  return { tree, inner, objects: [...new Set([...objects, ...inner.flatMap((each) => each.objects)])] };
}

type Run = (args: string[], input?: string) => Promise<string>;

/**
 * Makes the index match the files, and gives the folders that it does not look into. `git add` would not do: it runs
 * git inside each submodule under that one's settings, and fails at a repository that has no commit.
 */
async function bringUpToDate(run: Run, top: string, { scratch, mostBytes = Infinity }: Purpose): Promise<string[]> {
  const update = async (flags: string[], paths: string[]): Promise<unknown> =>
    paths.length > 0 && run(['update-index', '-z', ...flags, '--stdin'], listOf(paths));

  const tracked = entriesOf(await run(['ls-files', '-z', '-v', '--stage']));
  const trackedLike = (pattern: RegExp): string[] =>
    tracked.filter((entry) => pattern.test(entry)).map((entry) => entry.slice(entry.indexOf('\t') + 1));
  const isFolder = (path: string): boolean => statOf(top, path)?.isDirectory() ?? false;
  const submodules = new Set(trackedLike(new RegExp(`^. ${SUBMODULE_MODE} `)).filter(isFolder));
  // git is told to overlook these. One that is missing was left out on purpose, as in a sparse checkout.
  const overlooked = [...(await statsOf(top, trackedLike(/^[a-zS] /))).keys()];
  for (const flag of ['--no-assume-unchanged', '--no-skip-worktree']) await update([flag], overlooked);

  await run(['update-index', '-q', '--ignore-submodules', '--unmerged', '--refresh']);
  const listed = await run(['diff-files', '-z', '--name-status', '--ignore-submodules=dirty']);
  const differing = new Map(Array.from(listed.matchAll(/(.)\0([^\0]+)\0/g), ([, status, path = '']) => [path, status]));
  const present = await statsOf(top, differing.keys());
  const { gone = [], edited = [] } = Object.groupBy(differing.keys(), (path) =>
    differing.get(path) === 'D' || (present.get(path)?.isDirectory() && !submodules.has(path)) ? 'gone' : 'edited',
  );
  await update(['--force-remove'], gone);
  const others = entriesOf(await run(['ls-files', '-z', '--others', '--exclude-standard']));
  const changed = [...edited, ...others.filter((path) => !path.endsWith('/'))];

  const stats = await statsOf(top, changed);
  const sizeOf = (path: string): number => stats.get(path)?.size ?? 0;
  const { copied = [], large = [] } = Object.groupBy(changed, (path) =>
    scratch && sizeOf(path) > LARGEST_SHOWN_BYTES ? 'large' : 'copied',
  );
  if (copied.reduce((sum, path) => sum + sizeOf(path), 0) > mostBytes) {
    throw new Refusal('conflict', `${top} has too much that is not committed.`);
  }
  await update(['--add', '--remove', '--replace'], copied);
  for (const path of large) {
    // A stand-in that is binary to git, and that changes when the file does.
    const blob = await run(['hash-object', '-w', '--stdin'], `\0${sizeOf(path)} ${stats.get(path)?.mtimeMs}`);
    await run(['update-index', '-z', '--index-info'], listOf([`100644 ${blob}\t${path}`]));
  }
  return [...submodules, ...others.filter((path) => path.endsWith('/')).map((path) => path.slice(0, -1))];
}

function bytesOf(top: string, path: string): Buffer {
  return Buffer.concat([Buffer.from(`${top}/`), Buffer.from(path, 'latin1')]);
}

function statOf(top: string, path: string): Stats | undefined {
  return orElse(() => lstatSync(bytesOf(top, path), { throwIfNoEntry: false }), undefined);
}

/** Has only those that exist. */
async function statsOf(top: string, paths: Iterable<string>): Promise<Map<string, Stats>> {
  const found = new Map<string, Stats>();
  let count = 0;
  for (const path of paths) {
    const stats = statOf(top, path);
    if (stats) found.set(path, stats);
    if (++count % STATS_AT_ONCE === 0) await nextSlice();
  }
  return found;
}
