/** The main process answers a program's queries. A second answer from the window would arrive as typing. */
import type { IFunctionIdentifier, IParser } from '@xterm/xterm';

const CSI_QUERIES: IFunctionIdentifier[] = [
  { final: 'c' }, // DA1
  { prefix: '>', final: 'c' }, // DA2
  { prefix: '=', final: 'c' }, // DA3
  { final: 'n' }, // DSR
  { prefix: '?', final: 'n' },
  { intermediates: '$', final: 'p' }, // DECRQM
  { prefix: '?', intermediates: '$', final: 'p' },
  { prefix: '>', final: 'q' }, // XTVERSION
  { prefix: '?', final: 'u' }, // keyboard protocol flags
  { final: 't' }, // window reports
];
const DECRQSS: IFunctionIdentifier = { intermediates: '$', final: 'q' };
/** Palette, foreground, background and cursor. They are the theme's, so a program may not set them either. */
const OSC_COLOURS = [4, 10, 11, 12];

/** The handlers last as long as the parser's terminal. */
export function swallowQueries(parser: IParser): void {
  for (const query of CSI_QUERIES) parser.registerCsiHandler(query, () => true);
  parser.registerDcsHandler(DECRQSS, () => true);
  for (const colour of OSC_COLOURS) parser.registerOscHandler(colour, () => true);
}
