/**
 * Codex's patches as unified diffs. A patch has no line numbers, so each change is looked for in its file, as Codex
 * does it. The changed lines are always the patch's own: the file only adds numbers and context.
 */
import { resolve } from 'node:path';
import { permission } from '../asks.ts';
import { textInside } from '../folder.ts';
import type { Ask } from '../hook-event.ts';
import { entries, type Rows } from '../rows.ts';
import { REPLACES_UNSEEN } from '../warnings.ts';

/** Codex takes a file's heading with space around it too. */
const FILE = /^\s*\*\*\* (Add|Update|Delete) File: (.+?)\s*$/;
const MOVE = /^\*\*\* Move to: (.+?)\s*$/;
const END_OF_FILE = '*** End of File';
const CONTEXT_LINES = 3;
/** Codex looks for the exact lines first, and then cares less and less about the space around them. */
const LIKENESSES: readonly ((line: string) => string)[] = [
  (line): string => line,
  (line): string => line.trimEnd(),
  (line): string => line.trim(),
];

interface FileChange {
  readonly verb: string;
  readonly path: string;
  readonly movedTo: string | undefined;
  readonly body: Rows;
}

interface Chunk {
  /** A line of the file that the change comes after, or empty. */
  readonly anchor: string;
  /** Each starts with a space, `-` or `+`. */
  readonly rows: Rows;
  readonly atEnd: boolean;
}

interface Hunk {
  /** Where it starts in the old file, counted from 0. */
  readonly start: number;
  readonly rows: Rows;
}

/** `folder` is the agent's own, and bounds what is read. The patch's paths start from `cwd`, which the hook gives. */
export function patchAsk(patch: string, folder: string | null, cwd: string | null): Ask | null {
  const changes = changesIn(patch).map((change) => ({
    ...change,
    old: folder === null ? null : linesOf(textInside(folder, resolve(folder, cwd ?? '', change.path))),
  }));
  const [first] = changes;
  if (!first) return null;
  // No row of a change is empty, so an empty line parts two files even where their hunks have no numbers.
  const diff = changes.map((change) => diffOf(change, change.old).join('\n')).join('\n\n');
  const warnings = changes.some(({ verb, old }) => verb === 'Add' && old === null) ? [REPLACES_UNSEEN] : [];
  const title = changes.length === 1 ? titleOf(first) : `Edit ${changes.length} files`;
  return { ...permission(title, first.path, diff, 'diff'), warnings };
}

function titleOf({ verb, path, movedTo }: FileChange): string {
  if (movedTo) return `Move ${path} to ${movedTo}`;
  return `${verb === 'Add' ? 'Write' : verb === 'Delete' ? 'Delete' : 'Edit'} ${path}`;
}

function changesIn(patch: string): FileChange[] {
  const rows = patch.split(/\r?\n/);
  const end = rows.findLastIndex((row) => row.trim() === '*** End Patch');
  let isInUpdate = false;
  // Within an update, a row that starts with a space is context, even if it reads like a heading.
  const opensFile = (row: string): boolean => {
    const [, verb] = (isInUpdate && row.startsWith(' ') ? null : FILE.exec(row)) ?? [];
    if (verb) isInUpdate = verb === 'Update';
    return verb !== undefined;
  };
  return entries(end < 0 ? rows : rows.slice(0, end), opensFile).flatMap(([heading = '', ...rest]) => {
    const [, verb, path] = FILE.exec(heading) ?? [];
    const [, movedTo] = MOVE.exec(rest[0] ?? '') ?? [];
    return verb && path ? { verb, path, movedTo, body: rest.slice(movedTo ? 1 : 0) } : [];
  });
}

/** `old` is null where the file cannot be read. */
function diffOf({ verb, path, movedTo, body }: FileChange, old: Rows | null): string[] {
  const header = [`--- ${path}`, `+++ ${verb === 'Delete' ? '/dev/null' : (movedTo ?? path)}`];
  if (verb !== 'Update') {
    // Adding a file that is there already replaces it.
    const rows = [...(old ?? []).map((line) => `-${line}`), ...body.filter((row) => row.startsWith('+'))];
    return [...header, ...numbered(rows.length > 0 ? [{ start: 0, rows }] : [])];
  }
  const chunks = chunksIn(body);
  const hunks = old && located(chunks, old);
  if (hunks) return [...header, ...numbered(withContext(hunks, old))];
  return [...header, ...chunks.flatMap(({ anchor, rows }) => [`@@ ${anchor}`.trimEnd(), ...rows])];
}

function chunksIn(body: Rows): Chunk[] {
  return entries(body, (row) => row.startsWith('@@')).map((rows) => {
    const anchor = rows[0]?.startsWith('@@') ? rows[0].slice('@@ '.length) : null;
    const changed = rows.slice(anchor === null ? 0 : 1).filter((row) => row !== END_OF_FILE);
    return { anchor: anchor ?? '', rows: changed.map((row) => row || ' '), atEnd: rows.includes(END_OF_FILE) };
  });
}

/** Null unless every chunk is found. One that only adds lines goes at the end of the file. */
function located(chunks: readonly Chunk[], old: Rows): Hunk[] | null {
  const hunks: Hunk[] = [];
  let from = 0;
  for (const { anchor, rows, atEnd } of chunks) {
    if (anchor !== '') {
      from = find([anchor], old, from) + 1;
      if (from === 0) return null;
    }
    const wanted = oldSide(rows).map((row) => row.slice(1));
    const start = wanted.length === 0 ? old.length : find(wanted, old, atEnd ? old.length - wanted.length : from);
    if (start < from) return null;
    if (wanted.length > 0) from = start + wanted.length;
    if (rows.length > 0) hunks.push({ start, rows });
  }
  return hunks.sort((a, b) => a.start - b.start);
}

function find(wanted: Rows, lines: Rows, from: number): number {
  for (const plain of LIKENESSES) {
    const [sought, among] = [wanted.map(plain), lines.map(plain)];
    const start = among.findIndex((_, y) => y >= from && sought.every((line, offset) => among[y + offset] === line));
    if (start >= 0) return start;
  }
  return -1;
}

/** Fills each hunk's context up from the file, short of the hunks beside it. */
function withContext(hunks: readonly Hunk[], old: Rows): Hunk[] {
  const context = (from: number, to: number): string[] => old.slice(from, to).map((line) => ` ${line}`);
  const isChange = (row: string): boolean => !row.startsWith(' ');
  let shownTo = 0;
  return hunks.map(({ start, rows }, index) => {
    const end = start + oldSide(rows).length;
    const lacking = (has: number): number => Math.max(CONTEXT_LINES - has, 0);
    const top = Math.max(start - lacking(rows.findIndex(isChange)), shownTo);
    shownTo = Math.min(end + lacking(rows.toReversed().findIndex(isChange)), hunks[index + 1]?.start ?? old.length);
    return { start: top, rows: [...context(top, start), ...rows, ...context(end, shownTo)] };
  });
}

function numbered(hunks: readonly Hunk[]): string[] {
  // A range with no lines names the line before it.
  const range = (start: number, count: number): string => `${count === 0 ? start : start + 1},${count}`;
  let shift = 0;
  return hunks.flatMap(({ start, rows }) => {
    const [before, after] = [oldSide(rows).length, rows.filter((row) => !row.startsWith('-')).length];
    const heading = `@@ -${range(start, before)} +${range(start + shift, after)} @@`;
    shift += after - before;
    return [heading, ...rows];
  });
}

function oldSide(rows: Rows): Rows {
  return rows.filter((row) => !row.startsWith('+'));
}

function linesOf(text: string | null): Rows | null {
  if (text === null) return null;
  return text === '' ? [] : text.replace(/\n$/, '').split('\n');
}
