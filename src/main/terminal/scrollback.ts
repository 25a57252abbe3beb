/**
 * Rows of a screen as text with colours, one string for each line that the program wrote, however it was wrapped.
 * xterm.js's own serializer makes an object of every cell, and takes ten times as long.
 */
import type { IBuffer, IBufferCell } from '@xterm/headless';

/** A row as xterm.js has it beyond its published types. Two cells look alike if both of their numbers are equal. */
export interface Row {
  readonly isWrapped: boolean;
  getFg(x: number): number;
  getBg(x: number): number;
  getWidth(x: number): number;
  hasContent(x: number): number;
  getNoBgTrimmedLength(): number;
  translateToString(trimRight: boolean, from: number, to: number): string;
}

const PLAIN = '\x1b[0m';
const STYLES = [
  ['isBold', 1],
  ['isDim', 2],
  ['isItalic', 3],
  ['isUnderline', 4],
  ['isBlink', 5],
  ['isInverse', 7],
  ['isInvisible', 8],
  ['isStrikethrough', 9],
  ['isOverline', 53],
] as const;

/** The lines in the first `count` rows. `rowAt` gives the same rows as `buffer`. */
export function linesOf(buffer: IBuffer, rowAt: (y: number) => Row | undefined, count: number, cols: number): string[] {
  const lines: string[] = [];
  const cell = buffer.getNullCell();
  let pieces: string[] = [];
  let [fg, bg] = [0, 0];
  for (let y = 0, row = rowAt(0); y < count && row; row = rowAt(++y)) {
    const next = y + 1 < count ? rowAt(y + 1) : undefined;
    const end = next?.isWrapped ? wrappedLength(row, next, cols) : Math.min(row.getNoBgTrimmedLength(), cols);
    let from = 0;
    for (let x = 0; x < end; x++) {
      if ((row.getFg(x) === fg && row.getBg(x) === bg) || row.getWidth(x) === 0) continue;
      buffer.getLine(y)?.getCell(x, cell);
      pieces.push(row.translateToString(false, from, x), styleOf(cell));
      [from, fg, bg] = [x, row.getFg(x), row.getBg(x)];
    }
    pieces.push(row.translateToString(false, from, end));
    if (next?.isWrapped) continue;
    lines.push(pieces.join('') + (fg === 0 && bg === 0 ? '' : PLAIN));
    [pieces, fg, bg] = [[], 0, 0];
  }
  return lines;
}

/** A wide character that did not fit leaves the last cell of its row empty, and that is no space in the line. */
function wrappedLength(row: Row, next: Row, cols: number): number {
  const isFiller = next.getWidth(0) === 2 && row.getWidth(cols - 1) === 1 && !row.hasContent(cols - 1);
  return isFiller ? cols - 1 : cols;
}

function styleOf(cell: IBufferCell): string {
  const styles = STYLES.filter(([has]) => cell[has]()).map(([, code]) => code);
  const fg = cell.isFgDefault() ? [] : colourOf(30, cell.getFgColor(), cell.getFgColorMode(), cell.isFgRGB());
  const bg = cell.isBgDefault() ? [] : colourOf(40, cell.getBgColor(), cell.getBgColorMode(), cell.isBgRGB());
  return `\x1b[${[0, ...styles, ...fg, ...bg].join(';')}m`;
}

/** xterm.js's mode for a colour that was chosen by one of the sixteen short codes. */
const NAMED_COLOUR = 0x1000000;

/** `base` is 30 for the foreground and 40 for the background. */
function colourOf(base: number, colour: number, mode: number, isRgb: boolean): number[] {
  if (isRgb) return [base + 8, 2, colour >> 16, (colour >> 8) & 0xff, colour & 0xff];
  if (mode !== NAMED_COLOUR) return [base + 8, 5, colour];
  return [colour < 8 ? base + colour : base + 52 + colour];
}
