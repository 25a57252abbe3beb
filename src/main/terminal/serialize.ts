/**
 * An emulator's state as output that brings a fresh one to the same state. xterm.js's own add-on for this takes ten
 * times as long, and loses styles that the screen rules read, such as bold after dim.
 */
import type { IBuffer, IBufferCell, IMarker, IModes, Terminal } from '@xterm/headless';
import { COUNT_CLUSTERS, countsClusters } from '../../shared/cluster-widths.ts';

/** A row beyond its published type. Two cells look alike if both of their numbers are equal. */
interface Row {
  readonly isWrapped: boolean;
  getFg(x: number): number;
  getBg(x: number): number;
  loadCell(x: number, into: IBufferCell): unknown;
  getWidth(x: number): number;
  hasContent(x: number): number;
  getNoBgTrimmedLength(): number;
  translateToString(trimRight: boolean, from: number, to: number): string;
}

interface InnerBuffer {
  readonly lines: { get(y: number): Row | undefined; trimStart(count: number): void };
  /** The first row of the screen, and the first that is in view. */
  ybase: number;
  ydisp: number;
  /** The first and last rows that scroll, counted from 0. */
  readonly scrollTop: number;
  readonly scrollBottom: number;
  /** Where the cursor was saved. The row is counted from the top of the scrollback. */
  readonly savedX: number;
  savedY: number;
  /** The marker follows that row through trimming and reflow. */
  addMarker(y: number): IMarker;
}

/** What xterm.js has beyond its published types, which is why its version is pinned. */
export interface Emulator extends Terminal {
  readonly _core: {
    /** Sound as long as no parser handler is asynchronous. */
    writeSync(data: string): void;
    readonly coreService: { readonly isCursorHidden: boolean };
    readonly coreMouseService: { readonly activeEncoding: string };
    readonly _charsetService: { readonly charset: unknown };
    readonly buffers: { readonly normal: InnerBuffer; readonly alt: InnerBuffer };
    readonly _inputHandler: { readonly _curAttrData: IBufferCell; readonly _parser: { readonly currentState: number } };
  };
}

const PLAIN = '\x1b[0m';
const ERASE_REST = '\x1b[K';
const ALTERNATE_SCREEN = '\x1b[?1049h\x1b[H';
const SAVE_CURSOR = '\x1b7';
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
/** xterm.js's mode for a colour that was chosen by one of the sixteen short codes. */
const NAMED_COLOUR = 0x1000000;
const MODES = {
  applicationCursorKeysMode: '?1',
  applicationKeypadMode: '?66',
  bracketedPasteMode: '?2004',
  insertMode: '4',
  reverseWraparoundMode: '?45',
  sendFocusMode: '?1004',
} satisfies Partial<Record<keyof IModes, string>>;
const MOUSE_MODES = { none: null, x10: '?9', vt200: '?1000', drag: '?1002', any: '?1003' };

/** Output that puts these lines into the scrollback of an empty screen, and leaves the screen empty. */
export function scrolledOff(lines: readonly string[], rows: number): string {
  return lines.length === 0 ? '' : `${lines.join('\r\n')}${'\r\n'.repeat(rows)}\x1b[H`;
}

/** The main screen from row `first` of its buffer on, the alternate screen if that shows, the cursor and the modes. */
export function screenOf(emulator: Emulator, first: number): string {
  const { buffer, modes, rows, _core: core } = emulator;
  const { normal, alternate, active } = buffer;
  const { scrollTop, scrollBottom, savedX, savedY } = innerOf(emulator, active);
  const drawn = (of: IBuffer, from: number): string => {
    const lines = linesOf(emulator, of, from, of.length);
    // Only rows that come from the scrollback need the empty ones below them, which push them off the screen.
    return (from < of.baseY ? lines : withoutBlankEnd(lines)).join('\r\n');
  };
  const switchedOn = [
    ...Object.entries(MODES).map(([mode, code]) => modes[mode as keyof IModes] && code),
    MOUSE_MODES[modes.mouseTrackingMode],
    core.coreMouseService.activeEncoding === 'SGR' && '?1006',
  ];
  const pen = styleOf(core._inputHandler._curAttrData);
  return [
    drawn(normal, first),
    active.type === 'alternate' && moveTo(normal.cursorX, normal.cursorY) + ALTERNATE_SCREEN,
    countsClusters(emulator) && COUNT_CLUSTERS,
    active.type === 'alternate' && drawn(alternate, 0),
    (savedX > 0 || savedY > active.baseY) && moveTo(savedX, Math.max(0, savedY - active.baseY)) + SAVE_CURSOR,
    (scrollTop > 0 || scrollBottom < rows - 1) && `\x1b[${scrollTop + 1};${scrollBottom + 1}r`,
    modes.originMode && '\x1b[?6h',
    cursorOf(emulator, modes.originMode ? scrollTop : 0),
    pen !== PLAIN && pen,
    core.coreService.isCursorHidden && '\x1b[?25l',
    !modes.wraparoundMode && '\x1b[?7l',
    ...switchedOn.map((code) => code && `\x1b[${code}h`),
  ]
    .filter(Boolean)
    .join('');
}

/** The rows from `from` up to `to` as text with styles: one string for each line that was written, however it wrapped. */
export function linesOf(emulator: Emulator, buffer: IBuffer, from: number, to: number): string[] {
  const [rows, cell] = [innerOf(emulator, buffer).lines, buffer.getNullCell()];
  const lines: string[] = [];
  let pieces: string[] = [];
  let [fg, bg] = [0, 0];
  for (let y = from, row = rows.get(y); y < to && row; row = rows.get(++y)) {
    const next = y + 1 < to ? rows.get(y + 1) : undefined;
    const end = lengthOf(row, next, emulator.cols);
    let start = 0;
    for (let x = 0; x < end; x++) {
      if ((row.getFg(x) === fg && row.getBg(x) === bg) || row.getWidth(x) === 0) continue;
      row.loadCell(x, cell);
      pieces.push(row.translateToString(false, start, x), styleOf(cell));
      [start, fg, bg] = [x, row.getFg(x), row.getBg(x)];
    }
    pieces.push(row.translateToString(false, start, end));
    if (next?.isWrapped) continue;
    if (fg !== 0 || bg !== 0) pieces.push(PLAIN);
    // A row that a wrap scrolls in is filled with the background of that moment.
    if (row.isWrapped && end < emulator.cols) pieces.push(ERASE_REST);
    lines.push(pieces.join(''));
    [pieces, fg, bg] = [[], 0, 0];
  }
  return lines;
}

/** Plain text would now begin an empty row at the bottom of the main screen, wrap at its edge, and scroll all of it. */
export function isOnFreshLastRow(emulator: Emulator): boolean {
  const { buffer, modes, rows, _core: core } = emulator;
  const { type, cursorX, cursorY, baseY } = buffer.active;
  const { lines, scrollTop, scrollBottom } = core.buffers.normal;
  const { _curAttrData: pen, _parser: parser } = core._inputHandler;
  const row = lines.get(baseY + cursorY);
  const isThere = type === 'normal' && cursorX === 0 && cursorY === rows - 1;
  const isFresh = row?.getNoBgTrimmedLength() === 0 && !row.isWrapped;
  const scrolls = scrollTop === 0 && scrollBottom === rows - 1 && modes.wraparoundMode && !modes.insertMode;
  const isPlain = pen.isAttributeDefault() && !core._charsetService.charset && parser.currentState === 0;
  return isThere && isFresh && scrolls && isPlain;
}

/** Takes the oldest rows out of the main buffer's scrollback, as xterm.js does when it erases all of them. */
export function dropFirstRows({ _core: { buffers } }: Emulator, count: number): void {
  const { normal } = buffers;
  normal.lines.trimStart(count);
  for (const row of ['ybase', 'ydisp', 'savedY'] as const) normal[row] = Math.max(0, normal[row] - count);
}

export function withoutBlankEnd(lines: string[]): string[] {
  return lines.slice(0, lines.findLastIndex((line) => line !== '') + 1);
}

/** How many of a row's cells must be written. */
function lengthOf(row: Row, next: Row | undefined, cols: number): number {
  const lastWidth = row.getWidth(cols - 1);
  // A wide character that did not fit leaves the last cell empty, and that is no space in the line.
  if (next?.isWrapped) return lastWidth === 1 && !row.hasContent(cols - 1) && next.getWidth(0) === 2 ? cols - 1 : cols;
  // One that a resize has cut in half would wrap.
  const written = Math.min(row.getNoBgTrimmedLength(), lastWidth === 2 ? cols - 1 : cols);
  // A wrapped row exists only once something has been written on it.
  return Math.max(written, Number(row.isWrapped));
}

/** After the last cell of a row, the cursor waits beyond the edge. Only writing that cell again puts it there. */
function cursorOf({ buffer: { active }, cols }: Emulator, top: number): string {
  const { cursorX, cursorY, baseY } = active;
  const row = active.getLine(baseY + cursorY);
  const x = row?.getCell(cols - 1)?.getWidth() === 0 ? cols - 2 : cols - 1;
  const last = cursorX >= cols && row?.getCell(x);
  if (!last) return moveTo(cursorX, cursorY - top);
  return moveTo(x, cursorY - top) + styleOf(last) + (last.getChars() || ' ') + PLAIN;
}

function innerOf({ _core: { buffers } }: Emulator, { type }: IBuffer): InnerBuffer {
  return type === 'normal' ? buffers.normal : buffers.alt;
}

function moveTo(x: number, y: number): string {
  return `\x1b[${y + 1};${x + 1}H`;
}

function styleOf(cell: IBufferCell): string {
  let codes = '0';
  for (const [has, code] of STYLES) if (cell[has]()) codes += `;${code}`;
  if (!cell.isFgDefault()) codes += colourOf(30, cell.getFgColor(), cell.getFgColorMode(), cell.isFgRGB());
  if (!cell.isBgDefault()) codes += colourOf(40, cell.getBgColor(), cell.getBgColorMode(), cell.isBgRGB());
  return `\x1b[${codes}m`;
}

/** `base` is 30 for the foreground and 40 for the background. */
function colourOf(base: number, colour: number, mode: number, isRgb: boolean): string {
  if (isRgb) return `;${base + 8};2;${colour >> 16};${(colour >> 8) & 0xff};${colour & 0xff}`;
  if (mode !== NAMED_COLOUR) return `;${base + 8};5;${colour}`;
  return `;${colour < 8 ? base + colour : base + 52 + colour}`;
}
