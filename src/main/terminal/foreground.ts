/** Which process group has a terminal's keyboard, without starting `ps` for every frame where there is no /proc. */
import type { Look } from './processes.ts';

export interface ForegroundSource {
  group(): number | null;
  /** The name of the group's leader, which costs far less to ask for. */
  name(): string;
}

export class Foreground {
  readonly #source: ForegroundSource;
  #last: { readonly name: string; readonly group: number | null } | null = null;

  constructor(source: ForegroundSource) {
    this.#source = source;
  }

  /** A glance takes the group to be the same for as long as its leader's name is. */
  group(look: Look): number | null {
    const name = this.#source.name();
    if (look === 'exact' || this.#last?.name !== name) this.#last = { name, group: this.#source.group() };
    return this.#last.group;
  }
}
