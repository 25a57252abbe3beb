/**
 * Writes one program's automatic keys, and follows a paste to its end. A crash of the core, or an agent's being suspended,
 * can cut a paste short. The agent then takes every later key for more of that text, and once the paste is closed it may
 * draw the part just as it would the whole.
 *
 *     none ──▶ open ──▶ written ──read──▶ none
 *               └──────────┴──▶ cut ──▶ closed ──shown──▶ none
 */
import type { Memory } from '../store/memory.ts';
import type { Writer } from '../terminal/writer.ts';
import { PASTE_END, PASTE_START } from './hygiene.ts';
import type { AutomaticWrite, Target } from './target.ts';

/** The ellipsis shows the user that text is missing. It also keeps a part such as `1` from passing for a key. */
const CUT_PASTE_END = `…${PASTE_END}`;

type Paste =
  | { readonly name: 'none' }
  | { readonly name: 'open' }
  /** A typed agent has yet to read its end, which the shell would throw away if it got the keyboard. */
  | { readonly name: 'written' }
  | { readonly name: 'cut' }
  /** The part has been given an end, and may not be drawn yet. `keystrokes` is how often the user had typed by then. */
  | { readonly name: 'closed'; readonly keystrokes: number };

export class AutomaticWriter {
  readonly #target: Target;
  readonly #writer: Writer;
  readonly #memory: Memory;
  #paste: Paste = { name: 'none' };

  constructor(target: Target, writer: Writer, memory: Memory) {
    this.#target = target;
    this.#writer = writer;
    this.#memory = memory;
    const { paste } = memory.keep('writer', () => ({ paste: this.#paste }));
    // The rest of an open paste went with the last core.
    this.#paste = paste.name === 'open' ? { name: 'cut' } : paste;
  }

  get paste(): Paste['name'] {
    return this.#paste.name;
  }

  /** Nothing follows a paste that is open or cut. */
  readonly write: AutomaticWrite = (bytes) => {
    const before = this.#paste;
    if (before.name === 'open' || before.name === 'cut') return false;
    if (!this.#target.provider.isAgent || !bytes.startsWith(PASTE_START)) return this.#send(bytes);
    this.#become({ name: 'open' });
    // A next core that knew nothing of this paste would let a later one join it, and press Enter on both.
    this.#target.saveNow();
    const hasBegun = this.#send(bytes, () => this.#become({ name: this.#target.needsLineByLine ? 'written' : 'none' }));
    if (!hasBegun) this.#become(before);
    return hasBegun;
  };

  observe(): void {
    const target = this.#target;
    const paste = this.#paste;
    if (paste.name === 'open' && this.#writer.idle) this.#become({ name: 'cut' });
    if (paste.name === 'written') {
      // Asked first, so that the foreground also vouches for who has read it.
      const isRead = target.terminal.hasReadInput();
      if (target.foreground() === null) this.#become({ name: 'cut' });
      else if (isRead) {
        this.#become({ name: 'none' });
        // Its Enter may follow in this step, and a next core takes `written` as proof that none has.
        target.saveNow();
      }
    }
    // From here on the part is a draft like any other.
    if (paste.name === 'closed' && (target.tracker.reading.composer?.text || target.keystrokes !== paste.keystrokes))
      this.#become({ name: 'none' });
  }

  /** Gives a cut paste its end, if the agent reads the keyboard again. */
  closeCutPaste(): void {
    const target = this.#target;
    if (this.#paste.name !== 'cut' || target.foreground() === null || target.terminal.isInLineMode()) return;
    if (this.#send(CUT_PASTE_END)) this.#become({ name: 'closed', keystrokes: target.keystrokes });
  }

  #send(bytes: string, finished = (): void => {}): boolean {
    const target = this.#target;
    const isRead = target.needsLineByLine ? (): boolean => target.terminal.hasReadInput() : undefined;
    this.#memory.changed();
    return this.#writer.sendNow(bytes, { gate: () => target.mayWrite(), isRead, finished });
  }

  #become(paste: Paste): void {
    this.#paste = paste;
    this.#memory.changed();
  }
}
