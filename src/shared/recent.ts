/** A map that forgets its oldest entries, for memory that an agent could otherwise grow without end. */
export class Recent<Key, Value> extends Map<Key, Value> {
  readonly #capacity: number;

  constructor(capacity: number, entries: Iterable<[Key, Value]> = []) {
    super();
    this.#capacity = capacity;
    for (const [key, value] of entries) this.set(key, value);
  }

  override set(key: Key, value: Value): this {
    super.set(key, value);
    for (const oldest of this.keys()) {
      if (this.size <= this.#capacity) break;
      this.delete(oldest);
    }
    return this;
  }
}
