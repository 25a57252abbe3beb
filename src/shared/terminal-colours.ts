/** The terminal's colours. The window draws with them, and the main process tells them to programs that ask. */

export type Scheme = 'dark' | 'light';

export interface TerminalColours {
  readonly background: string;
  readonly foreground: string;
  /** Black, red, green, yellow, blue, magenta, cyan and white. */
  readonly normal: readonly string[];
  readonly bright: readonly string[];
}

export const TERMINAL_COLOURS: Record<Scheme, TerminalColours> = {
  dark: {
    background: '#0f1013',
    foreground: '#e4e5ea',
    normal: ['#26282f', '#f27983', '#7fcf9a', '#e3cf8a', '#82a8f8', '#c79bf2', '#72cbd8', '#c9cbd3'],
    bright: ['#7f8491', '#ff9aa2', '#9ee6b5', '#f3e3a9', '#a5c1ff', '#dbb9ff', '#9ae2ec', '#ffffff'],
  },
  light: {
    background: '#ffffff',
    foreground: '#1c1d22',
    normal: ['#1c1d22', '#c22d38', '#1a7a45', '#7d6a00', '#2d5bd7', '#8a3fc7', '#0f7584', '#d5d7dd'],
    bright: ['#6b707c', '#d63a45', '#1c8349', '#8a7500', '#3d6ae6', '#9a4fd8', '#117e8e', '#f6f6f8'],
  },
};
