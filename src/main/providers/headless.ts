/** An agent's non-interactive mode: one process for each turn, which prints JSON lines. */
export interface Headless {
  /** It runs its tools without asking, so starting it takes an explicit opt-in. */
  readonly runsToolsUnasked: boolean;
  /** `input` is for its standard input. */
  turn(command: readonly string[], conversation: string | null, prompt: string): { command: string[]; input: string };
  /** What one line of its output says. A line of any other shape says nothing. */
  read(line: unknown): (HeadlessNews | Fragment)[];
}

/** Those that follow each other are one message. */
export interface Fragment {
  readonly kind: 'fragment';
  readonly text: string;
}

export type HeadlessNews =
  | { readonly kind: 'conversation'; readonly id: string }
  | { readonly kind: 'message' | 'tool' | 'error'; readonly text: string };
