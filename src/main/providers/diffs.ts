/** Writes unified diffs, and finds the paths in those that agents write. Pure. */
import { diffLines, structuredPatch } from 'diff';

/** Diffing is quadratic and holds up the terminals. A bigger change shows all old text removed and all new added. */
const MAX_CHANGED_LINES = 500;
const CONTEXT_LINES = 3;
const HUNK = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
/** The lines that name a file in a patch of Codex's. */
const PATCH_HEADER = /^(\*\*\* (?:(?:Add|Update|Delete) File|Move to): )(.+)$/;

/** A line break in a name would let the name pass for lines of the diff. */
export function headerOf(path: string): string[] {
  const name = /[\r\n]/.test(path) ? JSON.stringify(path) : path;
  return [`--- ${name}`, `+++ ${name}`];
}

/** For a piece of a file whose place is not known, so that it has no line numbers. */
export function pieceDiff(path: string, before: string, after: string): string {
  const changes = diffLines(before, after, { maxEditLength: MAX_CHANGED_LINES });
  const rows = changes
    ? changes.flatMap(({ added, removed, value }) => marked(added ? '+' : removed ? '-' : ' ', value))
    : [...marked('-', before), ...marked('+', after)];
  return [...headerOf(path), ...rows].join('\n');
}

/** The rows below the header of a diff between two whole files. */
export function hunksOf(before: string, after: string): string[] {
  const range = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;
  const patch = structuredPatch('', '', before, after, '', '', {
    context: CONTEXT_LINES,
    maxEditLength: MAX_CHANGED_LINES,
  });
  if (patch) {
    return patch.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
      ...lines,
    ]);
  }
  const [removed, added] = [marked('-', before), marked('+', after)];
  return [`@@ -${range(1, removed.length)} +${range(1, added.length)} @@`, ...removed, ...added];
}

/** Renames the files in a diff's headers. A hunk's lines are counted, since a removed `-- x` looks like a header. */
export function withPaths(diff: string, rename: (path: string) => string): string {
  const rows = diff.split('\n');
  const renamed = (row: string): string =>
    row.slice(4) === '/dev/null' ? row : row.slice(0, 4) + rename(row.slice(4));
  let [oldLeft, newLeft] = [0, 0];
  for (let y = 0; y < rows.length; y++) {
    const [row = '', next = ''] = [rows[y], rows[y + 1]];
    const [hunk, oldCount = 1, newCount = 1] = HUNK.exec(row) ?? [];
    const [, lead, path] = PATCH_HEADER.exec(row) ?? [];
    if (hunk) {
      [oldLeft, newLeft] = [Number(oldCount), Number(newCount)];
    } else if (path) {
      rows[y] = lead + rename(path);
    } else if (oldLeft > 0 || newLeft > 0) {
      if (/^[- ]|^$/.test(row)) oldLeft--;
      if (/^[+ ]|^$/.test(row)) newLeft--;
    } else if (row.startsWith('--- ') && next.startsWith('+++ ') && !diff.startsWith('*** ')) {
      rows.splice(y++, 2, renamed(row), renamed(next));
    }
  }
  return rows.join('\n');
}

function marked(mark: string, text: string): string[] {
  const lines = text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/);
  return lines.map((line) => mark + line);
}
