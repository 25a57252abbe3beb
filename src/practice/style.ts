/** Colour and width. Only the terminal's own palette is used, so the agent follows the theme. */
import { styleText } from 'node:util';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';

export type Style = Parameters<typeof styleText>[0];

/** Styles are kept even under `NO_COLOR`: a placeholder is told from a draft by being dim. */
export function styled(style: Style, text: string): string {
  return styleText(style, text, { validateStream: false });
}

/** Wraps each line at spaces, keeping its indentation. */
export function wrap(text: string, width: number): string[] {
  return text.split('\n').flatMap((line) => {
    const indent = ' '.repeat(Math.min(line.search(/[^ ]|$/), Math.floor(width / 2)));
    const rows = wrapAnsi(line.replaceAll('\t', '  '), Math.max(1, width - indent.length), { hard: true });
    return rows.split('\n').map((row) => indent + row);
  });
}

/** One row of plain text, with an ellipsis where there is more. */
export function truncate(text: string, width: number): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return stringWidth(line) <= width ? line : `${wrapAnsi(line, width - 1, { hard: true }).split('\n')[0]}…`;
}
