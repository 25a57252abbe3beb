/** The terminal's font, cursor and colours, from the settings and the theme. */
import type { ITerminalOptions } from '@xterm/xterm';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { TERMINAL_COLOURS } from '../../shared/terminal-colours.ts';
import { useSettings } from '../app/settings.ts';

/** WCAG AA. Programs choose their colours without knowing our background. */
const LEAST_CONTRAST = 4.5;
const FONT_SIZES = { least: 6, most: 72 };
const HUES = ['Black', 'Red', 'Green', 'Yellow', 'Blue', 'Magenta', 'Cyan', 'White'];
/** One character from each bundled font file that agents draw with. */
const FONT_SAMPLE = 'W⎿⏺⠋';
const PROMPT_SYMBOLS = { family: '"Prompt Symbols"', sample: '\ue0a0\ue0b0' };

const darkScheme = matchMedia('(prefers-color-scheme: dark)');

/** How far "Bigger text" and "Smaller text" have moved the size from the one in the settings. */
const useZoom = create(persist(() => ({ pixels: 0 }), { name: 'terminal-zoom', skipHydration: true }));

/** That font is large, so the first screen does not wait for it. Naming it later makes xterm.js measure and draw again. */
const usePromptSymbols = create(() => ({ isLoaded: false }));

/** Blocks the page for as long as the main process is busy. */
export function recallTextZoom(): void {
  void useZoom.persist.rehydrate();
}

export function zoomText(pixels: number): void {
  useZoom.setState({ pixels: fontSize(pixels) - useSettings.getState().font.size });
}

export function resetTextZoom(): void {
  useZoom.setState({ pixels: 0 });
}

export function appearance(): ITerminalOptions {
  const { font, terminal } = useSettings.getState();
  const { background, foreground, normal, bright } = TERMINAL_COLOURS[darkScheme.matches ? 'dark' : 'light'];
  const ansi = HUES.flatMap((hue, index) => [
    [hue.toLowerCase(), normal[index]],
    [`bright${hue}`, bright[index]],
  ]);
  return {
    fontFamily: font.family ? `"${font.family}", ${bundledFonts()}` : bundledFonts(),
    fontSize: fontSize(),
    lineHeight: font.line_height,
    cursorStyle: terminal.cursor_style,
    cursorBlink: terminal.cursor_blink,
    macOptionIsMeta: terminal.option_as_meta,
    minimumContrastRatio: LEAST_CONTRAST,
    theme: {
      background,
      foreground,
      cursor: foreground,
      cursorAccent: background,
      selectionBackground: variable('selection'),
      ...Object.fromEntries(ansi),
    },
  };
}

/** Returns the way to stop. */
export function watchAppearance(changed: () => void): () => void {
  const stops = [useSettings.subscribe(changed), useZoom.subscribe(changed), usePromptSymbols.subscribe(changed)];
  darkScheme.addEventListener('change', changed);
  return () => {
    for (const stop of stops) stop();
    darkScheme.removeEventListener('change', changed);
  };
}

/** xterm.js measures each character once, so the fonts have to be there first. */
export async function loadTerminalFont(): Promise<void> {
  await document.fonts.load(`1em ${bundledFonts()}`, FONT_SAMPLE);
}

export async function loadPromptSymbols(): Promise<void> {
  await document.fonts.load(`1em ${PROMPT_SYMBOLS.family}`, PROMPT_SYMBOLS.sample);
  usePromptSymbols.setState({ isLoaded: true });
}

function fontSize(change = 0): number {
  const size = useSettings.getState().font.size + useZoom.getState().pixels + change;
  return Math.min(Math.max(size, FONT_SIZES.least), FONT_SIZES.most);
}

function bundledFonts(): string {
  // It has only private characters, so it can come before the system's fonts, which may have others in those places.
  const first = usePromptSymbols.getState().isLoaded ? [PROMPT_SYMBOLS.family] : [];
  return [...first, variable('font-mono'), '"Terminal Symbols"'].join(', ');
}

function variable(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}
