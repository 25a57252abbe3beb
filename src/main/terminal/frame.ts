/** One settled picture of a terminal: all that a screen rule may look at. */
export interface Frame {
  readonly cols: number;
  /** The rows of the live screen, top first, without trailing blanks. */
  readonly lines: readonly string[];
  readonly cursor: { readonly x: number; readonly y: number; readonly visible: boolean };
  readonly title: string;
  /** The last payload of each status escape: OSC 7501 (`state=working:app=codex`) and OSC 9;4 (`3`). */
  readonly status: { readonly program: string | null; readonly progress: string | null };
  readonly bracketedPaste: boolean;
  /** The cells of a row. They are read from the live buffer, so ask before any more output is parsed. */
  cells(y: number): Cell[];
}

/** One character on screen. A wide character is one cell, and a blank is a space. */
export interface Cell {
  readonly text: string;
  readonly dim: boolean;
  readonly bold: boolean;
  readonly inverse: boolean;
  /** The foreground, as a palette index or RGB, and -1 by default. Themes vary, so compare it only with another cell's. */
  readonly color: number;
}
