/**
 * What one core knows and the next must know too, where that lasts only as long as the panes' programs do. Each class
 * names the fields that it needs again, and gets back what the core before it had in them.
 *
 * The core before may be an older version. So a name and its meaning never change, and a new field starts from its
 * default. The values are plain data, maps and sets.
 */
export type Memories = Record<string, unknown>;

export class Memory {
  /** Call when something that is kept may be different. It is saved before the present step's news or reply gets out. */
  readonly changed: () => void;
  /** An earlier core left this. */
  readonly isInherited: boolean;
  readonly #inherited: Memories;
  readonly #sources = new Map<string, () => unknown>();

  constructor(inherited?: Memories, changed = (): void => {}) {
    this.#inherited = inherited ?? {};
    this.isInherited = inherited !== undefined;
    this.changed = changed;
  }

  /** Keeps these fields from now on. Gives them as the last core left them, or else as they are. */
  keep<Fields extends object>(name: string, fields: () => Fields): Fields {
    this.#sources.set(name, fields);
    return { ...fields(), ...this.#take<Fields>(name) };
  }

  /** For a value that never changes: the last core's, or else a new one. */
  once<Value>(name: string, make: () => Value): Value {
    const value = name in this.#inherited ? (this.#take<Value>(name) as Value) : make();
    this.#sources.set(name, () => value);
    return value;
  }

  /** Keeps a map from now on, and fills it with what the last core had in it. */
  keepMap<Key, Value>(name: string, map: Map<Key, Value>): void {
    this.#sources.set(name, () => map);
    for (const [key, value] of this.#take<Map<Key, Value>>(name) ?? []) map.set(key, value);
  }

  /** A memory of its own for one part of the owner. Only the first part of a name inherits. */
  part(name: string): Memory {
    const part = new Memory(this.#take(name), this.changed);
    this.#sources.set(name, () => part.contents());
    return part;
  }

  forget(name: string): void {
    if (this.#sources.delete(name)) this.changed();
  }

  contents(): Memories {
    return Object.fromEntries(Array.from(this.#sources, ([name, source]) => [name, source()]));
  }

  #take<Value>(name: string): Value | undefined {
    const value = this.#inherited[name];
    delete this.#inherited[name];
    return value as Value | undefined;
  }
}
