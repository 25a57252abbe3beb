/** A table joined to its services. Every call comes through here, which checks its right, its input and its limit. */
import { Refusal, validated } from '../../shared/refusal.ts';
import { requireAccess } from '../rights/rules.ts';
import type { Call, Entry, Limit, Send, Service } from './operation.ts';

/** Whatever any entry of the table uses. */
type NeedsOf<Table> = (
  Table[keyof Table] extends infer Each
    ? Each extends Entry<infer Needs>
      ? (needs: Needs) => void
      : never
    : never
) extends (needs: infer All) => void
  ? All
  : never;

export class Api implements Service {
  readonly #served = new Map<string, { entry: Entry<unknown>; needs: unknown }>();
  readonly #open = new Map<Limit, number>();
  #briefCalls = 0;

  static of<Table extends Record<string, Entry>>(table: Table, needs: NeedsOf<Table>): Api {
    const api = new Api();
    for (const [name, entry] of Object.entries(table)) api.#served.set(name, { entry: entry as Entry<unknown>, needs });
    return api;
  }

  get table(): Record<string, Entry> {
    return Object.fromEntries(Array.from(this.#served, ([name, { entry }]) => [name, entry]));
  }

  /** A call is under way that will reply by itself, unlike a wait or a pane's hook. */
  get isBusy(): boolean {
    return this.#briefCalls > 0;
  }

  async call(name: string, input: unknown, call: Call): Promise<unknown> {
    const { entry, needs } = this.#served.get(name) ?? {};
    if (!entry || !('handle' in entry)) throw new Refusal('not_found', `There is no operation "${name}".`);
    requireAccess(call.caller, entry.access);
    const checked = validated(entry.input, input);
    const release = this.#count(entry.limit);
    const brief = Number(!entry.limit && entry.access !== 'pane');
    this.#briefCalls += brief;
    try {
      return await entry.handle(needs, checked, call);
    } finally {
      this.#briefCalls -= brief;
      release();
    }
  }

  follow(name: string, input: unknown, send: Send<unknown>, call: Call): void {
    const { entry, needs } = this.#served.get(name) ?? {};
    if (!entry || !('open' in entry)) throw new Refusal('not_found', `There is no stream "${name}".`);
    requireAccess(call.caller, entry.access);
    const checked = validated(entry.input, input);
    call.signal.addEventListener('abort', this.#count(entry.limit));
    entry.open(needs, checked, send, call);
  }

  /** Counts one more open call, and gives the way to release it. */
  #count(limit: Limit | undefined): () => void {
    if (!limit) return () => {};
    const open = (): number => this.#open.get(limit) ?? 0;
    if (open() >= limit.count) throw new Refusal('unavailable', `The limit of ${limit.count} ${limit.of} is reached.`);
    this.#open.set(limit, open() + 1);
    return () => this.#open.set(limit, open() - 1);
  }
}
