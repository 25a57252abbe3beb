/** `path:line` in a terminal, wherever that file exists. */

import type { IBufferCellPosition, IBufferRange, Terminal } from '@xterm/xterm';
import { type FilePlace, type Mention, mentionsIn } from '../../shared/file-places.ts';
import { HERE, hostOf } from '../../shared/host-names.ts';
import { request } from '../app/bridge.ts';
import { announce, complain } from '../app/toast.tsx';
import { reveal } from '../layout/dock.ts';
import { placeBeside } from '../layout/drive.ts';
import { receive, workspaceOf } from '../workspaces/store.ts';

/** A line can wrap over the whole scrollback. No path reaches further than this from the row that is asked about. */
const REACH_CELLS = 1024;
/** As many as the core is willing to look for at once. */
const MOST_PATHS = 1000;

export interface FileLink {
  /** Its path is absolute. */
  readonly place: FilePlace;
  readonly range: IBufferRange;
}

/** A line as it was printed, before it wrapped, with the first and the last cell of each of its UTF-16 units. */
interface PrintedLine {
  text: string;
  readonly cells: { readonly first: IBufferCellPosition; readonly last: IBufferCellPosition }[];
}

/** The links that touch a row of the buffer, which counts from 1 as xterm.js's ranges do. */
export async function fileLinksAt(xterm: Terminal, agent: string, row: number): Promise<FileLink[]> {
  const { text, cells } = printedLine(xterm, row);
  const rangeOf = ({ start, end }: Mention): IBufferRange =>
    ({ start: cells[start]?.first, end: cells[end - 1]?.last }) as IBufferRange;
  const isOnRow = ({ start, end }: IBufferRange): boolean => start.y <= row && row <= end.y;
  const mentions = mentionsIn(text).filter((readings) => readings.map(rangeOf).some(isOnRow));
  const paths = [...new Set(mentions.flat().map(({ path }) => path))].slice(0, MOST_PATHS);
  if (paths.length === 0) return [];

  const { files } = await request('editor.find', { agent, paths });
  return mentions.flatMap((readings) => {
    const real = readings.flatMap((reading) => {
      const [path, { line, column }] = [files[paths.indexOf(reading.path)], reading];
      return path ? { place: { path, line, column }, range: rangeOf(reading) } : [];
    });
    return real.slice(0, 1).filter(({ range }) => isOnRow(range));
  });
}

/** A terminal editor gets a tab next to the pane, and the keyboard. */
export function openFile(agent: string, place: FilePlace): void {
  const host = hostOf(agent);
  const opening = request('editor.open', { pane: agent, ...place, from_afar: host !== HERE }).then(({ id }) => ({
    id: id ?? '',
  }));
  receive(host, opening, ({ id }) => {
    placeBeside(id, agent, 'within');
    return workspaceOf(agent)?.id;
  }).then((id) => id && reveal(id), complain);
}

/** The keyboard's way to a link. The user chooses which by scrolling. */
export async function openLastFileInView(xterm: Terminal, agent: string): Promise<void> {
  const top = xterm.buffer.active.viewportY;
  for (let row = top + xterm.rows; row > top; row--) {
    const link = (await fileLinksAt(xterm, agent, row)).at(-1);
    if (link) return openFile(agent, link.place);
  }
  announce('Nothing in view names a file and a line.');
}

function printedLine({ buffer: { active }, cols }: Terminal, row: number): PrintedLine {
  const continues = (y: number): boolean => active.getLine(y - 1)?.isWrapped ?? false;
  const reach = Math.ceil(REACH_CELLS / cols);
  let [top, bottom] = [row, row];
  while (top > row - reach && continues(top)) top--;
  while (bottom < row + reach && continues(bottom + 1)) bottom++;

  const printed: PrintedLine = { text: '', cells: [] };
  for (let y = top; y <= bottom; y++) {
    for (let x = 1; x <= cols; x++) {
      const cell = active.getLine(y - 1)?.getCell(x - 1);
      // A wide character has a second cell of no width, and leaves a row's last cell empty if it does not fit there.
      if (!cell || cell.getWidth() === 0 || (x === cols && cell.getChars() === '')) continue;
      const characters = cell.getChars() || ' ';
      const span = { first: { x, y }, last: { x: x + cell.getWidth() - 1, y } };
      printed.text += characters;
      printed.cells.push(...Array.from({ length: characters.length }, () => span));
    }
  }
  return printed;
}
