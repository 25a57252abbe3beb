/** The shapes that rows of a screen make: indents, paragraphs, entries and numbered lists. */

export type Rows = readonly string[];

export function indentOf(row: string): number {
  return row.length - row.trimStart().length;
}

export function withoutTrailingBlanks(rows: Rows): Rows {
  return rows.slice(0, rows.findLastIndex((row) => row !== '') + 1);
}

/** The runs of rows that blank rows set apart. */
export function paragraphs(rows: Rows): Rows[] {
  return entries(rows, (row, y) => row !== '' && !rows[y - 1]).map((paragraph) => withoutTrailingBlanks(paragraph));
}

export function lastParagraph(rows: Rows): Rows {
  return paragraphs(rows).at(-1) ?? [];
}

/** Splits before each row that opens an entry. Rows above the first one belong to an entry that has scrolled off. */
export function entries(rows: Rows, opens: (row: string, y: number) => boolean): Rows[] {
  const found: string[][] = [];
  rows.forEach((row, y) => {
    if (opens(row, y) || (found.length === 0 && row !== '')) found.push([]);
    found.at(-1)?.push(row);
  });
  return found;
}

/** Rows as one line, so that wording reads the same wherever it wraps. */
export function unwrapped(rows: Rows): string {
  return rows.join(' ').replace(/\s+/g, ' ').trim();
}

/** Rows as text, without the margin that they share or blank rows at either end. */
export function dedented(rows: Rows): string {
  const margin = Math.min(...rows.filter((row) => row !== '').map(indentOf));
  const first = rows.findIndex((row) => row !== '');
  return withoutTrailingBlanks(rows.slice(first))
    .map((row) => row.slice(margin))
    .join('\n');
}

export interface Option {
  /** Its number, which is also the key that picks it. */
  readonly key: string;
  /** The rest of its first row. */
  readonly label: string;
  readonly highlighted: boolean;
}

export interface Menu {
  /** The row of the first option in view. */
  readonly top: number;
  readonly options: readonly Option[];
}

/**
 * The lowest list of options that count up by one. `pattern` captures an option's `pointer`, `key` and `label`, and
 * pins its indent, which keeps out any list in the text around it.
 */
export function lastMenu(rows: Rows, pattern: RegExp): Menu | null {
  const options: Option[] = [];
  let top = rows.length;
  for (let y = rows.length - 1; y >= 0; y--) {
    const { pointer = '', key, label = '' } = pattern.exec(rows[y] ?? '')?.groups ?? {};
    if (key === undefined) continue;
    const below = options.at(-1);
    if (below && Number(key) !== Number(below.key) - 1) break;
    options.push({ key, label, highlighted: pointer.trim() !== '' });
    top = y;
  }
  return options.length === 0 ? null : { top, options: options.reverse() };
}
