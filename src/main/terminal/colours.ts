/** Answers the queries by which a program learns whether it is on a dark or a light page. */
import type { IParser } from '@xterm/headless';
import { type Scheme, TERMINAL_COLOURS } from '../../shared/terminal-colours.ts';

const PALETTE = 4;
/** OSC 10, 11 and 12 name the foreground, the background and the cursor. */
const FIRST_SPECIAL = 10;
const SPECIALS = ['foreground', 'background', 'foreground'] as const;
/** The steps of the 6 x 6 x 6 cube that follows the sixteen named colours. */
const CUBE = [0, 95, 135, 175, 215, 255];

let assumed: Scheme = 'dark';
let systemScheme = (): Scheme => assumed;
let theme = (): Scheme | 'system' => 'system';

/** With no window of its own, a core goes by the last window that was attached, and until then by dark. */
export function assumeScheme(scheme: Scheme): void {
  assumed = scheme;
}

/** The system's scheme is one for the whole process. */
export function followScheme(current: () => Scheme): void {
  systemScheme = current;
}

/** The user's choice, which holds with no window too, and before the window has taken it up. */
export function followTheme(current: typeof theme): void {
  theme = current;
}

function scheme(): Scheme {
  const chosen = theme();
  return chosen === 'system' ? systemScheme() : chosen;
}

export function answerColourQueries(parser: IParser, reply: (data: string) => void): void {
  const answer = (slot: string, channels: number[]): void => {
    const sixteenBits = channels.map((channel) => channel.toString(16).padStart(2, '0').repeat(2));
    reply(`\x1b]${slot};rgb:${sixteenBits.join('/')}\x1b\\`);
  };

  parser.registerOscHandler(PALETTE, (payload) => {
    for (const [, index] of payload.matchAll(/(?<=^|;)(\d+);\?/g)) {
      if (Number(index) < 256) answer(`${PALETTE};${Number(index)}`, paletteColour(Number(index)));
    }
    return true;
  });

  for (const first of SPECIALS.keys()) {
    // Each further parameter is about the next colour, so `10;?;?` asks for two.
    parser.registerOscHandler(FIRST_SPECIAL + first, (payload) => {
      for (const [offset, parameter] of payload.split(';').entries()) {
        const name = SPECIALS[first + offset];
        if (name && parameter === '?')
          answer(`${FIRST_SPECIAL + first + offset}`, channelsOf(TERMINAL_COLOURS[scheme()][name]));
      }
      return true;
    });
  }
}

function paletteColour(index: number): number[] {
  const { normal, bright } = TERMINAL_COLOURS[scheme()];
  const named = [...normal, ...bright][index];
  if (named) return channelsOf(named);
  if (index >= 232) return Array(3).fill(8 + 10 * (index - 232));
  return [36, 6, 1].map((place) => CUBE[Math.floor((index - 16) / place) % 6] ?? 0);
}

function channelsOf(hex: string): number[] {
  return [...Buffer.from(hex.slice(1), 'hex')];
}
