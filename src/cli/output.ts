/** What a command prints. Agents' text is untrusted, so nothing reaches a person's terminal but through `plain`. */
import { stripVTControlCharacters } from 'node:util';
import stringWidth from 'string-width';

export interface OutputOptions {
  readonly json?: true;
}

export type Cell = string | number | null | undefined;

const GAP = '  ';
const EXCERPT_WIDTH = 60;

/** Prints the value for a script, or the words for a person. */
export function print({ json }: OutputOptions, value: unknown, words: string): void {
  if (json) console.log(JSON.stringify(value));
  else if (words !== '') console.log(plain(words));
}

/** Only an exact patch applies, so one that is piped on is left as it is. */
export function printPatch(options: OutputOptions, found: { diff: string }): void {
  if (options.json || process.stdout.isTTY) print(options, found, found.diff.trimEnd());
  else process.stdout.write(found.diff);
}

/** Progress and hints go to standard error, so that a reply can be piped. */
export function note({ json }: OutputOptions, words: string): void {
  if (!json) console.error(plain(words));
}

/** Without escapes, control characters or direction overrides, which could make the text look like other text. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\t\n]|\p{Bidi_Control}/gu, '');
}

/** The start of a text, on one line. */
export function excerpt(text: string): string {
  let shown = '';
  for (const { segment } of new Intl.Segmenter().segment(oneLine(text))) {
    if (stringWidth(shown + segment) > EXCERPT_WIDTH) return `${shown}…`;
    shown += segment;
  }
  return shown;
}

export function table(headings: string[], rows: Cell[][], whenEmpty: string): string {
  return rows.length === 0 ? whenEmpty : columns([headings, ...rows]);
}

/** A name and its value on each line. One with no value is left out. */
export function fields(values: Record<string, Cell>): string {
  return columns(Object.entries(values).filter(([, value]) => (value ?? '') !== ''));
}

export function columns(rows: Cell[][]): string {
  const cells = rows.map((row) => row.map((cell) => oneLine(String(cell ?? '-'))));
  const widths = (cells[0] ?? []).map((_, column) => Math.max(...cells.map((row) => stringWidth(row[column] ?? ''))));
  const pad = (cell: string, column: number): string => cell + ' '.repeat((widths[column] ?? 0) - stringWidth(cell));
  return cells.map((row) => row.map(pad).join(GAP).trimEnd()).join('\n');
}

export function indented(text: string): string {
  return text.replace(/^(?=.)/gm, '    ');
}

/** Blocks of text with a blank line between them. */
export function paragraphs(...blocks: (string | null | undefined | false)[]): string {
  return blocks.filter(Boolean).join('\n\n');
}

/** An ISO time as the local date and time. Swedish is the locale that writes those in ISO's order. */
export function localTime(time: string): string {
  return new Date(time).toLocaleString('sv');
}

function oneLine(text: string): string {
  return plain(text).replace(/\s+/g, ' ').trim();
}
