/**
 * A mode of the alternate screen, for a program that gives a letter and its vowel signs one cell, where terminals give them
 * several. Its rows would otherwise run over the edge, and put every row below in the wrong place. The core writes the
 * mode into the program's output, so that the journal and every viewer count alike.
 */
import type { IUnicodeVersionProvider, Terminal } from '@xterm/xterm';
import { joinedTo, joins, WIDTHS } from './character-widths.ts';

/** Our own number. Programs that ask for the standard 2027 measure in ways of their own. */
const MODE = 7027;
export const COUNT_CLUSTERS = `\x1b[?${MODE}h`;
const VERSION = 'clusters';
/** From Devanagari to the last of the scripts that descend from the same, and the half-width voicing signs. */
const MAY_JOIN = /[\u0900-\u1cff]|[\uff9e\uff9f]/;

let segmenter: Intl.Segmenter | undefined;

/** The mode lasts until the main screen is back. */
export function followClusterMode({ unicode, parser, buffer }: Pick<Terminal, 'unicode' | 'parser' | 'buffer'>): void {
  unicode.register(clusterWidths());
  parser.registerCsiHandler({ prefix: '?', final: 'h' }, ([mode]) => {
    if (mode === MODE && buffer.active.type === 'alternate') unicode.activeVersion = VERSION;
    return mode === MODE;
  });
  buffer.onBufferChange(({ type }) => {
    if (type === 'normal') unicode.activeVersion = WIDTHS.version;
  });
}

export function countsClusters({ unicode }: Pick<Terminal, 'unicode'>): boolean {
  return unicode.activeVersion === VERSION;
}

function clusterWidths(): IUnicodeVersionProvider {
  /** The text of the cell that was written last. */
  let cluster = '';
  return {
    version: VERSION,
    wcwidth: WIDTHS.wcwidth,
    charProperties(code, preceding): number {
      const character = String.fromCodePoint(code);
      const continues = preceding !== 0 && MAY_JOIN.test(character) && isOneCluster(cluster + character);
      const properties = continues ? joinedTo(preceding) : WIDTHS.charProperties(code, preceding);
      cluster = joins(properties) ? cluster + character : character;
      return properties;
    },
  };
}

function isOneCluster(text: string): boolean {
  segmenter ??= new Intl.Segmenter();
  return segmenter.segment(text).containing(0)?.segment === text;
}
