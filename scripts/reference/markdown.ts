export function code(text: string): string {
  return `\`${text}\``;
}

/** A link to a heading, by the anchor that GitHub gives it. */
export function link(text: string, heading = text, page = ''): string {
  const anchor = heading.toLowerCase().replace(/[^\w -]/g, '');
  return `[${text}](${page}#${anchor.replaceAll(' ', '-')})`;
}

/** "a, b or c" */
export function either(choices: string[]): string {
  return choices.length > 1 ? `${choices.slice(0, -1).join(', ')} or ${choices.at(-1)}` : choices.join('');
}

/** Joins descriptions from the source, which come with or without a capital and a full stop. */
export function sentences(...parts: (string | false | undefined)[]): string {
  return parts
    .filter((part): part is string => Boolean(part))
    .map((part) => part.replace(/^[a-z]/, (first) => first.toUpperCase()).replace(/\.?$/, '.'))
    .map((part) => part.replace(/`[^`]*`|</g, (found) => (found === '<' ? '&lt;' : found)))
    .join(' ');
}

/** Leaves out a column with nothing in it. Cells are not padded, so that a change to one row is one line of a diff. */
export function table(headings: string[], rows: string[][]): string {
  if (rows.length === 0) return '';
  const line = (cells: string[]): string => {
    const shown = cells.filter((_, column) => rows.some((row) => row[column]));
    return `| ${shown.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  };
  return [headings, headings.map(() => '---'), ...rows].map(line).join('\n');
}
