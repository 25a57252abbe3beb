/** What the user approves must be what the user saw. */

/** Characters that draw nothing, move the text around or pass for a plain space. A tab is left as it is. */
const HIDDEN = /((?![\t ])[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}])/u;

/** Splits a line into runs, with each hidden character replaced by its code point. */
export function splitHidden(line: string): { text: string; hidden: boolean }[] {
  return line
    .split(HIDDEN)
    .map((text, index) => (index % 2 ? { text: codePointOf(text), hidden: true } : { text, hidden: false }))
    .filter(({ text }) => text !== '');
}

function codePointOf(character: string): string {
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
}
