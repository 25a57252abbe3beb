/** The terminal's font and colours, taken from the stylesheet so that a theme lives in one place. */
import type { ITerminalOptions } from '@xterm/xterm';

const FONT_SIZE = 13;
/** WCAG AA. Programs choose their colours without knowing our background. */
const LEAST_CONTRAST = 4.5;
const HUES = ['Black', 'Red', 'Green', 'Yellow', 'Blue', 'Magenta', 'Cyan', 'White'];

export const darkScheme = matchMedia('(prefers-color-scheme: dark)');

export function appearance(): ITerminalOptions {
  const ansi = HUES.flatMap((hue) => [
    [hue.toLowerCase(), variable(`ansi-${hue.toLowerCase()}`)],
    [`bright${hue}`, variable(`ansi-bright-${hue.toLowerCase()}`)],
  ]);
  return {
    fontFamily: variable('font-mono'),
    fontSize: FONT_SIZE,
    minimumContrastRatio: LEAST_CONTRAST,
    theme: {
      background: variable('page'),
      foreground: variable('text'),
      cursor: variable('text'),
      cursorAccent: variable('page'),
      selectionBackground: variable('selection'),
      ...Object.fromEntries(ansi),
    },
  };
}

/** xterm.js measures its cell once, so the font has to be there first. */
export async function loadTerminalFont(): Promise<void> {
  await document.fonts.load(`${FONT_SIZE}px ${variable('font-mono')}`);
}

function variable(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}
