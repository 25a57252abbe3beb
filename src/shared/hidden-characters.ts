/** What the user approves must be what the user saw. */

/** A stretch of text, or the words that stand in for one that could not be seen. */
export interface Run {
  readonly text: string;
  readonly hidden: boolean;
}

/**
 * Characters that draw nothing, move the text around or pass for a plain space (U+2800 is the blank Braille cell), and
 * accents stacked so high that they cover other lines. A tab is left as it is.
 */
export const HIDDEN = /(?![\t ])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]|(?<=\p{M}{4})\p{M}/u;
/** Wider than code is indented, and enough to push what follows out of sight. */
const PADDING = /[ \t]{48,}|(?: {0,47}\t){12}[ \t]*/u;
const DISGUISE = new RegExp(`(${HIDDEN.source}|${PADDING.source})`, 'u');
/** Code has two blank lines in a row, and more could pass for the end of the text. */
export const MOST_BLANK_LINES = 2;

/** Splits a line into runs, with each hidden character replaced by its code point, and padding by its length. */
export function splitHidden(line: string): Run[] {
  return line
    .split(DISGUISE)
    .map((text, index) => (index % 2 ? { text: nameOf(text), hidden: true } : { text, hidden: false }))
    .filter(({ text }) => text !== '');
}

/** The runs of each line. A stretch of blank lines becomes one that counts them. */
export function splitLines(text: string): Run[][] {
  const shown: Run[][] = [];
  let blanks: string[] = [];
  const endBlanks = (): void => {
    if (blanks.length > MOST_BLANK_LINES) shown.push([{ text: `${blanks.length} blank lines`, hidden: true }]);
    else shown.push(...blanks.map(splitHidden));
    blanks = [];
  };
  for (const line of text.split('\n')) {
    if (/^[ \t]*$/.test(line)) {
      blanks.push(line);
    } else {
      endBlanks();
      shown.push(splitHidden(line));
    }
  }
  endBlanks();
  return shown;
}

/** For where there is only plain text. A line break is spelt out too. */
export function speltLine(line: string): string {
  return joined(splitHidden(line));
}

export function spelt(text: string): string {
  return splitLines(text).map(joined).join('\n');
}

function joined(runs: Run[]): string {
  return runs.map(({ text, hidden }) => (hidden ? `<${text}>` : text)).join('');
}

function nameOf(hidden: string): string {
  if (/^[ \t]/.test(hidden)) return `${hidden.length} ${hidden.includes('\t') ? 'blanks' : 'spaces'}`;
  return `U+${hidden.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
}
