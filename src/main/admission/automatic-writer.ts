/**
 * Writes one program's automatic keys, and knows when a paste has been cut short: by a crash of the core, or because the
 * agent was suspended. An agent that waits for a paste's end takes every later key for more of its text.
 */
import type { Memory } from '../store/memory.ts';
import type { Writer } from '../terminal/writer.ts';
import { PASTE_END, PASTE_START } from './hygiene.ts';
import type { AutomaticWrite, Target } from './target.ts';

/** The ellipsis shows the user that text is missing. It also keeps a part such as `1` from passing for a key. */
const CUT_PASTE_END = `…${PASTE_END}`;

export class AutomaticWriter {
  readonly #target: Target;
  readonly #writer: Writer;
  readonly #memory: Memory;
  /** A paste's start has been written to an agent, and its end has not. */
  #isPasteOpen = false;

  constructor(target: Target, writer: Writer, memory: Memory) {
    this.#target = target;
    this.#writer = writer;
    this.#memory = memory;
    this.#isPasteOpen = memory.keep('writer', () => ({ isPasteOpen: this.#isPasteOpen })).isPasteOpen;
  }

  /** The rest of a paste will never be written. */
  get isPasteCut(): boolean {
    return this.#isPasteOpen && this.#writer.idle;
  }

  /** Nothing follows a cut paste until it has been closed. */
  readonly write: AutomaticWrite = (bytes) => {
    if (this.#isPasteOpen) return false;
    this.#isPasteOpen = this.#target.provider.isAgent && bytes.startsWith(PASTE_START);
    const hasBegun = this.#send(bytes);
    if (!hasBegun) this.#isPasteOpen = false;
    return hasBegun;
  };

  /** Ends a cut paste, if the agent reads the keyboard again. Says whether it did. */
  closeCutPaste(): boolean {
    if (!this.isPasteCut || this.#target.foreground() === null || this.#target.terminal.isInLineMode()) return false;
    return this.#send(CUT_PASTE_END);
  }

  #send(bytes: string): boolean {
    const target = this.#target;
    this.#memory.changed();
    return this.#writer.sendNow(bytes, {
      gate: () => target.mayWrite(),
      isRead: target.needsLineByLine ? (): boolean => target.terminal.hasReadInput() : undefined,
      finished: () => {
        this.#isPasteOpen = false;
        this.#memory.changed();
      },
    });
  }
}
