/** Gives a tool call one id across its three hooks, none of which has any. */
import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { Recent } from '../../../shared/recent.ts';
import type { Ask } from '../hook-event.ts';
import { askOf, type Call, type Details, mayBeAbout } from './details.ts';

/** No hook ends a call that was denied or interrupted. */
const MAX_CALLS = 256;

export class Calls {
  readonly #open = new Recent<string, { readonly call: Call; asked: boolean }>(MAX_CALLS);
  /** The commands that the sandbox stopped, and whose dialogs have not had their notification. */
  readonly #stopped = new Recent<unknown, true>(MAX_CALLS);

  start(call: Call): string {
    const id = randomUUID();
    this.#open.set(id, { call, asked: false });
    return id;
  }

  ask(details: Details): { call: string; ask: Ask | null } {
    const alike = [...this.#open].filter(([, { call }]) => mayBeAbout(details, call));
    const [id = randomUUID(), entry] = alike.findLast(([, { asked }]) => !asked) ?? [];
    if (entry) entry.asked = true;
    const others = alike.flatMap(([other, { call }]) => (other === id ? [] : call));
    return { call: id, ask: askOf(details, entry ? [...others, entry.call] : others) };
  }

  /** Of calls that are alike, the oldest is taken, so that a request that still waits is never closed. */
  settle({ tool_name, tool_input }: Call): string {
    this.#stopped.delete(tool_input.command);
    const isSame = (call: Call): boolean =>
      call.tool_name === tool_name && isDeepStrictEqual(call.tool_input, tool_input);
    const [id = randomUUID()] = [...this.#open].find(([, { call }]) => isSame(call)) ?? [];
    this.#open.delete(id);
    return id;
  }

  /** The sandbox stopped this command. Gives an id to its request for more access. */
  stop({ tool_input }: Call): string {
    this.#stopped.set(tool_input.command, true);
    return randomUUID();
  }

  /** Whether this notification is a stopped command's, whose dialog is up already. */
  trailsItsDialog(details: Details): boolean {
    const [oldest] = this.#stopped.keys();
    if (details.type === 'exec') return this.#stopped.delete(details.command);
    return details.type === 'sandbox_expansion' && this.#stopped.delete(oldest);
  }

  /** No call outlasts its turn. */
  forget(): void {
    this.#open.clear();
    this.#stopped.clear();
  }
}
