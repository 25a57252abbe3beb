/** What differs between a commit or an earlier snapshot and a snapshot, in the repositories inside it too. */
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../../shared/refusal.ts';
import type { ChangedFile } from '../../shared/review.ts';
import { nextSlice } from '../store/slices.ts';
import { type Git, orNull } from './git.ts';
import {
  emptyTree,
  LARGEST_SHOWN_BYTES,
  objectsEnv,
  type Snapshot,
  SUBMODULE_MODE,
  scratchFolder,
} from './snapshot.ts';

const PLAIN = ['--no-color', '--no-ext-diff', '--no-textconv', '--submodule=short', '--ignore-submodules=none'];
const SETTINGS = [
  'core.quotePath=false',
  'diff.suppressBlankEmpty=false',
  `core.bigFileThreshold=${LARGEST_SHOWN_BYTES}`,
].flatMap((setting) => ['-c', setting]);
/** In characters. The core holds a patch in memory until its caller has read it. */
const LONGEST_PATCH = 64 * 1024 * 1024;
const FILES_PER_SLICE = 2000;
const STATUSES: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

/** A file's side of a change. Its object stands in for its name, which may not survive being an argument. */
interface Side {
  readonly mode: string;
  readonly object: string;
}

export interface Change {
  readonly file: ChangedFile;
  readonly sides: readonly [before: Side, after: Side];
}

/** Two trees of one repository, whose files are shown under `prefix`. */
interface Pair {
  readonly prefix: string;
  readonly trees: [string, string];
}

export function atCommit(commit: string): Snapshot {
  return { tree: commit, inner: [], objects: [] };
}

export class Comparison {
  readonly #git: Git;
  readonly #top: string;
  readonly #before: Snapshot;
  readonly #after: Snapshot;

  constructor(git: Git, top: string, before: Snapshot, after: Snapshot) {
    const env = objectsEnv([...after.objects, ...before.objects]);
    this.#git = (folder, args) => git(folder, args, { env });
    this.#top = top;
    this.#before = before;
    this.#after = after;
  }

  async changes(): Promise<Change[]> {
    const changes: Change[][] = [];
    for (const { prefix, trees } of await this.#pairs(this.#before, this.#after, '')) {
      changes.push(
        await changesIn(await this.#diff('diff-tree', '-r', '-M', '-z', '--raw', '--numstat', ...trees), prefix),
      );
    }
    return changes.flat().sort((one, other) => (one.file.path < other.file.path ? -1 : 1));
  }

  /** All of it, as `git apply` takes it. It is in pieces, since making one string of megabytes holds up the terminals. */
  async patch(): Promise<string[]> {
    await using scratch = scratchFolder();
    const file = join(scratch.path, 'patch');
    const pieces: string[] = [];
    let length = 0;
    for (const { prefix, trees } of await this.#pairs(this.#before, this.#after, '')) {
      const prefixes = [`--src-prefix=a/${prefix}`, `--dst-prefix=b/${prefix}`];
      // The lines that name a rename take no prefix.
      await this.#diff('diff-tree', '-p', prefix ? '--no-renames' : '-M', `--output=${file}`, ...prefixes, ...trees);
      for await (const piece of createReadStream(file, { encoding: 'utf8', highWaterMark: 256 * 1024 })) {
        pieces.push(piece);
        length += piece.length;
        if (length > LONGEST_PATCH) {
          throw new Refusal('conflict', `The diff is over the limit of ${LONGEST_PATCH} characters. Read it with git.`);
        }
      }
    }
    return pieces;
  }

  /** One file's hunks, with this many unchanged lines around each. */
  async hunks({ file, sides }: Change, context: number): Promise<string> {
    if (file.is_binary) return '';
    if (sides.some(({ mode }) => mode === SUBMODULE_MODE)) return submoduleHunk(sides);
    const nothing = await this.#git(this.#top, ['hash-object', '-w', '--stdin']);
    const objects = sides.map((side) => (exists(side) ? side.object : nothing));
    const patch = await this.#diff('diff', `--unified=${context}`, ...objects);
    return /^@@ .*/ms.exec(patch)?.[0] ?? '';
  }

  #diff(command: string, ...args: string[]): Promise<string> {
    return this.#git(this.#top, [...SETTINGS, command, ...PLAIN, ...args, '--']);
  }

  async #pairs(before: Snapshot, after: Snapshot, prefix: string): Promise<Pair[]> {
    const pairs: Pair[] = [{ prefix, trees: [before.tree, after.tree] }];
    for (const inner of after.inner) {
      const pinned = inner.isRepository ? await this.#resolve(`${before.tree}:${inner.path}`) : null;
      const earlier =
        before.inner.find(({ path }) => path === inner.path) ??
        atCommit((pinned && (await this.#resolve(`${pinned}^{tree}`))) ?? (await emptyTree(this.#git, this.#top)));
      pairs.push(...(await this.#pairs(earlier, inner, `${prefix}${inner.path}/`)));
    }
    return pairs;
  }

  #resolve(name: string): Promise<string | null> {
    return orNull(this.#git(this.#top, ['rev-parse', '--verify', name]));
  }
}

function exists({ mode }: Side): boolean {
  return Number(mode) !== 0;
}

function submoduleHunk([before, after]: Change['sides']): string {
  const range = (side: Side): string => (exists(side) ? '1,1' : '0,0');
  const line = (sign: string, side: Side): string => (exists(side) ? `\n${sign}Subproject commit ${side.object}` : '');
  return `@@ -${range(before)} +${range(after)} @@${line('-', before)}${line('+', after)}`;
}

/** git prints a record for each file, and then its counts in the same order. A rename has two paths in both. */
async function changesIn(printed: string, prefix: string): Promise<Change[]> {
  const fields = printed.split('\0').reverse();
  const next = (): string => fields.pop() ?? '';
  const records = [];
  while (fields.at(-1)?.startsWith(':')) {
    const [oldMode = '', mode = '', oldObject = '', object = '', letters = ''] = next().slice(1).split(' ');
    const status = STATUSES[letters.charAt(0)] ?? 'modified';
    const old_path = status === 'renamed' ? prefix + next() : null;
    const sides = [
      { mode: oldMode, object: oldObject },
      { mode, object },
    ] as const;
    if (records.push({ status, old_path, path: prefix + next(), sides }) % FILES_PER_SLICE === 0) await nextSlice();
  }
  const changes: Change[] = [];
  for (const { sides, ...names } of records) {
    const [added, removed] = next().split('\t');
    if (names.old_path !== null) fields.splice(-2);
    const [before, after] = sides;
    const modes = sides.every(exists) && before.mode !== after.mode ? `${before.mode} → ${after.mode}` : null;
    const counts = { added: Number(added) || 0, removed: Number(removed) || 0, is_binary: added === '-' };
    const version = `${before.object.slice(0, 12)}${after.object.slice(0, 12)}`;
    if (changes.push({ file: { ...names, ...counts, modes, version }, sides }) % FILES_PER_SLICE === 0)
      await nextSlice();
  }
  return changes;
}
