/** A list of distinct texts on disk, newest first, that forgets its oldest. */
import { z } from 'zod';
import { newId } from '../../shared/ids.ts';
import { type Collection, unattended } from '../store/collection.ts';
import type { Store } from '../store/store.ts';

const Entry = z.object({ id: z.string(), text: z.string() });

/** The newest entry is kept even if it alone has more characters. */
export interface Bounds {
  readonly entries: number;
  readonly characters: number;
}

/** The page loads both lists whole, and one prompt can be a megabyte. */
export const PROMPT_BOUNDS: Bounds = { entries: 200, characters: 2_000_000 };
export const ITEM_BOUNDS: Bounds = { entries: 30, characters: 10_000 };

export class RecentTexts {
  readonly #store: Store;
  readonly #entries: Collection<z.infer<typeof Entry>>;
  readonly #bounds: Bounds;
  readonly #mayAdd: () => boolean;
  /** What was shelved while nothing might be added to the disk, newest first. */
  #inMemory: string[] = [];

  constructor(store: Store, name: string, bounds: Bounds, mayAdd = (): boolean => true) {
    this.#store = store;
    this.#entries = store.collection(name, Entry);
    this.#bounds = bounds;
    this.#mayAdd = mayAdd;
  }

  list(): string[] {
    const onDisk = this.#entries.all().map(({ text }) => text);
    return [...new Set([...this.#inMemory, ...onDisk.reverse()])];
  }

  erasable(): string[] {
    return this.list();
  }

  erase(isToGo: (text: string) => boolean): void {
    this.#inMemory = this.#inMemory.filter((text) => !isToGo(text));
    for (const { id, text } of this.#entries.all()) if (isToGo(text)) this.#entries.delete(id);
  }

  /** For a text that was never sent, and is nowhere else. */
  shelve(text: string): void {
    if (this.#mayAdd()) this.add(text);
    else this.#inMemory = [text, ...this.#inMemory].slice(0, this.#bounds.entries);
  }

  add(text: string): void {
    const older = this.#entries.all().reverse();
    if (older[0]?.text === text || !this.#mayAdd()) return;
    unattended(() =>
      this.#store.transaction(() => {
        this.#entries.put({ id: newId('txt'), text });
        let [entries, characters] = [1, text.length];
        for (const entry of older) {
          const repeated = entry.text === text;
          if (!repeated) [entries, characters] = [entries + 1, characters + entry.text.length];
          const beyond = entries > this.#bounds.entries || characters > this.#bounds.characters;
          if (repeated || beyond) this.#entries.delete(entry.id);
        }
      }),
    );
  }
}
