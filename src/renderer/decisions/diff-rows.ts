/** Reads a unified diff into numbered rows. A line that is not understood becomes a note, so that none is dropped. */
import { MOST_BLANK_LINES } from '../../shared/hidden-characters.ts';

export interface CodeRow {
  kind: 'code';
  sign: '+' | '-' | ' ';
  text: string;
  /** In the old file for a removed line, and otherwise in the new. Null where the diff has no hunk header. */
  number: number | null;
  /** How many blank lines the row stands for, where there are too many to draw. */
  blanks?: number;
}
export type DiffRow = CodeRow | { kind: 'gap' | 'note'; text: string };

export interface FileDiff {
  /** The old path and the new, or one if they are the same. Empty where the diff has no file header. */
  paths: string[];
  rows: DiffRow[];
}

const HUNK_HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@ ?(.*)$/s;

export function readDiff(diff: string): FileDiff[] {
  const lines = diff.replace(/\n$/, '').split('\n');
  let file: FileDiff = { paths: [], rows: [] };
  const files = [file];
  let hunk: { old: number; new: number; oldLeft: number; newLeft: number } | null = null;

  for (let index = 0; index < lines.length; index++) {
    const [line = '', next = '', third = ''] = lines.slice(index, index + 3);
    const isCounted = hunk !== null && (hunk.oldLeft > 0 || hunk.newLeft > 0);
    // A removed "-- a" above an added "++ b" looks the same, and must not pass for the start of another file.
    const mayStartFile = index === 0 || (hunk ? !isCounted : lines[index - 1] === '' || HUNK_HEADER.test(third));
    const sign = line[0] ?? ' ';
    if (line === '' && !isCounted && isFileHeader(next, third)) continue;
    if (mayStartFile && isFileHeader(line, next)) {
      file = { paths: [...new Set([line.slice(4), next.slice(4)])], rows: [] };
      files.push(file);
      hunk = null;
      index++;
    } else if (line.startsWith('@@')) {
      const [header, old, oldLeft = 1, start, newLeft = 1, text = line.slice(2).trim()] = HUNK_HEADER.exec(line) ?? [];
      hunk = header
        ? { old: Number(old), new: Number(start), oldLeft: Number(oldLeft), newLeft: Number(newLeft) }
        : null;
      if (text || file.rows.length > 0) file.rows.push({ kind: 'gap', text });
    } else if (sign === '+' || sign === '-' || sign === ' ') {
      const number = hunk && isCounted ? hunk[sign === '-' ? 'old' : 'new'] : null;
      file.rows.push({ kind: 'code', sign, text: line.slice(1), number });
      if (hunk && sign !== '+') [hunk.old, hunk.oldLeft] = [hunk.old + 1, hunk.oldLeft - 1];
      if (hunk && sign !== '-') [hunk.new, hunk.newLeft] = [hunk.new + 1, hunk.newLeft - 1];
    } else {
      file.rows.push({ kind: 'note', text: line });
    }
  }
  return files
    .filter(({ paths, rows }) => paths.length + rows.length > 0)
    .map(({ paths, rows }) => ({ paths, rows: countBlanks(rows) }));
}

function isFileHeader(first: string, second: string): boolean {
  return first.startsWith('--- ') && second.startsWith('+++ ');
}

/** A stretch of blank lines could pass for the end of the change. */
function countBlanks(rows: DiffRow[]): DiffRow[] {
  const shown: DiffRow[] = [];
  let blanks: CodeRow[] = [];
  const endBlanks = (): void => {
    const [first] = blanks;
    if (first && blanks.length > MOST_BLANK_LINES) shown.push({ ...first, blanks: blanks.length });
    else shown.push(...blanks);
    blanks = [];
  };
  for (const row of rows) {
    const isBlank = row.kind === 'code' && /^[ \t]*$/.test(row.text);
    if (!isBlank || row.sign !== blanks[0]?.sign) endBlanks();
    (isBlank ? blanks : shown).push(row);
  }
  endBlanks();
  return shown;
}
